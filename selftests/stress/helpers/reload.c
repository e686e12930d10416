// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* reload COUNT [SEED]: loads, uses and unloads the module COUNT times. Perf must not notice. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <upmc/collect.h>
#include <upmc/module.h>

#include "../parts/run.h"
#include "machine.h"
#include "neighbour.h"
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
	if (one_in(4) && UPMC_ARCH_PROTOCOL != UPMC_PROTOCOL_X86)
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

int main(int argc, char **argv)
{
	unsigned long cycle, count = begin_run(argc, argv);
	int before, after;

	unload_module();
	before = perf_total();
	REQUIRE(before, "perf counts nothing to begin with");
	for (cycle = 0; cycle < count; cycle++) {
		load_module();
		choose_stream(cycle);
		/* This process outlives each module that it has used. */
		if (cycle % 2) {
			struct upmc_set *set;

			REQUIRE_OK(upmc_open(&set, ORACLE_EVENT, NULL));
			upmc_close(set);
		}
		REQUIRE(!reap(spawn(use, NULL)), "failed in cycle %lu", cycle);
		unload_module();
	}
	after = perf_total();
	REQUIRE(after == before, "perf had %d counters, and now has %d", before, after);
	REQUIRE(reap(spawn(read_counter, NULL)) < 0, "any process can still read the counters");
	load_module();
	printf("%lu cycles; perf has its %d counters as before\n", count, after);
	return 0;
}
