// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What reads and intervals cost on each back end, beside perf, PAPI and a register. */
#include "peer_reads.h"
#include "set_reads.h"

#define MAX_LISTS 5
#define ORDINARY "  in ordinary code"

/* A target of 0 is none. */
struct targets {
	double raw, relaxed, pair; /* as ratios to perf's page, and for the last to its pause */
	int most_raw, most_relaxed, most_inside;
	int ordinary_extra; /* what ordinary code may add to the last two */
};

static const struct contest {
	unsigned int nr;
	const char *lists[MAX_LISTS]; /* with "cycles" in each place, and in none */
	struct targets targets[NR_SIDES];
} contests[] = {
	{ 1,
	  { "cycles", "instructions" },
	  {
#ifdef __aarch64__
		  [MODULE] = { .raw = .20,
			       .relaxed = .65,
			       .pair = .01,
			       .most_relaxed = 14,
			       .most_inside = 12 },
		  [SECOND_SET] = { .most_relaxed = 15, .most_inside = 15, .ordinary_extra = 1 },
#else
		  [MODULE] = { .most_raw = 8, .relaxed = .80, .pair = .01, .most_inside = 14 },
#endif
		  [PERF_BACKEND] = { .relaxed = 2.0, .most_inside = 60 },
	  } },
	{ 4,
	  { UPMC_FOUR, "instructions,cycles,instructions,instructions",
	    "instructions,instructions,cycles,instructions",
	    "instructions,instructions,instructions,cycles",
	    "instructions,instructions,instructions,instructions" },
	  {
#ifdef __aarch64__
		  [MODULE] = { .relaxed = .35, .pair = .01, .most_relaxed = 24, .most_inside = 18 },
		  [SECOND_SET] = { .most_relaxed = 33, .most_inside = 29, .ordinary_extra = 1 },
#else
		  [MODULE] = { .pair = .01,
			       .most_relaxed = 39,
			       .most_inside = 29,
			       .ordinary_extra = 1 },
#endif
		  [PERF_BACKEND] = { .relaxed = 1.3, .most_inside = 140 },
	  } },
};

static struct {
	struct costs sets[NR_SIDES];
	struct peer_costs peer;
} * found;

static int time_side(const struct contest *contest, enum side side)
{
	for (size_t i = 0; i < MAX_LISTS && contest->lists[i]; i++) {
		struct trial trial = { contest->nr, contest->lists[i], side, &found->sets[side] };

		if (time_trial(&trial))
			return 1;
	}
	return 0;
}

static bool row(const char *what, double cost, double peer, double ratio, int most)
{
	bool met = true;

	if (ratio)
		met = report_ratio(what, cost, peer, ratio);
	else
		report_beside(what, cost, peer);
	if (most)
		met &= report_limit("    and as a number", cost, most);
	return met;
}

static bool report_side(const struct contest *contest, enum side side, const char *title)
{
	const struct targets *target = &contest->targets[side];
	const struct costs *costs = &found->sets[side];
	int extra = target->ordinary_extra;
	bool met = true;

	printf("%u event%s %s; the peer is perf with its pages mapped\n", contest->nr,
	       contest->nr > 1 ? "s" : "", title);
	report_ratio_heading();
	met &= row("upmc_cycles_raw", costs->raw, found->peer.page, target->raw, target->most_raw);
	met &= row("upmc_read_relaxed", costs->relaxed, found->peer.page, target->relaxed,
		   target->most_relaxed);
	met &= row(ORDINARY, costs->ordinary_relaxed, found->peer.ordinary_page, target->relaxed,
		   target->most_relaxed + extra);
	report_alone("  with a variable number of events", costs->variable);
	report_alone("upmc_read", costs->fenced);
	met &= row("begin + end, beside perf's pause", costs->pair, found->peer.pause, target->pair,
		   0);
	met &= report_limit("counted by an empty interval", costs->inside, target->most_inside);
	met &= report_limit(ORDINARY, costs->ordinary_inside, target->most_inside + extra);
	report_alone("  branches among those", costs->branches);
#ifdef __aarch64__
	if (side == MODULE)
		met &= report_limit("  calls among those", costs->calls, 0);
	else
		report_alone("  calls among those", costs->calls);
#endif
	putchar('\n');
	return met;
}

/* Only arm64 reads a thread's later sets in another way than its first. */
static bool has_second_set(const struct contest *contest)
{
	return contest->targets[SECOND_SET].most_inside;
}

static bool report(const struct contest *contest)
{
	bool met = report_side(contest, MODULE, "with the module");

	if (has_second_set(contest))
		met &= report_side(contest, SECOND_SET, "in a thread's second set");
	met &= report_side(contest, PERF_BACKEND, "on the perf back end");
	report_alone("bare register", found->peer.bare);
	report_alone("perf's mapped page", found->peer.page);
	report_alone("PAPI_read", found->peer.papi);
	report_alone("perf read(2)", found->peer.syscall);
	putchar('\n');
	return met;
}

/* The peers and the perf back end run on a kernel without the module. */
static int run_contest(const struct contest *contest)
{
	memset(found, 0, sizeof(*found));
	if (time_side(contest, MODULE))
		return 1;
	if (has_second_set(contest) && time_side(contest, SECOND_SET))
		return 1;
	return unload_when_idle() || time_side(contest, PERF_BACKEND) ||
	       time_peers(&found->peer, contest->nr) || try_load_module();
}

int main(void)
{
	bool met = true;

	found = share(sizeof(*found));
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		fflush(stdout);
		if (run_contest(&contests[i]))
			return 1;
		met &= report(&contests[i]);
	}
	return !met;
}
