// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What reading, stopping, opening and switching a set cost, beside perf, PAPI and a register. */
#include <papi.h>
#include <string.h>
#include <sys/param.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "machine.h"
#include "peer.h"
#include "switch.h"
#include "qemu/x86/guest.h"

#define REPEATS 200
#define SLOW_REPEATS 10
#define LAYOUTS 15
#define PAIR_TARGET 0.01
/* The most that the module, with no set open, may multiply perf's switch by. */
#define BYSTANDER_TARGET 1.10

/* One side's costs, in instructions but for the last two. */
struct costs {
	double bare, raw, relaxed, fenced, syscall, papi;
	double pause, life, switched;
	double pair, inside; /* upmc_begin() and upmc_end(), and what they count */
	double msr_reads, msr_writes;
};

static const struct contest {
	unsigned int nr;
	const char *events;
	struct costs target; /* as a ratio to perf */
} contests[] = {
#ifdef __aarch64__
	{ 1, "cycles", { .raw = .20, .relaxed = .65, .pause = .34, .life = 1.4, .switched = .65 } },
	{ 4, UPMC_FOUR, { .relaxed = .35, .pause = .20, .life = .35, .switched = .30 } },
#else
	{ 1, "cycles", { .raw = .40, .relaxed = .80, .pause = .33, .life = 1.3, .switched = .62 } },
	{ 4, UPMC_FOUR, { .relaxed = .50, .pause = .20, .life = .32, .switched = .28 } },
#endif
};

/* Each side runs in a process of its own, and leaves its figures here. */
static struct {
	struct costs idle, upmc, perf, bystander;
} * found;

static uint64_t values[1 + MAX_PEER_EVENTS];

#ifdef __x86_64__
static uint64_t msr_reads(void)
{
	uint32_t reads, writes, signature, unused;

	__cpuid(PMU_MODEL_LEAF, reads, writes, signature, unused);
	return reads;
}

static uint64_t msr_writes(void)
{
	uint32_t reads, writes, signature, unused;

	__cpuid(PMU_MODEL_LEAF, reads, writes, signature, unused);
	return writes;
}
#endif

static void time_switch(struct costs *costs)
{
	costs->switched = per_switch(ruler_now) - found->idle.switched;
#ifdef __x86_64__
	costs->msr_reads = per_switch(msr_reads) - found->idle.msr_reads;
	costs->msr_writes = per_switch(msr_writes) - found->idle.msr_writes;
#endif
}

static int time_idle(void *unused)
{
	/* Perf takes its switch hooks out a second after the last event has closed. */
	sleep(2);
	time_switch(&found->idle);
	return 0;
}

/*
 * Mapping and unmapping a page takes thousands of instructions more where it splits a node of the
 * kernel's tree of mappings. That depends on how many the process has, so this is the median over
 * several numbers of them.
 */
#define COST_OVER_LAYOUTS(...)                                                             \
	({                                                                                 \
		double layouts_[LAYOUTS];                                                  \
		for (int i_ = 0; i_ < LAYOUTS; i_++) {                                     \
			layouts_[i_] = COST(SLOW_REPEATS, __VA_ARGS__);                    \
			if (mmap(NULL, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == \
			    MAP_FAILED)                                                    \
				err(1, "mmap");                                            \
		}                                                                          \
		qsort(layouts_, LAYOUTS, sizeof(double), ruler_compare);                   \
		layouts_[LAYOUTS / 2];                                                     \
	})

static __attribute__((cold, noreturn)) void fail(void)
{
	errx(1, "%s", upmc_errmsg());
}

UPMC_ALWAYS_INLINE void must(int result)
{
	if (result)
		fail();
}

static struct upmc_set *open_set(const char *events)
{
	static const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;

	must(upmc_open(&set, events, &opts));
	return set;
}

UPMC_ALWAYS_INLINE void read_registers(unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_register(i);
}

UPMC_ALWAYS_INLINE void time_upmc_reads(struct upmc_set *set, unsigned int nr)
{
	found->upmc.bare = COST(REPEATS, read_registers(nr));
	found->upmc.raw = COST(REPEATS, values[0] = upmc_cycles_raw(set));
	found->upmc.relaxed = COST(REPEATS, must(upmc_read_relaxed(set, values, nr)));
	found->upmc.fenced = COST(REPEATS, must(upmc_read(set, values, nr)));
}

UPMC_ALWAYS_INLINE void time_upmc_pair(const char *events, unsigned int nr)
{
	struct upmc_set *set = open_set(events);
	struct upmc_mark mark;

	found->upmc.pair = COST(REPEATS, must(upmc_begin(set, &mark, nr)),
				must(upmc_end(set, &mark, values, nr)));
	memset(values, 0, sizeof(values));
	must(upmc_begin(set, &mark, nr));
	must(upmc_end(set, &mark, values, nr));
	found->upmc.inside = 0;
	for (unsigned int i = 0; i < nr; i++)
		found->upmc.inside = MAX(found->upmc.inside, (double)values[i]);
	upmc_close(set);
}

static int time_upmc(void *arg)
{
	const struct contest *contest = arg;
	struct upmc_set *set;

	found->upmc.life = COST_OVER_LAYOUTS(upmc_close(open_set(contest->events)));
	if (contest->nr == 1)
		time_upmc_pair("instructions", 1);
	else
		time_upmc_pair("instructions,instructions,instructions,instructions",
			       MAX_PEER_EVENTS);
	set = open_set(contest->events);
	if (contest->nr == 1)
		time_upmc_reads(set, 1);
	else
		time_upmc_reads(set, MAX_PEER_EVENTS);
	found->upmc.pause = COST(SLOW_REPEATS, must(upmc_stop(set)), must(upmc_start(set)));
	time_switch(&found->upmc);
	must(upmc_read(set, values, contest->nr));
	return 0;
}

UPMC_ALWAYS_INLINE void read_group(const struct group group, unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_mapped(group.pages[i]);
}

static int time_perf(void *arg)
{
	const struct contest *contest = arg;
	struct group opened, group;
	bool failed = false;

	found->perf.life =
		COST_OVER_LAYOUTS(group_open(&opened, contest->nr), group_close(&opened));
	group_open(&opened, contest->nr);
	/* The compiler can keep a private copy in registers, as it does upmc's pointer. */
	group = opened;
	if (contest->nr == 1)
		found->perf.relaxed = COST(REPEATS, read_group(group, 1));
	else
		found->perf.relaxed = COST(REPEATS, read_group(group, MAX_PEER_EVENTS));
	found->perf.syscall =
		COST(REPEATS, failed |= read(group.fds[0], values, sizeof(values)) < 0);
	found->perf.pause =
		COST(SLOW_REPEATS, failed |= ioctl(group.fds[0], PERF_EVENT_IOC_DISABLE, 0),
		     failed |= ioctl(group.fds[0], PERF_EVENT_IOC_ENABLE, 0));
	time_switch(&found->perf);
	return failed;
}

static int time_bystander(void *arg)
{
	const struct contest *contest = arg;
	struct group group;

	group_open(&group, contest->nr);
	time_switch(&found->bystander);
	return 0;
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
	found->perf.papi = COST(REPEATS, failed |= PAPI_read(set, counts));
	return failed;
}

static bool report(const struct contest *contest)
{
	const struct costs *upmc = &found->upmc, *perf = &found->perf, *target = &contest->target;
	bool met = true;

	printf("%u event%s; the peer is perf with its pages mapped\n", contest->nr,
	       contest->nr > 1 ? "s" : "");
	report_ratio_heading();
	if (target->raw)
		met &= report_ratio("upmc_cycles_raw", upmc->raw, perf->relaxed, target->raw);
	met &= report_ratio("upmc_read_relaxed", upmc->relaxed, perf->relaxed, target->relaxed);
	met &= report_ratio("stop + start", upmc->pause, perf->pause, target->pause);
	met &= report_ratio("begin + end, beside perf's pause", upmc->pair, perf->pause,
			    PAIR_TARGET);
	met &= report_limit("  counted by an empty pair", upmc->inside, contest->nr == 1 ? 14 : 30);
	met &= report_ratio("open to close", upmc->life, perf->life, target->life);
	met &= report_ratio("added per switch out and in", upmc->switched, perf->switched,
			    target->switched);
#ifdef __x86_64__
	printf("%-36s %9.0f %9.0f\n", "  MSR reads in that", upmc->msr_reads, perf->msr_reads);
	met &= report_ratio("  MSR writes in that", upmc->msr_writes, perf->msr_writes, 1);
	met &= report_ratio("perf's switch, with the module", found->bystander.switched,
			    perf->switched, BYSTANDER_TARGET);
#endif
	printf("%-36s %9.0f\n", "upmc_read", upmc->fenced);
	printf("%-36s %19.0f\n", "bare register", upmc->bare);
	printf("%-36s %19.0f\n", "PAPI_read", perf->papi);
	printf("%-36s %19.0f\n\n", "perf read(2)", perf->syscall);
	return met;
}

/* The peers run on a kernel without the module. */
static int run_contest(void *contest)
{
	if (reap(spawn(time_upmc, contest)) || reap(spawn(time_bystander, contest)))
		return 1;
	/* The last references to the module are dropped a little after its users have gone. */
	sleep(1);
	return try_unload_module() || reap(spawn(time_perf, contest)) ||
	       reap(spawn(time_papi, contest)) || try_load_module();
}

int main(void)
{
	bool met = true;

	found = mmap(NULL, sizeof(*found), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (found == MAP_FAILED || reap(spawn(time_idle, NULL)))
		return 1;
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		void *contest = (void *)&contests[i];

		fflush(stdout);
		if (run_contest(contest))
			return 1;
		met &= report(contest);
	}
	return !met;
}
