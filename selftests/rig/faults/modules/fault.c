// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <linux/irqflags.h>
#include <linux/module.h>

static bool hang;
module_param(hang, bool, 0);

static int __init fault_init(void)
{
	unsigned long flags;

	local_irq_save(flags);
	while (hang)
		cpu_relax();
	local_irq_restore(flags);

	WARN(1, "a planted warning\n");
	return 0;
}
module_init(fault_init);

static void __exit fault_exit(void)
{
}
module_exit(fault_exit);

MODULE_DESCRIPTION("Warns or hangs, to test the test runner");
MODULE_LICENSE("Dual MIT/GPL");
