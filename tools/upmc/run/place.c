// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util.h"
#include "run/place.h"

/* A kind of CPU counts if it had more than one part in this many of a run's CPU time. */
#define LEAST_SHARE 100
/* A shell and taskset start within this time, wherever the kernel has put them. */
#define LAUNCH_NS 10000000

#define MAX_KINDS (UINT8_MAX + 1)

/* This counts the time on @cpu of the programs that the tool starts. It takes no counter. */
static int open_clock(int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	return (int)syscall(SYS_perf_event_open, &attr, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

void place_begin(struct place *place)
{
	if (place->nr_kinds < 2)
		return;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		place->clocks[cpu] = -1;
		if (place->kinds[cpu])
			place->clocks[cpu] = open_clock(cpu);
	}
}

/* Adds up the time on each kind, and closes the clocks. Returns false if one is missing. */
static bool read_clocks(const struct place *place, uint64_t ns[MAX_KINDS])
{
	bool whole = true;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		uint64_t count;

		if (!place->kinds[cpu])
			continue;
		if (place->clocks[cpu] < 0) {
			whole = false;
			continue;
		}
		if (read(place->clocks[cpu], &count, sizeof(count)) == sizeof(count))
			ns[place->kinds[cpu]] += count;
		else
			whole = false;
		close(place->clocks[cpu]);
	}
	return whole;
}

/* Gives the kind that all of @cpus have, or 0. */
static uint8_t only_kind(const struct place *place, const cpu_set_t *cpus)
{
	uint8_t kind = 0;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, cpus))
			continue;
		if (kind && kind != place->kinds[cpu])
			return 0;
		kind = place->kinds[cpu];
	}
	return kind;
}

static void add_kind(struct place *place, unsigned int kind)
{
	const uint8_t *first = memchr(place->kinds, (int)kind, sizeof(place->kinds));

	place->ran_on[first - place->kinds] = true;
}

static bool has_pinned_itself(const struct ending *ending)
{
	cpu_set_t inherited;

	if (sched_getaffinity(0, sizeof(inherited), &inherited))
		return false;
	return !CPU_EQUAL(&inherited, &ending->cpus);
}

void place_end(struct place *place, const struct ending *ending)
{
	uint64_t ns[MAX_KINDS] = { 0 }, total_ns = 0;
	uint8_t last_kind;
	bool timed;

	if (place->nr_kinds < 2)
		return;
	timed = read_clocks(place, ns);
	if (ending->error)
		return;
	for (unsigned int kind = 1; kind <= place->nr_kinds; kind++)
		total_ns += ns[kind];
	last_kind = only_kind(place, &ending->cpus);

	/* Where perf is forbidden, the affinity with which the command ended is all there is. */
	if (!timed || !total_ns) {
		if (last_kind)
			add_kind(place, last_kind);
		else
			place->unknown = true;
		return;
	}
	if (last_kind && has_pinned_itself(ending) && total_ns - ns[last_kind] <= LAUNCH_NS) {
		add_kind(place, last_kind);
		return;
	}
	for (unsigned int kind = 1; kind <= place->nr_kinds; kind++)
		if (ns[kind] > total_ns / LEAST_SHARE)
			add_kind(place, kind);
}

const bool *place_cpus(const struct place *place)
{
	static bool none[UPMC_MAX_CPUS];

	if (place->nr_kinds < 2)
		return NULL;
	if (place->unknown)
		return none;
	return place->ran_on;
}
