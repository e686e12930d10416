// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The open-cycles mode: Intel's first three fixed counters run on every CPU, and every process may
 * read them.
 *
 * Perf rewrites their control register whole, also from its NMI, so perf has to own them. Each gets
 * a pinned event on each CPU, and perf's rdpmc knob lets everyone read. If perf ever gives one of
 * these counters to another event, the mode ends: a signal is better than a wrong count.
 */
#include <linux/cpu.h>
#include <linux/delay.h>

#include "perf/perf.h"
#include "watch.h"

#define NR_OPEN 3
#define RDPMC_FIXED BIT(30)

/* Their bits in the global enable. */
#define OPEN_COUNTERS GENMASK_ULL(INTEL_PMC_IDX_FIXED + NR_OPEN - 1, INTEL_PMC_IDX_FIXED)
/* Their fields in the control register, which perf sets to both modes and an interrupt. */
#define CONTROL_FIELDS 0xfffULL
#define CONTROL_RUNNING 0xbbbULL
/* Perf keeps its counters in the upper half of their range. */
#define PERF_FLOOR BIT_ULL(47)

struct cycles {
	struct perf_event *events[NR_OPEN];
	bool running; /* written only by its own CPU, with interrupts off */
};

/* The hotplug lock guards the events and the flag. The core serialises changes of the mode. */
static DEFINE_PER_CPU(struct cycles, cpu_cycles);
bool upmc_x86_cycles_are_open;

static struct upmc_later ending, warning;

/* A CPU's events end when it goes offline, and it gets new ones before it is up again. */
static struct cycles *running_here(void)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);

	if (cycles->running && upmc_cpu_is_up())
		return cycles;
	return NULL;
}

static bool has_its_counter(const struct perf_event *event, unsigned int counter)
{
	return event->state > PERF_EVENT_STATE_OFF &&
	       event->hw.idx == INTEL_PMC_IDX_FIXED + counter;
}

static bool have_their_counters(const struct cycles *cycles)
{
	unsigned int i;

	for (i = 0; i < NR_OPEN; i++)
		if (!has_its_counter(cycles->events[i], i))
			return false;
	return true;
}

static void end(struct work_struct *work)
{
	pr_err("open cycles ends: the NMI watchdog or a pinned perf event has taken a fixed counter\n");
	upmc_end_open_cycles();
}

/* Perf has just given this CPU's events their counters. */
void upmc_x86_open_cycles_verify(void)
{
	const struct cycles *cycles = running_here();

	if (cycles && !have_their_counters(cycles))
		upmc_later_queue(&ending);
}

static void warn(struct work_struct *work)
{
	pr_warn_ratelimited("open cycles has restarted the fixed counters; "
			    "another tool's counts of them are wrong\n");
}

/* Perf would reload a counter that is below its floor at any time, and readers would see a jump. */
static bool repair_value(const struct perf_event *event, unsigned int counter)
{
	if (native_read_pmc(RDPMC_FIXED | counter) >= PERF_FLOOR)
		return false;
	upmc_wrmsr(MSR_CORE_PERF_FIXED_CTR0 + counter,
		   local64_read(&event->hw.prev_count) & (2 * PERF_FLOOR - 1));
	return true;
}

/* Undoes what another tool, or a suspend, has done to this CPU's counters. Interrupts are off. */
void upmc_x86_open_cycles_repair(void)
{
	const struct cycles *cycles = running_here();
	bool repaired = false;
	unsigned int i;
	u64 control;

	if (!cycles || !have_their_counters(cycles))
		return;
	for (i = 0; i < NR_OPEN; i++)
		repaired |= repair_value(cycles->events[i], i);
	control = upmc_rdmsr(MSR_CORE_PERF_FIXED_CTR_CTRL);
	if ((control & CONTROL_FIELDS) != CONTROL_RUNNING) {
		upmc_wrmsr(MSR_CORE_PERF_FIXED_CTR_CTRL,
			   (control & ~CONTROL_FIELDS) | CONTROL_RUNNING);
		repaired = true;
	}
	upmc_x86_check_enable(this_cpu_ptr(&upmc_x86_watches), OPEN_COUNTERS);
	if (repaired)
		upmc_later_queue(&warning);
}

/* A tool's driver may have written the registers from the task that is leaving. */
static void switching(void *unused, UPMC_SCHED_SWITCH_ARGS)
{
	upmc_x86_open_cycles_repair();
}

static struct upmc_trace traces[] = {
	{ .name = "sched_switch", .probe = switching },
	{},
};

/* A hypervisor may offer a counter that it cannot back. */
static bool all_count(void)
{
	u64 before[NR_OPEN];
	unsigned int i;

	for (i = 0; i < NR_OPEN; i++)
		before[i] = native_read_pmc(RDPMC_FIXED | i);
	udelay(10);
	for (i = 0; i < NR_OPEN; i++)
		if (native_read_pmc(RDPMC_FIXED | i) == before[i])
			return false;
	return true;
}

/* Another tool may have left a control register that perf, which caches it, has not rewritten. */
static void start_here(void *arg)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);
	int *err = arg;

	if (!have_their_counters(cycles)) {
		*err = -EBUSY;
		return;
	}
	cycles->running = true;
	upmc_x86_open_cycles_repair();
	if (!all_count())
		*err = -EOPNOTSUPP;
}

static void stop_here(void *cycles)
{
	((struct cycles *)cycles)->running = false;
}

static void close_cpu(unsigned int cpu)
{
	struct cycles *cycles = per_cpu_ptr(&cpu_cycles, cpu);
	unsigned int i;

	/* The call fails for a CPU that is offline, and then nothing runs there. */
	if (smp_call_function_single(cpu, stop_here, cycles, true))
		stop_here(cycles);
	for (i = 0; i < NR_OPEN; i++) {
		if (cycles->events[i])
			perf_event_release_kernel(cycles->events[i]);
		cycles->events[i] = NULL;
	}
}

/* After a failure, close_cpu() releases what this has opened. */
static int open_cpu(unsigned int cpu)
{
	struct cycles *cycles = per_cpu_ptr(&cpu_cycles, cpu);
	unsigned int i;
	int err = 0;

	for (i = 0; i < NR_OPEN; i++) {
		struct perf_event *event = upmc_perf_pin_fixed(cpu, i);

		if (IS_ERR(event))
			return PTR_ERR(event);
		cycles->events[i] = event;
	}
	smp_call_function_single(cpu, start_here, &err, true);
	return err;
}

/* No program runs on the CPU yet. The mode cannot end here, as the knob needs the hotplug lock. */
void upmc_x86_open_cycles_online(unsigned int cpu)
{
	int err;

	if (!upmc_x86_cycles_are_open)
		return;
	close_cpu(cpu);
	err = open_cpu(cpu);
	if (err) {
		pr_err("open cycles cannot have the fixed counters of CPU %u: error %d\n", cpu,
		       err);
		upmc_later_queue(&ending);
	}
}

static void close_cpus(void)
{
	unsigned int cpu;

	cpus_read_lock();
	WRITE_ONCE(upmc_x86_cycles_are_open, false);
	for_each_possible_cpu(cpu)
		close_cpu(cpu);
	cpus_read_unlock();
}

static int open_cpus(void)
{
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	WRITE_ONCE(upmc_x86_cycles_are_open, true);
	for_each_online_cpu(cpu) {
		err = open_cpu(cpu);
		if (err)
			break;
	}
	cpus_read_unlock();
	return err;
}

/* The counters run for as long as programs can read them, and a little longer. */
static int switch_on(void)
{
	int err;

	err = open_cpus();
	if (err)
		goto err_close;
	err = upmc_perf_knob_open();
	if (err)
		goto err_close;
	upmc_trace_attach(traces);
	return 0;

err_close:
	close_cpus();
	return err;
}

static void switch_off(void)
{
	upmc_perf_knob_restore();
	upmc_trace_detach(traces);
	close_cpus();
}

int upmc_x86_open_cycles(u32 mode)
{
	if (!mode) {
		if (upmc_x86_cycles_are_open)
			switch_off();
		return 0;
	}
	/* Only the kernel can write an MSR. */
	if (mode & UPMC_OPEN_CYCLES_WRITABLE || !upmc_x86_has_open_cycles())
		return -EOPNOTSUPP;
	/* Someone may have turned the knob since. */
	if (upmc_x86_cycles_are_open)
		return upmc_perf_knob_open();
	return switch_on();
}

bool upmc_x86_has_open_cycles(void)
{
	return upmc_intel_nr_fixed() >= NR_OPEN;
}

void upmc_x86_open_cycles_init(void)
{
	upmc_later_init(&ending, system_dfl_wq, end);
	upmc_later_init(&warning, system_dfl_wq, warn);
}

void upmc_x86_open_cycles_exit(void)
{
	upmc_later_cancel(&ending);
	upmc_later_cancel(&warning);
}
