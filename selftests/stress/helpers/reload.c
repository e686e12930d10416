// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* reload COUNT [SEED]: loads, uses and unloads the module COUNT times. Perf must not notice. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <upmc/collect.h>
#include <upmc/module.h>

#include "../parts/outsiders.h"
#include "../parts/run.h"
#include "machine.h"
#include "neighbour.h"
#include "watch.h"
#include "workload.h"

#define MAX_COUNTERS 40

/* How many pinned events perf can have counting on a CPU at once. Cycles fit every counter. */
static int perf_capacity(int cpu)
{
	int i, fds[MAX_COUNTERS], counting = 0;
	struct neighbour_count count;

	REQUIRE(!pin_thread(0, cpu), "cannot run on CPU %d", cpu);
	for (i = 0; i < MAX_COUNTERS; i++) {
		fds[i] = neighbour_open(NEIGHBOUR_PINNED | NEIGHBOUR_CYCLES, -1, cpu);
		REQUIRE(fds[i] >= 0, "perf: %s", strerror(-fds[i]));
	}
	spin(1000);
	for (i = 0; i < MAX_COUNTERS; i++) {
		counting += !neighbour_read(fds[i], &count) && count.value;
		close(fds[i]);
	}
	return counting;
}

static int perf_total(void)
{
	int cpu, total = 0;

	for (cpu = 0; cpu < nr_cpus(); cpu++)
		total += perf_capacity(cpu);
	return total;
}

/* Leaves to its exit a set, and at times a running timer or the open-cycles mode. */
static int use(void *unused)
{
	static const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	uint64_t count;

	pin_thread(0, (int)draw(nr_cpus()));
	if (one_in(4) && has_open_cycles())
		REQUIRE_OK(upmc_open_cycles(true));
	REQUIRE_OK(upmc_open(&set, ORACLE_EVENT ",cycles", &opts));
	REQUIRE_OK(measure_oracle(set, 100, &count, 1));
	REQUIRE(count_matches(count, 100 * ORACLE_STEP), "a wrong count");
	if (one_in(2))
		REQUIRE_OK(upmc_collect(set, 100 + draw(2000), NULL, NULL));
	return 0;
}

static int read_counter(void *unused)
{
	bare_read();
	return 0;
}

/*
 * Arm has no instructions to count on two emulated CPUs, and ARMv7's perf would put its generic
 * cycles on the counter of open cycles. So there it gets their raw event.
 */
static int open_neighbour(unsigned int kind, pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = 0x11,
		.pinned = !!(kind & NEIGHBOUR_PINNED),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	return ON_ARM ? open_perf_event(&attr, pid, cpu, -1) : neighbour_open(kind, pid, cpu);
}

/* Keeps more events than fit coming and going on a CPU, and samples, while the module does too. */
static int churn(void *unused)
{
	static const unsigned int kinds[] = { 0, NEIGHBOUR_CYCLES, NEIGHBOUR_SAMPLING };
	int fds[10] = {};

	for (;; nap(3000)) {
		int *fd = &fds[draw(LENGTH(fds))];

		if (*fd)
			close(*fd);
		*fd = open_neighbour(kinds[draw(LENGTH(kinds))], -1, (int)draw(nr_cpus()));
		REQUIRE(*fd >= 0, "perf: %s", strerror(-*fd));
	}
}

/* An event that runs across every load and unload must count all that this thread does on CPU 0. */
static void require_counting(int fd)
{
	struct neighbour_count before, after;
	cpu_set_t cpus;

	/* With two core types, perf counts an event on one of them only. */
	REQUIRE(!sched_getaffinity(0, sizeof(cpus), &cpus) && !pin_thread(0, 0),
		"cannot use CPU 0");
	neighbour_read(fd, &before);
	spin(1000);
	neighbour_read(fd, &after);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	REQUIRE(after.value > before.value && after.value - before.value < 1ULL << 30,
		"perf's event went from %llu to %llu", (unsigned long long)before.value,
		(unsigned long long)after.value);
}

/*
 * While this thread runs on CPU 0, its pinned event there may hold PMCCNTR, and open cycles would
 * rightly be refused. So it waits for its child on another CPU, if there is one.
 */
static int use_in_child(void)
{
	cpu_set_t cpus;
	int status;

	REQUIRE(!sched_getaffinity(0, sizeof(cpus), &cpus) && !pin_thread(0, nr_cpus() - 1),
		"cannot use the last CPU");
	status = reap(spawn(use, NULL));
	sched_setaffinity(0, sizeof(cpus), &cpus);
	return status;
}

int main(int argc, char **argv)
{
	unsigned long cycle, count = begin_run(argc, argv);
	bool watchdog = suspend_watchdog();
	int before, after, witness;
	pid_t churner;

	unload_module();
	before = perf_total();
	REQUIRE(before, "perf counts nothing to begin with");
	churner = spawn(churn, NULL);
	witness = open_neighbour(NEIGHBOUR_PINNED, 0, 0);
	for (cycle = 0; cycle < count; cycle++) {
		load_module();
		require_counting(witness);
		choose_stream(cycle);
		/* This process outlives each module that it has used. */
		if (cycle % 2) {
			struct upmc_set *set;

			REQUIRE_OK(upmc_open(&set, ORACLE_EVENT, NULL));
			upmc_close(set);
		}
		REQUIRE(!use_in_child(), "failed in cycle %lu", cycle);
		unload_module();
		require_counting(witness);
	}
	close(witness);
	REQUIRE(kill_and_reap(churner) == -SIGKILL, "perf's events failed");
	after = perf_total();
	REQUIRE(after == before, "perf had %d counters, and now has %d", before, after);
	REQUIRE(reap(spawn(read_counter, NULL)) < 0, "any process can still read the counters");
	load_module();
	restore_watchdog(watchdog);
	printf("%lu cycles; perf has its %d counters as before\n", count, after);
	return 0;
}
