// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The open-cycles mode: PMCCNTR runs on every CPU, and every process may read it.
 *
 * Another tool can stop that counter for everyone, and so can any process if they may write the
 * PMU. So each context switch and each IPI starts it again. Thread sets need no such care, because
 * loading one rewrites all that it uses.
 */
#include <linux/cpu.h>
#include <linux/mutex.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "control.h"

#define BOTH_MODES (UPMC_EVENT_USER | UPMC_EVENT_KERNEL)

/* Guards each CPU's @switches. The hotplug lock nests inside: perf takes it to create an event. */
static DEFINE_MUTEX(watch_lock);

/*
 * Changed under upmc_lock, watch_lock and the hotplug lock. Each CPU applies the mode when it
 * changes, and when the CPU powers up.
 */
static u32 open_mode;

struct cycles {
	bool running;
	u64 saved; /* while the PMU is powered down */
	struct perf_event *switches; /* calls switching() */
	pid_t divider_owner; /* the process that set PMCR.D, or 0 */
};

static DEFINE_PER_CPU(struct cycles, cpu_cycles);

/* The bits of PMUSERENR that every process gets in @mode. */
static u32 access_in(u32 mode)
{
	if (!mode)
		return 0;
	if (mode & UPMC_OPEN_CYCLES_WRITABLE)
		return ACCESS_CYCLES | PMUSERENR_EN;
	return ACCESS_CYCLES;
}

/* Whether every process may write the PMU. On ARMv7, whoever may read it may write it. */
static bool is_writable(u32 mode)
{
	return access_in(mode) & PMUSERENR_EN;
}

static void start(struct cycles *cycles)
{
	pmu_mask_interrupts(BIT(CYCLE_COUNTER));
	pmu_switch_on();
	pmu_program(CYCLE_COUNTER, pmu_filter(BOTH_MODES), cycles->saved);
	isb(); /* the filter takes effect before the counter starts */
	pmu_write(pmcntenset, BIT(CYCLE_COUNTER));
	cycles->running = true;
}

static void stop(struct cycles *cycles)
{
	pmu_write(pmcntenclr, BIT(CYCLE_COUNTER));
	isb(); /* the counter stops before it is read */
	cycles->saved = pmu_fetch(CYCLE_COUNTER, true).value;
	cycles->running = false;
}

/*
 * Starts PMCCNTR again. A program that has set the divider scales what it reads, so that bit stays
 * until the program ends. @after_program says that the current one has run since the last repair.
 */
void upmc_arm_open_cycles_repair(bool after_program)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);
	u32 pmcr;

	if (!cycles->running)
		return;
	pmcr = pmu_read(pmcr);
	if (!(pmcr & PMCR_D))
		cycles->divider_owner = 0;
	else if (!cycles->divider_owner && after_program && is_writable(READ_ONCE(open_mode)))
		cycles->divider_owner = current->tgid;
	if (cycles->divider_owner == current->pid && current->flags & PF_EXITING)
		cycles->divider_owner = 0;

	if (!cycles->divider_owner) {
		pmu_switch_on();
	} else if (!(pmcr & PMCR_E) || pmcr & PMCR_FZO) {
		control_note_pmcr(this_cpu_ptr(&upmc_controls));
		pmu_write(pmcr, (pmcr | PMCR_E) & ~PMCR_FZO);
	}
	pmu_filter_cycles(pmu_filter(BOTH_MODES));
	pmu_write(pmcntenset, BIT(CYCLE_COUNTER));
}

/* Runs as a thread is switched out. */
static void switching(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	upmc_arm_open_cycles_repair(true);
	upmc_access_repair();
}

static void unwatch_switches(unsigned int cpu)
{
	struct cycles *cycles = per_cpu_ptr(&cpu_cycles, cpu);

	if (cycles->switches)
		upmc_arm_discard_event(cycles->switches);
	cycles->switches = NULL;
}

static int watch_switches(unsigned int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CONTEXT_SWITCHES,
		.sample_period = 1,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, cpu, NULL, switching, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	unwatch_switches(cpu);
	per_cpu(cpu_cycles, cpu).switches = event;
	return 0;
}

/* A CPU that goes offline meanwhile is watched when it comes back. */
static int watch_online_cpus(void)
{
	unsigned int cpu;
	int err;

	for_each_online_cpu(cpu) {
		err = watch_switches(cpu);
		if (err && err != -ENODEV)
			return err;
	}
	return 0;
}

static void watch_anew(struct work_struct *work)
{
	int err = 0;

	mutex_lock(&watch_lock);
	if (open_mode)
		err = watch_online_cpus();
	mutex_unlock(&watch_lock);
	if (err)
		pr_warn("PMCCNTR will not be restarted at switches on a new CPU: error %d\n", err);
}

static DECLARE_WORK(watch_work, watch_anew);

/*
 * Perf ends a CPU's events when it goes offline, so one that comes online needs a new @switches. A
 * worker creates that, because a hotplug callback would deadlock.
 */
void upmc_arm_open_cycles_online(void)
{
	upmc_arm_queue_work(&watch_work);
}

static void apply_mode(void *unused)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);
	u32 mode = READ_ONCE(open_mode);

	if (!upmc_cpu_is_up())
		return;
	upmc_access_set(UPMC_FOR_ALL, access_in(mode));
	/*
	 * Stopping and starting also undoes whatever programs have written, which perf would
	 * inherit.
	 */
	if (cycles->running) {
		stop(cycles);
		pmu_switch_on();
	}
	if (mode)
		start(cycles);
}

void upmc_arm_power_up(void)
{
	/* A reset may have cleared PMUSERENR, but perf's and our records of it still hold. */
	upmc_access_set(UPMC_FOR_THREAD, 0);
	apply_mode(NULL);
}

void upmc_arm_power_down(void)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);

	upmc_access_set(UPMC_FOR_ALL, 0);
	if (cycles->running)
		stop(cycles);
}

static int switch_mode(u32 mode)
{
	unsigned int cpu;
	int err = 0;

	mutex_lock(&watch_lock);
	if (mode) {
		err = watch_online_cpus();
		if (err)
			goto out;
	}
	cpus_read_lock();
	WRITE_ONCE(open_mode, mode);
	on_each_cpu(apply_mode, NULL, true);
	cpus_read_unlock();
out:
	if (!open_mode)
		for_each_possible_cpu(cpu)
			unwatch_switches(cpu);
	mutex_unlock(&watch_lock);
	return err;
}

int upmc_arm_open_cycles(u32 mode)
{
	int err;

	if (mode == open_mode)
		return 0;
	if (is_writable(mode) && upmc_has_cpu_sets())
		return -EBUSY;
	if (!open_mode) {
		upmc_arm_begin_reserving();
		err = upmc_counters_claim(CYCLE_COUNTER);
		upmc_arm_end_reserving();
		if (err)
			return err;
	}
	err = switch_mode(mode);
	if (!open_mode) {
		upmc_arm_begin_reserving();
		upmc_counters_unclaim(CYCLE_COUNTER);
		upmc_arm_end_reserving();
	}
	return err;
}

/* Returns the UPMC_INFO_* flags of the mode. */
u32 upmc_arm_open_cycles_flags(void)
{
	u32 flags = UPMC_INFO_HAS_OPEN_CYCLES;

	if (open_mode)
		flags |= UPMC_INFO_OPEN_CYCLES;
	if (is_writable(open_mode))
		flags |= UPMC_INFO_WRITABLE;
	return flags;
}
