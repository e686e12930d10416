// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include <upmc/bench.h>

#include "base/clock.h"
#include "base/sysfs.h"
#include "bench/steady.h"
#include "result/cores.h"

/* A probe takes 65,536 cycles: far longer than a step of the timer, and shorter than a time slice. */
#define PROBE_ROUNDS 8192

/* A governor's smallest step is about 5%. A probe that is 2% faster shows a rise. */
#define RISE_DIVISOR 50
/* A probe that is an eighth slower was interrupted, or ran on a core whose clock is still low. */
#define SLOW_DIVISOR 8

/* With a fixed request, only the hardware itself has to ramp up. */
#define FIXED_HOLD_NS 10000000ULL
/* The load that schedutil sees has a half-life of 32 ms, and a step takes less than three. */
#define USUAL_HOLD_NS 100000000ULL
/* A governor that samples may see the core partly idle in one period, and acts after the next. */
#define HOLD_PERIODS 3

bool upmc_steady_judge(struct upmc_steady *steady, uint64_t probe_ns)
{
	steady->elapsed_ns += probe_ns;
	/* Preemption cannot make a probe fast, so one is proof enough that the clock is up. */
	if (steady->known_ns && probe_ns <= steady->known_ns + steady->known_ns / RISE_DIVISOR &&
	    probe_ns >= steady->known_ns - steady->known_ns / SLOW_DIVISOR) {
		steady->probe_ns = steady->known_ns;
		return true;
	}
	if (!steady->probe_ns || probe_ns < steady->probe_ns - steady->probe_ns / RISE_DIVISOR) {
		steady->probe_ns = probe_ns;
		steady->held_ns = 0;
	} else if (probe_ns <= steady->probe_ns + steady->probe_ns / SLOW_DIVISOR) {
		steady->held_ns += probe_ns;
	}
	return steady->held_ns >= steady->hold_ns || steady->elapsed_ns >= UPMC_STEADY_LIMIT_NS;
}

/* The tunables of ondemand and conservative are kept for each policy, or once for all. */
static uint64_t sampling_period_ns(int cpu, const char *governor)
{
	char us[24] = "";

	if (!upmc_read_line(us, sizeof(us), UPMC_SYSFS_CPUS "/cpu%d/cpufreq/%s/sampling_rate", cpu,
			    governor))
		upmc_read_line(us, sizeof(us), UPMC_SYSFS_CPUS "/cpufreq/%s/sampling_rate",
			       governor);
	return 1000 * strtoull(us, NULL, 10);
}

uint64_t upmc_steady_hold_ns(int cpu)
{
	char governor[UPMC_CPU_NAME_SIZE];
	uint64_t sampled_ns;

	if (!upmc_governor_of(governor, cpu))
		return 0;
	/* "powersave" is not among these, since with intel_pstate and amd-pstate it follows the load. */
	if (!strcmp(governor, "performance") || !strcmp(governor, "userspace"))
		return FIXED_HOLD_NS;
	sampled_ns = HOLD_PERIODS * sampling_period_ns(cpu, governor);
	if (sampled_ns > USUAL_HOLD_NS)
		return sampled_ns;
	return USUAL_HOLD_NS;
}

/* Each addition waits for the last. The addend is in a register, as some cores fold constants. */
static void run_probe(void)
{
	unsigned long sum = 0, addend = 1;

	upmc_hide(addend);
	for (unsigned int round = 0; round < PROBE_ROUNDS; round++) {
#pragma GCC unroll 8
		for (unsigned int i = 0; i < 8; i++) {
			sum += addend;
			upmc_hide(sum);
		}
	}
}

uint64_t upmc_steady_wait(uint64_t known_ns)
{
	struct upmc_steady steady = { .hold_ns = upmc_steady_hold_ns(sched_getcpu()),
				      .known_ns = known_ns };
	uint64_t start_ns, end_ns;

	if (!steady.hold_ns)
		return 0;
	end_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	do {
		start_ns = end_ns;
		run_probe();
		end_ns = upmc_clock_ns(CLOCK_MONOTONIC);
		/* A clock that steps with the kernel's tick cannot time a probe. */
		if (end_ns == start_ns)
			return 0;
	} while (!upmc_steady_judge(&steady, end_ns - start_ns));
	return steady.probe_ns;
}
