// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What opening and closing a set cost on each back end, beside perf with its pages mapped. */
#include "peer.h"
#include "side.h"

#define REPEATS 10
#define LAYOUTS 15

/* Each as a ratio to the peer, or in instructions. */
struct costs {
	double at_once, after_sleep;
};

static const struct contest {
	unsigned int nr;
	const char *events;
	struct costs target; /* for the module; the second is what it has reached */
} contests[] = {
	{ 1, "cycles", { 1.25, 1.40 } },
	{ 4, UPMC_FOUR, { 0.30, 0.33 } },
};

/* Each side runs in a process of its own, and leaves its figures here. */
static struct {
	struct costs module, perf_backend, peer;
} * found;

static double median(double *costs)
{
	qsort(costs, LAYOUTS, sizeof(*costs), ruler_compare);
	return costs[LAYOUTS / 2];
}

/*
 * Mapping and unmapping a page takes thousands of instructions more where it splits a node of the
 * kernel's tree of mappings. That depends on how many the process has, so each figure is the median
 * over several numbers of them. A thread keeps a part of its last set until it leaves its CPU, so
 * there is also a figure for an open that follows a sleep.
 */
static int measure(void (*open_and_close)(const struct contest *), const struct contest *contest,
		   struct costs *costs)
{
	double at_once[LAYOUTS], after_sleep[LAYOUTS];

	for (int i = 0; i < LAYOUTS; i++) {
		uint64_t begun;

		at_once[i] = COST(REPEATS, open_and_close(contest));
		usleep(50000);
		begun = ruler_now();
		open_and_close(contest);
		after_sleep[i] = (double)(ruler_now() - begun);
		share(1);
	}
	*costs = (struct costs){ median(at_once), median(after_sleep) };
	return 0;
}

static void with_module(const struct contest *contest)
{
	upmc_close(open_set(contest->events, UPMC_BACKEND_MODULE));
}

static void with_perf_backend(const struct contest *contest)
{
	upmc_close(open_set(contest->events, UPMC_BACKEND_PERF));
}

static void with_peer(const struct contest *contest)
{
	struct group group;

	group_open(&group, contest->nr);
	group_close(&group);
}

static int time_module(void *contest)
{
	return measure(with_module, contest, &found->module);
}

static int time_perf_backend(void *contest)
{
	return measure(with_perf_backend, contest, &found->perf_backend);
}

static int time_peer(void *contest)
{
	return measure(with_peer, contest, &found->peer);
}

/* The peer and the perf back end run on a kernel without the module. */
static int run_contest(void *contest)
{
	return reap(spawn(time_module, contest)) || unload_when_idle() ||
	       reap(spawn(time_peer, contest)) || reap(spawn(time_perf_backend, contest)) ||
	       try_load_module();
}

static bool report(const struct contest *contest)
{
	bool met;

	printf("%u event%s; the peer is perf with its pages mapped\n", contest->nr,
	       contest->nr > 1 ? "s" : "");
	report_ratio_heading();
	met = report_ratio("open to close", found->module.at_once, found->peer.at_once,
			   contest->target.at_once);
	report_beside(ON_PERF, found->perf_backend.at_once, found->peer.at_once);
	met &= report_ratio("the same after a sleep", found->module.after_sleep,
			    found->peer.after_sleep, contest->target.after_sleep);
	report_beside(ON_PERF, found->perf_backend.after_sleep, found->peer.after_sleep);
	putchar('\n');
	return met;
}

int main(void)
{
	bool met = true;

	found = share(sizeof(*found));
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		void *contest = (void *)&contests[i];

		fflush(stdout);
		if (run_contest(contest))
			return 1;
		met &= report(contest);
	}
	return !met;
}
