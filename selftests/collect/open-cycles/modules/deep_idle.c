// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Does to an Arm PMU what deep idle does, which no emulated CPU enters, and shows its registers.
 * Each parameter acts on the CPU that it is used on.
 */
#include <linux/cpu_pm.h>
#include <linux/module.h>
#include <linux/smp.h>

#ifdef CONFIG_ARM64
#define PMU_READ(name, crm, op2) read_sysreg(name##_el0)
#define PMU_WRITE(name, crm, op2, value) write_sysreg(value, name##_el0)
#else
#define PMU_READ(name, crm, op2)                                                     \
	({                                                                           \
		u32 value_;                                                          \
		asm volatile("mrc p15, 0, %0, c9, c" #crm ", " #op2 : "=r"(value_)); \
		value_;                                                              \
	})
#define PMU_WRITE(name, crm, op2, value) \
	asm volatile("mcr p15, 0, %0, c9, c" #crm ", " #op2 : : "r"((u32)(value)))
#endif

#define PMCR_DIVIDER BIT(3)
#define COUNT_NOTHING (BIT(31) | BIT(30))
#define RUBBISH 0x55

enum outcome {
	POWER_DOWN = 1,
	VETO = 2, /* another driver refuses, after all the others have prepared */
};

static bool veto;

static int last_word(struct notifier_block *block, unsigned long action, void *unused)
{
	return veto && action == CPU_PM_ENTER ? NOTIFY_BAD : NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = last_word, .priority = INT_MIN };

static void spoil(unsigned int index)
{
	PMU_WRITE(pmselr, 12, 5, index);
	isb(); /* the selection takes effect before the accesses through it */
	PMU_WRITE(pmxevtyper, 13, 1, COUNT_NOTHING);
	if (index == 31)
		PMU_WRITE(pmccntr, 13, 0, RUBBISH);
	else
		PMU_WRITE(pmxevcntr, 13, 2, RUBBISH);
}

/* Most of the PMU has unknown values after a reset, so this picks harmful ones. */
static void wipe(void)
{
	unsigned int index, nr = PMU_READ(pmcr, 12, 0) >> 11 & 0x1f;

	PMU_WRITE(pmcr, 12, 0, PMCR_DIVIDER);
	PMU_WRITE(pmcntenclr, 12, 2, U32_MAX);
	PMU_WRITE(pmuserenr, 14, 0, 0);
	for (index = 0; index < nr; index++)
		spoil(index);
	spoil(31);
	isb(); /* the writes take effect before the caller checks them */
}

/* Runs in a worker, so that the writer has been switched out, as it would be for the idle task. */
static int idle(void *outcome)
{
	int err;

	local_irq_disable();
	veto = *(unsigned int *)outcome == VETO;
	err = cpu_pm_enter();
	if (!err) {
		wipe();
		if (PMU_READ(pmccntr, 13, 0) != RUBBISH || PMU_READ(pmcntenset, 12, 1))
			err = -EIO;
		cpu_pm_exit();
	}
	veto = false;
	local_irq_enable();
	return err;
}

static int set_enter(const char *text, const struct kernel_param *param)
{
	unsigned int outcome;
	int err;

	err = kstrtouint(text, 0, &outcome);
	if (err)
		return err;
	return smp_call_on_cpu(raw_smp_processor_id(), idle, &outcome, false);
}

static int get_enabled(char *text, const struct kernel_param *param)
{
	return sprintf(text, "%u\n", !!PMU_READ(pmcntenset, 12, 1));
}

static int get_access(char *text, const struct kernel_param *param)
{
	return sprintf(text, "%u\n", (u32)PMU_READ(pmuserenr, 14, 0));
}

static int get_divider(char *text, const struct kernel_param *param)
{
	return sprintf(text, "%u\n", !!(PMU_READ(pmcr, 12, 0) & PMCR_DIVIDER));
}

module_param_call(enter, set_enter, NULL, NULL, 0200);
module_param_call(enabled, NULL, get_enabled, NULL, 0400);
module_param_call(access, NULL, get_access, NULL, 0400);
module_param_call(divider, NULL, get_divider, NULL, 0400);

static int __init deep_idle_init(void)
{
	return cpu_pm_register_notifier(&notifier);
}
module_init(deep_idle_init);

static void __exit deep_idle_exit(void)
{
	cpu_pm_unregister_notifier(&notifier);
	synchronize_rcu();
}
module_exit(deep_idle_exit);

MODULE_DESCRIPTION("Powers the PMU down as deep idle does, for upmc's tests");
MODULE_LICENSE("Dual MIT/GPL");
