/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Measures the reads of the peers, in the settings of set_reads.h. */
#ifndef UPMC_BENCH_PEER_READS_H
#define UPMC_BENCH_PEER_READS_H

#include <papi.h>

#include "peer.h"
#include "side.h"

struct peer_costs {
	unsigned int nr; /* of events */
	double bare, page, ordinary_page, syscall, papi, pause;
};

UPMC_ALWAYS_INLINE void read_registers(uint64_t *values, unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_register(i);
}

static uint64_t peer_values[2 * MAX_PEER_EVENTS];

/* The compiler can keep a private copy of the group in registers, as it does upmc's pointer. */
static APART double pages_in_loop(const struct group *opened)
{
	const struct group group = *opened;

	if (group.nr == 1)
		return COST(READ_REPEATS, read_group(&group, peer_values, 1));
	return COST(READ_REPEATS, read_group(&group, peer_values, MAX_PEER_EVENTS));
}

UPMC_ALWAYS_INLINE void time_pages(struct peer_costs *costs, const struct group *group,
				   uint64_t *values, unsigned int nr)
{
	uint64_t *after = values + nr;

	costs->bare = COST(READ_REPEATS, read_registers(values, nr));
	costs->page = whole(pages_in_loop(group));
	read_group(group, values, nr);
	read_group(group, after, nr);
	costs->ordinary_page = largest_rise(values, after, nr);
}

static APART void time_peer(struct peer_costs *costs, const struct group *group, uint64_t *values)
{
	if (group->nr == 1)
		time_pages(costs, group, values, 1);
	else
		time_pages(costs, group, values, MAX_PEER_EVENTS);
}

static int time_perf(void *arg)
{
	struct peer_costs *costs = arg;
	uint64_t values[2 * MAX_PEER_EVENTS];
	struct group group;
	bool failed = false;

	group_open(&group, costs->nr);
	time_peer(costs, &group, values);
	costs->syscall =
		COST(READ_REPEATS, failed |= read(group.fds[0], values, sizeof(values)) < 0);
	costs->pause = group_pause_cost(&group);
	return failed;
}

static int time_papi(void *arg)
{
	struct peer_costs *costs = arg;
	long long counts[MAX_PEER_EVENTS];
	char names[] = PAPI_FOUR, *rest = names;
	int set = PAPI_NULL, failed;

	failed = PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
		 PAPI_create_eventset(&set);
	for (unsigned int i = 0; i < costs->nr; i++)
		failed = failed || PAPI_add_named_event(set, strsep(&rest, ","));
	if (failed || PAPI_start(set))
		errx(1, "PAPI cannot count %u events", costs->nr);
	costs->papi = COST(READ_REPEATS, failed |= PAPI_read(set, counts));
	return failed;
}

static int time_peers(struct peer_costs *costs, unsigned int nr)
{
	costs->nr = nr;
	return reap(spawn(time_perf, costs)) || reap(spawn(time_papi, costs));
}

#endif /* UPMC_BENCH_PEER_READS_H */
