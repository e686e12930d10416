// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * What reads and intervals cost on each back end, beside perf, PAPI and a register.
 *
 * Each is measured twice. In the benchmark's loop the compiler keeps the set in a register. In
 * ordinary code each call stands alone, and the set is a variable that upmc_open() filled in.
 */
#include <papi.h>
#include <string.h>
#include <sys/param.h>

#include "peer.h"
#include "side.h"

#ifdef __aarch64__
#include "stepper.h"
#endif

#define REPEATS 200
#define MAX_LISTS 5
/* The compiler is to know nothing of such a function's callers. */
#define APART __attribute__((noipa))
#define ORDINARY "  in ordinary code"

/* In instructions, but for the last two. A set's figure is the highest of all its lists of events. */
struct costs {
	double raw, relaxed, ordinary_relaxed, variable, fenced;
	double pair; /* upmc_begin() and upmc_end() */
	double inside, ordinary_inside; /* what they count */
	double branches, calls; /* among those */
};

enum side {
	MODULE,
	SECOND_SET,
	PERF_BACKEND,
	NR_SIDES
};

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
	struct {
		double bare, page, ordinary_page, syscall, papi, pause;
	} peer;
} * found;

/* One list of events on one side. */
struct trial {
	unsigned int nr;
	const char *events;
	enum side side;
};

/* A read takes a whole number of instructions, and the rest is the ruler's. */
static double whole(double cost)
{
	return (double)(long)(cost + 0.5);
}

static void keep_highest(double *highest, double cost)
{
	*highest = MAX(*highest, whole(cost));
}

/* In the guests a cycle is an instruction, so every event serves as a ruler. */
static double largest_rise(const uint64_t *before, const uint64_t *after, unsigned int nr)
{
	uint64_t largest = 0;

	for (unsigned int i = 0; i < nr; i++)
		largest = MAX(largest, after[i] - before[i]);
	return (double)largest;
}

static double largest(const uint64_t *sums, unsigned int nr)
{
	static const uint64_t zeros[MAX_PEER_EVENTS];

	return largest_rise(zeros, sums, nr);
}

static APART void open_trial(struct upmc_set **set, const struct trial *trial)
{
	if (trial->side == PERF_BACKEND) {
		*set = open_set(trial->events, UPMC_BACKEND_PERF);
		return;
	}
	if (trial->side == SECOND_SET)
		open_set("cycles,instructions", UPMC_BACKEND_MODULE);
	*set = open_set(trial->events, UPMC_BACKEND_MODULE);
}

UPMC_ALWAYS_INLINE void time_in_loop(struct upmc_set *set, uint64_t *values, struct costs *costs,
				     unsigned int nr)
{
	struct upmc_mark mark;

	keep_highest(&costs->pair, COST(REPEATS, must(upmc_begin(set, &mark, nr)),
					must(upmc_end(set, &mark, values, nr))));
	keep_highest(&costs->inside, largest(values, nr) / (RULER_BATCHES * REPEATS));
	keep_highest(&costs->relaxed, COST(REPEATS, must(upmc_read_relaxed(set, values, nr))));
	keep_highest(&costs->fenced, COST(REPEATS, must(upmc_read(set, values, nr))));
}

/* From one read to the next is one read's instructions. */
UPMC_ALWAYS_INLINE void time_ordinary_read(const struct trial *trial, unsigned int nr)
{
	uint64_t before[MAX_PEER_EVENTS], after[MAX_PEER_EVENTS];
	struct upmc_set *set;

	open_trial(&set, trial);
	must(upmc_read_relaxed(set, before, nr));
	must(upmc_read_relaxed(set, after, nr));
	keep_highest(&found->sets[trial->side].ordinary_relaxed, largest_rise(before, after, nr));
}

/* Gives the most that an event counted. @ready, unless it is NULL, runs just before. */
UPMC_ALWAYS_INLINE double ordinary_interval(const struct trial *trial, unsigned int nr,
					    void (*ready)(void))
{
	uint64_t sums[MAX_PEER_EVENTS] = { 0 };
	struct upmc_mark mark;
	struct upmc_set *set;

	open_trial(&set, trial);
	if (ready)
		ready();
	must(upmc_begin(set, &mark, nr));
	must(upmc_end(set, &mark, sums, nr));
	return largest(sums, nr);
}

/* Each of these has a function to itself, as it would in a program. */
#define DEFINE_FOR(nr)                                                                    \
	static APART void in_loop_##nr(struct upmc_set *set, uint64_t *values,            \
				       struct costs *costs)                               \
	{                                                                                 \
		time_in_loop(set, values, costs, nr);                                     \
	}                                                                                 \
	static APART int ordinary_read_##nr(void *trial)                                  \
	{                                                                                 \
		time_ordinary_read(trial, nr);                                            \
		return 0;                                                                 \
	}                                                                                 \
	static APART double interval_##nr(const struct trial *trial, void (*ready)(void)) \
	{                                                                                 \
		return ordinary_interval(trial, nr, ready);                               \
	}

DEFINE_FOR(1)
DEFINE_FOR(4)

static APART double time_variable(struct upmc_set *set, uint64_t *values, unsigned int nr)
{
	return COST(REPEATS, must(upmc_read_relaxed(set, values, nr)));
}

static int time_loops(void *arg)
{
	const struct trial *trial = arg;
	struct costs *costs = &found->sets[trial->side];
	uint64_t values[MAX_PEER_EVENTS] = { 0 };
	struct upmc_set *opened, *set;

	open_trial(&opened, trial);
	set = opened;
	if (trial->nr == 1)
		in_loop_1(set, values, costs);
	else
		in_loop_4(set, values, costs);
	keep_highest(&costs->variable, time_variable(set, values, trial->nr));
	if (!strncmp(trial->events, "cycles", strlen("cycles")))
		keep_highest(&costs->raw, COST(REPEATS, values[0] = upmc_cycles_raw(set)));
	return 0;
}

static int time_ordinary_reads(void *arg)
{
	const struct trial *trial = arg;

	if (trial->nr == 1)
		return ordinary_read_1(arg);
	return ordinary_read_4(arg);
}

static double interval(const struct trial *trial, void (*ready)(void))
{
	if (trial->nr == 1)
		return interval_1(trial, ready);
	return interval_4(trial, ready);
}

static int time_ordinary_interval(void *arg)
{
	const struct trial *trial = arg;

	keep_highest(&found->sets[trial->side].ordinary_inside, interval(trial, NULL));
	return 0;
}

#ifdef __aarch64__
static int be_stepped(void *trial)
{
	interval(trial, await_stepper);
	return 1;
}

static int count_branches(void *arg)
{
	struct trial *trial = arg;
	struct steps steps = step_through(spawn(be_stepped, trial), trial->nr);

	keep_highest(&found->sets[trial->side].branches, steps.branches);
	keep_highest(&found->sets[trial->side].calls, steps.calls);
	return 0;
}
#else
static int count_branches(void *arg)
{
	struct trial *trial = arg;

	trial->events = "branches";
	if (trial->nr > 1)
		trial->events = "branches,branches,branches,branches";
	found->sets[trial->side].branches = interval(trial, NULL);
	return 0;
}
#endif

static int time_side(const struct contest *contest, enum side side)
{
	for (size_t i = 0; i < MAX_LISTS && contest->lists[i]; i++) {
		struct trial trial = { contest->nr, contest->lists[i], side };

		if (reap(spawn(time_loops, &trial)) || reap(spawn(time_ordinary_reads, &trial)) ||
		    reap(spawn(time_ordinary_interval, &trial)) ||
		    reap(spawn(count_branches, &trial)))
			return 1;
	}
	return 0;
}

UPMC_ALWAYS_INLINE void read_registers(uint64_t *values, unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_register(i);
}

UPMC_ALWAYS_INLINE void read_group(const struct group *group, uint64_t *values, unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_mapped(group->pages[i]);
}

static uint64_t peer_values[2 * MAX_PEER_EVENTS];

/* The compiler can keep a private copy of the group in registers, as it does upmc's pointer. */
static APART double pages_in_loop(const struct group *opened)
{
	const struct group group = *opened;

	if (group.nr == 1)
		return COST(REPEATS, read_group(&group, peer_values, 1));
	return COST(REPEATS, read_group(&group, peer_values, MAX_PEER_EVENTS));
}

UPMC_ALWAYS_INLINE void time_pages(const struct group *group, uint64_t *values, unsigned int nr)
{
	uint64_t *after = values + nr;

	found->peer.bare = COST(REPEATS, read_registers(values, nr));
	found->peer.page = whole(pages_in_loop(group));
	read_group(group, values, nr);
	read_group(group, after, nr);
	found->peer.ordinary_page = largest_rise(values, after, nr);
}

static APART void time_peer(const struct group *group, uint64_t *values)
{
	if (group->nr == 1)
		time_pages(group, values, 1);
	else
		time_pages(group, values, MAX_PEER_EVENTS);
}

static int time_perf(void *arg)
{
	const struct contest *contest = arg;
	uint64_t values[2 * MAX_PEER_EVENTS];
	struct group group;
	bool failed = false;

	group_open(&group, contest->nr);
	time_peer(&group, values);
	found->peer.syscall =
		COST(REPEATS, failed |= read(group.fds[0], values, sizeof(values)) < 0);
	found->peer.pause = group_pause_cost(&group);
	return failed;
}

static int time_papi(void *arg)
{
	const struct contest *contest = arg;
	long long counts[MAX_PEER_EVENTS];
	char names[] = PAPI_FOUR, *rest = names;
	int set = PAPI_NULL, failed;

	failed = PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
		 PAPI_create_eventset(&set);
	for (unsigned int i = 0; i < contest->nr; i++)
		failed = failed || PAPI_add_named_event(set, strsep(&rest, ","));
	if (failed || PAPI_start(set))
		errx(1, "PAPI cannot count %u events", contest->nr);
	found->peer.papi = COST(REPEATS, failed |= PAPI_read(set, counts));
	return failed;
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
	       reap(spawn(time_perf, (void *)contest)) || reap(spawn(time_papi, (void *)contest)) ||
	       try_load_module();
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
