// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Writes the PMU's registers behind upmc's back, as other tools do.
 *
 * Reading either parameter lists the misdeeds. Writing one's name to "all_cpus" commits it through
 * on_each_cpu(), and writing it to "this_cpu" commits it on the writer's CPU alone. The name
 * "nothing" is not listed, and only sends the IPIs.
 */
#include <linux/module.h>
#include <linux/smp.h>

struct misdeed {
	const char *name;
	void (*commit)(void *unused);
};

/* Each defines misdeeds[], and tidy_up(), which undoes what perf would not. */
#if defined(CONFIG_X86)
#include "x86.h"
#elif defined(CONFIG_RISCV)
#include "riscv.h"
#else
#include "arm.h"
#endif

static void do_nothing(void *unused)
{
}

static smp_call_func_t find(const char *name)
{
	unsigned int i;

	if (sysfs_streq(name, "nothing"))
		return do_nothing;
	for (i = 0; i < ARRAY_SIZE(misdeeds); i++)
		if (sysfs_streq(name, misdeeds[i].name))
			return misdeeds[i].commit;
	return NULL;
}

static int commit_on_all_cpus(const char *name, const struct kernel_param *param)
{
	smp_call_func_t commit = find(name);

	if (!commit)
		return -EINVAL;
	on_each_cpu(commit, NULL, true);
	return 0;
}

static int commit_on_this_cpu(const char *name, const struct kernel_param *param)
{
	smp_call_func_t commit = find(name);

	if (!commit)
		return -EINVAL;
	local_irq_disable();
	commit(NULL);
	local_irq_enable();
	return 0;
}

static int list(char *buffer, const struct kernel_param *param)
{
	unsigned int i;
	int length = 0;

	for (i = 0; i < ARRAY_SIZE(misdeeds); i++)
		length += scnprintf(buffer + length, PAGE_SIZE - length, "%s\n", misdeeds[i].name);
	return length;
}

module_param_call(all_cpus, commit_on_all_cpus, list, NULL, 0600);
module_param_call(this_cpu, commit_on_this_cpu, list, NULL, 0600);

static void __exit stranger_exit(void)
{
	on_each_cpu(tidy_up, NULL, true);
}

module_exit(stranger_exit);

MODULE_DESCRIPTION("Writes the PMU's registers, to test upmc");
MODULE_LICENSE("Dual MIT/GPL");
