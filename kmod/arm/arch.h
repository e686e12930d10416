/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ARCH_H
#define UPMC_ARCH_H

#ifndef CONFIG_ARM_PMU
#error "upmc needs a kernel with CONFIG_ARM_PMU, although no PMU has to be bound to it"
#endif

#include <linux/timekeeping.h>
#include <linux/timex.h>
#include <linux/types.h>

#ifdef CONFIG_ARM
#include <asm/cputype.h>
#include <clocksource/arm_arch_timer.h>
#endif

struct upmc_arch_context {
	u32 selection; /* the thread's PMSELR, on ARMv7 */
	bool selection_saved; /* @selection is still to be restored */
};

/* The clock of the library's "ticks". */
static inline u64 upmc_arch_ticks(void)
{
#ifdef CONFIG_ARM
	/* Here get_cycles() has 32 bits, and may come from any timer of the board, or from none. */
	if (IS_ENABLED(CONFIG_ARM_ARCH_TIMER) && cpuid_feature_extract(CPUID_EXT_PFR1, 16) > 0 &&
	    get_cycles())
		return arch_timer_read_counter();
	return ktime_get_ns();
#else
	return get_cycles();
#endif
}

#endif /* UPMC_ARCH_H */
