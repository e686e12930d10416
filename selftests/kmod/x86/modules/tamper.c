// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Writing "MSR AMOUNT" to the parameter adds to that MSR of the writer's CPU, behind upmc's back. */
#include <linux/irqflags.h>
#include <linux/module.h>

static int add_to_msr(const char *text, const struct kernel_param *param)
{
	u32 msr, low, high;
	u64 value;

	if (sscanf(text, "%u %llu", &msr, &value) != 2)
		return -EINVAL;

	local_irq_disable();
	asm volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(msr));
	value += (u64)high << 32 | low;
	asm volatile("wrmsr" : : "a"(lower_32_bits(value)), "d"(upper_32_bits(value)), "c"(msr));
	local_irq_enable();
	return 0;
}

module_param_call(add, add_to_msr, NULL, NULL, 0200);

MODULE_DESCRIPTION("Changes counters, to test upmc");
MODULE_LICENSE("Dual MIT/GPL");
