// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>

#include "run/input.h"
#include "run/launch.h"
#include "run/options.h"
#include "run/signals.h"
#include "util.h"
#include "values.h"

struct run_options run_options;

static cpu_set_t first_cpus;

/* The tool pins itself, so that events are looked up for the core type that will count them. */
static int pin(const char *list)
{
	static bool listed[UPMC_MAX_CPUS];
	cpu_set_t wanted, given;
	int status = parse_cpu_list("--cpu", list, listed);

	if (status)
		return status;
	CPU_ZERO(&wanted);
	CPU_ZERO(&given);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (listed[cpu])
			CPU_SET(cpu, &wanted);
	if (sched_getaffinity(0, sizeof(first_cpus), &first_cpus))
		return fail("cannot tell which CPUs may be used: %m");
	if (!sched_setaffinity(0, sizeof(wanted), &wanted))
		sched_getaffinity(0, sizeof(given), &given);
	else if (errno != EINVAL)
		return fail("cannot run on the CPUs %s: %m", list);
	if (is_word(list, "all"))
		return 0;

	/* The kernel drops those that it cannot give, without a word. */
	for (int cpu = 0; cpu < UPMC_MAX_CPUS; cpu++)
		if (listed[cpu] && (cpu >= CPU_SETSIZE || !CPU_ISSET(cpu, &given)))
			return fail(
				"cannot run on CPU %d: it is absent, offline or outside this cpuset",
				cpu);
	return 0;
}

const cpu_set_t *unpinned_cpus(void)
{
	if (!run_options.cpus)
		return NULL;
	return &first_cpus;
}

int run_setup(void)
{
	int status;

	launch_setup();
	if (run_options.warm_up) {
		status = parse_number("--warm-up", run_options.warm_up, 0, MAX_RUNS,
				      &run_options.nr_warm_ups);
		if (status)
			return status;
	}
	if (run_options.cpus) {
		status = pin(run_options.cpus);
		if (status)
			return status;
	}
	status = input_setup();
	if (status)
		return status;
	/* Commands are run quietly only to be compared, which takes several runs. */
	if (run_options.quiet) {
		status = input_repeat();
		if (status)
			return status;
	}
	return hold_signals();
}
