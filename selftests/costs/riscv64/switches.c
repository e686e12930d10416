// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What a set adds to a context switch on RISC-V, and what stopping and starting cost, beside perf. */
#include "costs/peer.h"
#include "costs/side.h"
#include "costs/switch.h"

#define REPEATS 20

struct costs {
	double pause, switched;
};

/* One side of a contest, which runs in a process of its own. */
struct side {
	const char *title, *events;
	uint32_t backend;
	struct costs costs;
};

enum {
	FIXED,
	PROGRAMMABLE,
	PERF_BACKEND,
	NR_SIDES
};

static struct {
	double idle;
	struct side sides[NR_SIDES];
	struct costs perf, bystander;
} * found;

static int time_idle(void *unused)
{
	/* Perf takes its switch hooks out a second after the last event has closed. */
	sleep(2);
	found->idle = per_switch(ruler_now);
	return 0;
}

static int time_set(void *arg)
{
	struct side *side = arg;
	struct upmc_set *set = open_set(side->events, side->backend);
	uint64_t value;

	side->costs.pause = COST(REPEATS, must(upmc_stop(set)), must(upmc_start(set)));
	side->costs.switched = per_switch(ruler_now) - found->idle;
	must(upmc_read(set, &value, 1));
	return 0;
}

static int time_perf(void *arg)
{
	struct costs *costs = arg;
	struct group group;

	group_open(&group, 2);
	costs->pause = group_pause_cost(&group);
	costs->switched = per_switch(ruler_now) - found->idle;
	return 0;
}

static void report(void)
{
	const struct side *side;

	printf("cycles and instructions; the peer is perf with its pages mapped\n");
	report_ratio_heading();
	printf("added per switch out and in\n");
	for (side = found->sides; side < found->sides + NR_SIDES; side++)
		report_beside(side->title, side->costs.switched, found->perf.switched);
	report_beside("  perf's own, with the module", found->bystander.switched,
		      found->perf.switched);
	printf("stop + start\n");
	for (side = found->sides; side < found->sides + NR_SIDES; side++)
		report_beside(side->title, side->costs.pause, found->perf.pause);
}

/* The peer and the perf back end run on a kernel without the module. */
int main(void)
{
	struct side *sides;

	found = share(sizeof(*found));
	sides = found->sides;
	sides[FIXED] = (struct side){ .title = "  on the fixed counters",
				      .events = "cycles:uk,instructions:uk",
				      .backend = UPMC_BACKEND_MODULE };
	sides[PROGRAMMABLE] = (struct side){ .title = "  on programmable counters",
					     .events = "cycles,instructions",
					     .backend = UPMC_BACKEND_MODULE };
	sides[PERF_BACKEND] = (struct side){ .title = ON_PERF,
					     .events = "cycles,instructions",
					     .backend = UPMC_BACKEND_PERF };

	if (reap(spawn(time_idle, NULL)) || reap(spawn(time_set, &sides[FIXED])) ||
	    reap(spawn(time_set, &sides[PROGRAMMABLE])) ||
	    reap(spawn(time_perf, &found->bystander)))
		return 1;
	if (unload_when_idle() || reap(spawn(time_perf, &found->perf)) ||
	    reap(spawn(time_set, &sides[PERF_BACKEND])) || try_load_module())
		return 1;
	report();
	return 0;
}
