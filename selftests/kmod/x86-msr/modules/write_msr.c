// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Writes an MSR when a parameter is given "CPU MSR VALUE". "device" takes the way of
 * /dev/cpu/N/msr, whose driver the guests lack. "bare" uses the instruction, as a tool's own driver
 * may, and ignores the CPU.
 */
#include <linux/module.h>

#include <asm/msr.h>

static int write_as_device(const char *text, const struct kernel_param *param)
{
	u32 cpu, msr;
	u64 value;

	if (sscanf(text, "%u %x %llx", &cpu, &msr, &value) != 3)
		return -EINVAL;
#ifdef rdmsrq
	return wrmsrq_safe_on_cpu(cpu, msr, value);
#else
	return wrmsrl_safe_on_cpu(cpu, msr, value);
#endif
}

static int write_bare(const char *text, const struct kernel_param *param)
{
	u32 cpu, msr;
	u64 value;

	if (sscanf(text, "%u %x %llx", &cpu, &msr, &value) != 3)
		return -EINVAL;
	asm volatile("wrmsr" : : "a"(lower_32_bits(value)), "d"(upper_32_bits(value)), "c"(msr));
	return 0;
}

module_param_call(device, write_as_device, NULL, NULL, 0200);
module_param_call(bare, write_bare, NULL, NULL, 0200);

MODULE_DESCRIPTION("Writes MSRs, to test upmc");
MODULE_LICENSE("Dual MIT/GPL");
