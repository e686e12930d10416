// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The open-cycles mode: PMCCNTR runs on every CPU, and every process may read it. */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "arm.h"

/* Written under upmc_lock. Each CPU follows it when told to, and when it powers up. */
static bool is_open;

struct cycles {
	bool running;
	u64 saved; /* while the PMU is powered down */
};

static DEFINE_PER_CPU(struct cycles, cpu_cycles);

static void start(struct cycles *cycles)
{
	pmu_mask_interrupts(BIT(CYCLE_COUNTER));
	pmu_switch_on();
	pmu_program(CYCLE_COUNTER, pmu_filter(UPMC_EVENT_USER | UPMC_EVENT_KERNEL), cycles->saved);
	isb(); /* the filter takes effect before the counter starts */
	pmu_write(pmcntenset, BIT(CYCLE_COUNTER));
	upmc_access_set(UPMC_FOR_ALL, ACCESS_CYCLES);
	cycles->running = true;
}

static void stop(struct cycles *cycles)
{
	upmc_access_set(UPMC_FOR_ALL, 0);
	pmu_write(pmcntenclr, BIT(CYCLE_COUNTER));
	isb(); /* the counter stops before it is read */
	cycles->saved = pmu_fetch(CYCLE_COUNTER, true);
	cycles->running = false;
}

static void follow(void *unused)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);

	if (READ_ONCE(is_open) == cycles->running || !__this_cpu_read(upmc_cpus.up))
		return;
	if (!cycles->running) {
		start(cycles);
		return;
	}
	stop(cycles);
	/* ARMv7 programs could write too, and old ones set the divider, which perf would inherit. */
	pmu_write(pmcr, pmu_read(pmcr) & ~PMCR_D);
}

void upmc_arm_power_up(void)
{
	/* A reset may have cleared PMUSERENR, but perf's and our records of it still hold. */
	upmc_access_set(UPMC_FOR_THREAD, 0);
	follow(NULL);
}

void upmc_arm_power_down(void)
{
	struct cycles *cycles = this_cpu_ptr(&cpu_cycles);

	if (cycles->running)
		stop(cycles);
}

int upmc_arm_open_cycles(bool on)
{
	int err;

	if (on == is_open)
		return 0;
	if (on) {
		err = upmc_counters_claim(CYCLE_COUNTER);
		if (err)
			return err;
	}
	cpus_read_lock();
	WRITE_ONCE(is_open, on);
	on_each_cpu(follow, NULL, true);
	cpus_read_unlock();
	if (!on)
		upmc_counters_unclaim(CYCLE_COUNTER);
	return 0;
}

bool upmc_arm_cycles_are_open(void)
{
	return is_open;
}
