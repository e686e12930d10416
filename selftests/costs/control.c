// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What stopping and starting a set cost, and what a set adds to a context switch, beside perf. */
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "machine.h"
#include "peer.h"
#include "side.h"
#include "switch.h"
#include "qemu/x86/guest.h"

#define REPEATS 10
/* The most that the module, with no set open, may multiply perf's switch by. */
#define BYSTANDER_TARGET 1.10

/* One side's costs, in instructions but for the last two. */
struct costs {
	double pause, switched;
	double msr_reads, msr_writes;
};

static const struct contest {
	unsigned int nr;
	const char *events;
	struct costs target; /* for the module, as a ratio to perf */
} contests[] = {
#ifdef __aarch64__
	{ 1, "cycles", { .pause = .34, .switched = .65 } },
	{ 4, UPMC_FOUR, { .pause = .20, .switched = .30 } },
#else
	{ 1, "cycles", { .pause = .33, .switched = .62 } },
	{ 4, UPMC_FOUR, { .pause = .20, .switched = .28 } },
#endif
};

/* Each side runs in a process of its own, and leaves its figures here. */
static struct {
	struct costs idle, module, perf_backend, perf, bystander;
} * found;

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

static int time_set(const struct contest *contest, uint32_t backend, struct costs *costs)
{
	struct upmc_set *set = open_set(contest->events, backend);
	uint64_t values[MAX_PEER_EVENTS];

	costs->pause = COST(REPEATS, must(upmc_stop(set)), must(upmc_start(set)));
	time_switch(costs);
	must(upmc_read(set, values, contest->nr));
	return 0;
}

static int time_module(void *contest)
{
	return time_set(contest, UPMC_BACKEND_MODULE, &found->module);
}

static int time_perf_backend(void *contest)
{
	return time_set(contest, UPMC_BACKEND_PERF, &found->perf_backend);
}

static int time_perf(void *arg)
{
	const struct contest *contest = arg;
	struct group group;

	group_open(&group, contest->nr);
	found->perf.pause = group_pause_cost(&group);
	time_switch(&found->perf);
	return 0;
}

static int time_bystander(void *arg)
{
	const struct contest *contest = arg;
	struct group group;

	group_open(&group, contest->nr);
	time_switch(&found->bystander);
	return 0;
}

static bool report(const struct contest *contest)
{
	const struct costs *module = &found->module, *backend = &found->perf_backend;
	const struct costs *perf = &found->perf, *target = &contest->target;
	bool met = true;

	printf("%u event%s; the peer is perf with its pages mapped\n", contest->nr,
	       contest->nr > 1 ? "s" : "");
	report_ratio_heading();
	met &= report_ratio("stop + start", module->pause, perf->pause, target->pause);
	report_beside(ON_PERF, backend->pause, perf->pause);
	met &= report_ratio("added per switch out and in", module->switched, perf->switched,
			    target->switched);
	report_beside(ON_PERF, backend->switched, perf->switched);
#ifdef __x86_64__
	printf("%-36s %9.0f %9.0f\n", "MSR reads in that", module->msr_reads, perf->msr_reads);
	printf("%-36s %9.0f %9.0f\n", ON_PERF, backend->msr_reads, perf->msr_reads);
	met &= report_ratio("MSR writes in that", module->msr_writes, perf->msr_writes, 1);
	report_beside(ON_PERF, backend->msr_writes, perf->msr_writes);
	met &= report_ratio("perf's switch, with the module", found->bystander.switched,
			    perf->switched, BYSTANDER_TARGET);
#endif
	putchar('\n');
	return met;
}

/* The peer and the perf back end run on a kernel without the module. */
static int run_contest(void *contest)
{
	return reap(spawn(time_module, contest)) || reap(spawn(time_bystander, contest)) ||
	       unload_when_idle() || reap(spawn(time_perf, contest)) ||
	       reap(spawn(time_perf_backend, contest)) || try_load_module();
}

int main(void)
{
	bool met = true;

	found = share(sizeof(*found));
	if (reap(spawn(time_idle, NULL)))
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
