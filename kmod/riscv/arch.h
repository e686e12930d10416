/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ARCH_H
#define UPMC_ARCH_H

#if !defined(CONFIG_64BIT) || !defined(CONFIG_RISCV_PMU_SBI)
#error "upmc needs a 64-bit kernel with CONFIG_RISCV_PMU_SBI"
#endif

#include <linux/timex.h>
#include <linux/types.h>

struct upmc_arch_context {};

/* The clock of the library's "ticks", which is the time CSR. */
static inline u64 upmc_arch_ticks(void)
{
	return get_cycles64();
}

#endif /* UPMC_ARCH_H */
