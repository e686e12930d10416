// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Has the firmware stop the counters whose mask is written to the parameter, on the writer's CPU. */
#include <linux/module.h>
#include <asm/sbi.h>

static int stop(const char *text, const struct kernel_param *param)
{
	unsigned long counters;
	int err;

	err = kstrtoul(text, 0, &counters);
	if (err)
		return err;
	sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_STOP, 0, counters, 0, 0, 0, 0);
	return 0;
}

module_param_call(counters, stop, NULL, NULL, 0200);

MODULE_DESCRIPTION("Stops counters, to test upmc");
MODULE_LICENSE("Dual MIT/GPL");
