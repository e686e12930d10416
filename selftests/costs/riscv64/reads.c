// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What reads and intervals cost on RISC-V, beside perf. Debian has no PAPI for it. */
#include "costs/set_reads.h"

#define SYSCALL_REPEATS 100

/* The targets, for one event. */
#define MOST_WITH_MODULE 20
#define MOST_THROUGH_PERF 60

static const struct contest {
	const char *title;
	struct trial trial;
	int most;
} contests[] = {
	{ "1 event with the module", { .nr = 1, .events = "cycles" }, MOST_WITH_MODULE },
	{ "1 event on a fixed counter", { .nr = 1, .events = "cycles:uk" }, MOST_WITH_MODULE },
	{ "1 event on the perf back end",
	  { .nr = 1, .events = "cycles", .side = PERF_BACKEND },
	  MOST_THROUGH_PERF },
	{ "4 events with the module", { .nr = 4, .events = UPMC_FOUR }, 0 },
	{ "4 events on the perf back end",
	  { .nr = 4, .events = UPMC_FOUR, .side = PERF_BACKEND },
	  0 },
};

static struct {
	struct costs set;
	double page, syscall;
} * found;

static uint64_t peer_values[2 * MAX_PEER_EVENTS];

UPMC_ALWAYS_INLINE double time_pages(const struct group *group, unsigned int nr)
{
	return whole(COST(READ_REPEATS, read_group(group, peer_values, nr)));
}

static int time_perf(void *arg)
{
	const struct trial *trial = arg;
	struct group group;
	bool failed = false;

	group_open(&group, trial->nr);
	found->page = trial->nr == 1 ? time_pages(&group, 1) : time_pages(&group, MAX_PEER_EVENTS);
	found->syscall = COST(SYSCALL_REPEATS,
			      failed |= read(group.fds[0], peer_values, sizeof(peer_values)) < 0);
	return failed;
}

static bool row(const char *what, double cost, int most)
{
	if (most)
		return report_limit(what, cost, most);
	report_alone(what, cost);
	return true;
}

static bool report(const struct contest *contest)
{
	const struct costs *costs = &found->set;
	bool met = true;

	printf("%s\n", contest->title);
	report_ratio_heading();
	report_alone("upmc_cycles_raw", costs->raw);
	met &= row("upmc_read_relaxed", costs->relaxed, contest->most);
	met &= row("  in ordinary code", costs->ordinary_relaxed, contest->most);
	report_beside("  beside perf's mapped page", costs->relaxed, found->page);
	report_beside("  beside perf's read(2)", costs->relaxed, found->syscall);
	met &= row("upmc_read", costs->fenced, contest->most);
	report_alone("counted by an empty interval", costs->inside);
	report_alone("  in ordinary code", costs->ordinary_inside);
	putchar('\n');
	fflush(stdout);
	return met;
}

/* The peer and the perf back end run on a kernel without the module. */
static int run_contest(const struct contest *contest)
{
	struct trial trial = contest->trial;

	memset(found, 0, sizeof(*found));
	trial.costs = &found->set;
	if (trial.side == MODULE && time_trial(&trial))
		return 1;
	if (unload_when_idle() || (trial.side == PERF_BACKEND && time_trial(&trial)))
		return 1;
	return reap(spawn(time_perf, &trial)) || try_load_module();
}

int main(void)
{
	bool met = true;

	found = share(sizeof(*found));
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		if (run_contest(&contests[i]))
			return 1;
		met &= report(&contests[i]);
	}
	return !met;
}
