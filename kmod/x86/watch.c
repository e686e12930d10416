// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Notices tools that write the PMU's registers without going through perf, as LIKWID does.
 *
 * An inline read sees a counter that has been zeroed, but not one that has been stopped or given
 * another event. So the registers are checked before the reader runs again: at a switch, after each
 * function that another CPU has sent to this one, and after each write through /dev/cpu/N/msr.
 */
#include <linux/kprobes.h>

#include "watch.h"

DEFINE_PER_CPU(struct upmc_x86_watch, upmc_x86_watches);

/* @open is the global enable, which lacks a counter that is running or @wanted. */
void upmc_x86_mend_enable(struct upmc_x86_watch *watch, u64 wanted, u64 open)
{
	atomic_or(watch->running & ~open, &watch->spoilt);
	if (wanted & ~open)
		upmc_wrmsr(upmc_x86_vendor.enable_msr, open | wanted);
}

/* Interrupts are off. */
static void check(void)
{
	if (__this_cpu_read(upmc_x86_watches.loaded))
		upmc_cpu_check_sets();
	upmc_x86_open_cycles_repair();
}

static void call_returned(void *unused, int vector)
{
	check();
}

static void check_after_write(struct irq_work *work)
{
	check();
}

/* The function runs with interrupts off, so the check comes right after it. */
static int writing_msr(struct kprobe *probe, struct pt_regs *regs)
{
	irq_work_queue(this_cpu_ptr(&upmc_x86_watches.check));
	return 0;
}

/*
 * A program writes the MSRs of its own CPU with no IPI. The write_msr tracepoint would show that
 * too, but a kernel in which it is enabled crashes when it wakes from suspend.
 */
static struct kprobe msr_probe = { .symbol_name = "__wrmsr_safe_on_cpu",
				   .pre_handler = writing_msr };
static bool msr_probed;

static struct upmc_trace traces[] = {
	{ .name = "call_function_exit", .probe = call_returned },
	{ .name = "call_function_single_exit", .probe = call_returned },
	{},
};

/* Suspend to RAM resets the PMU, and the boot CPU wakes up without going through hotplug. */
UPMC_DEFINE_RESUME(resume, check);

void upmc_x86_watch_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu(upmc_x86_watches, cpu).check, check_after_write);
	upmc_trace_attach(traces);
	msr_probed = !register_kprobe(&msr_probe);
	if (!msr_probed)
		pr_warn("no kprobe: other tools' writes to the PMU are noticed late\n");
	register_syscore(&resume);
}

void upmc_x86_watch_exit(void)
{
	unsigned int cpu;

	unregister_syscore(&resume);
	if (msr_probed)
		unregister_kprobe(&msr_probe);
	upmc_trace_detach(traces);
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu(upmc_x86_watches, cpu).check);
}
