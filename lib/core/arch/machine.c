// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What programs may know of the architecture's header. */
#include <upmc/machine.h>

#include "arch/arch.h"
#include "base/sized.h"

int upmc_machine_info(struct upmc_machine_info *info)
{
	struct upmc_machine_info own = { .perf_config1 = UPMC_ARCH_PERF_USER_CONFIG1 };

	if (upmc_arch_hypervisor(own.hypervisor, sizeof(own.hypervisor)))
		own.flags |= UPMC_MACHINE_VIRTUAL;
	else
		own.hypervisor[0] = '\0';
	if (UPMC_ARCH_NEEDS_PERF_DRIVER)
		own.flags |= UPMC_MACHINE_NEEDS_PERF_DRIVER;
	if (UPMC_ARCH_PERF_USER_READ)
		own.flags |= UPMC_MACHINE_PERF_USER_READ;
	if (UPMC_ARCH_PERF_DISPLACES_SETS)
		own.flags |= UPMC_MACHINE_PERF_STAYS_BELOW;
	if (UPMC_ARCH_WATCHDOG_USES_PERF)
		own.flags |= UPMC_MACHINE_WATCHDOG_USES_PERF;
	if (UPMC_ARCH_FIRMWARE_PICKS_COUNTERS)
		own.flags |= UPMC_MACHINE_PERF_MAY_NOT_FILTER;
	return upmc_sized_out(info, &own, sizeof(own), "upmc_machine_info");
}

#define STRING(text) #text
/* Counting down takes the other two instructions of a round. */
#define PADDING(length) ".rept " STRING(length) " - 2\nnop\n.endr\n"

int upmc_run_loop(unsigned long rounds)
{
#ifdef UPMC_ARCH_COUNT_DOWN
	/* The loop tests at its end, so one round belongs to the cost of the call. */
	rounds++;
	__asm__ __volatile__("1:\n" PADDING(UPMC_LOOP_LENGTH) UPMC_ARCH_COUNT_DOWN
			     : "+r"(rounds)
			     :
			     : "cc");
	return 0;
#else
	return upmc_fail(-EOPNOTSUPP, "there is no loop of known length for this architecture");
#endif
}
