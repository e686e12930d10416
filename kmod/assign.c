// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Decides which counter each event gets. All of it runs under upmc_lock.
 *
 * A thread can run beside any CPU set, so thread sets and CPU sets never share an index. Different
 * threads do share them, as do different CPUs. Perf uses the lowest counters first, and so we
 * use the highest, after those that programs name in their instructions.
 *
 * The driver's shared counters are the exception: every set can have each of them once.
 */
#include <linux/bitops.h>

#include "assign.h"

/* How many sets of one kind hold each counter. */
struct holders {
	unsigned int count[UPMC_MAX_COUNTERS];
	u32 mask;
};

static struct holders threads, cpus;
static u32 claimed; /* on all CPUs, by the driver itself */

static u32 reserved(void)
{
	return threads.mask | cpus.mask | claimed;
}

static int reserve(unsigned int index)
{
	if (reserved() & BIT(index) || !upmc_pmu.reserve)
		return 0;
	return upmc_pmu.reserve(index);
}

static void unreserve(unsigned int index)
{
	if (!(reserved() & BIT(index)) && upmc_pmu.unreserve)
		upmc_pmu.unreserve(index);
}

static struct holders *holders_of(const struct upmc_set *set)
{
	return set->ctx->hw.task ? &threads : &cpus;
}

void upmc_counters_return(struct upmc_set *set)
{
	struct holders *holders = holders_of(set);

	set->ctx->hw.counters &= ~set->hw.mask;
	while (set->hw.mask) {
		unsigned int index = __ffs(set->hw.mask);

		set->hw.mask &= ~BIT(index);
		if (!--holders->count[index])
			holders->mask &= ~BIT(index);
		unreserve(index);
	}
}

static unsigned int best_counter(const struct upmc_set *set, u32 candidates)
{
	if (candidates & upmc_pmu.shared)
		return __fls(candidates & upmc_pmu.shared);
	if (set->ctx->hw.task && candidates & upmc_pmu.named)
		return __fls(candidates & upmc_pmu.named);
	return __fls(candidates);
}

/* Removes each counter that it tries from @untried. Returns -EBUSY if it could have none. */
static int assign(struct upmc_set *set, struct upmc_pmc *pmc, u32 *untried)
{
	struct holders *holders = holders_of(set);

	while (*untried & pmc->candidates) {
		unsigned int index = best_counter(set, *untried & pmc->candidates);
		int err;

		*untried &= ~BIT(index);
		err = reserve(index);
		if (err == -EBUSY)
			continue;
		if (err)
			return err;
		holders->count[index]++;
		holders->mask |= BIT(index);
		set->ctx->hw.counters |= BIT(index) & ~upmc_pmu.shared;
		set->hw.mask |= BIT(index);
		pmc->index = index;
		return 0;
	}
	return -EBUSY;
}

/* Of the events in @waiting, returns the first with the fewest counters to choose from. */
static unsigned int most_constrained(const struct upmc_set *set, u32 waiting)
{
	unsigned int best = __ffs(waiting);

	for (waiting &= waiting - 1; waiting; waiting &= waiting - 1) {
		unsigned int i = __ffs(waiting);
		/* No other kind of event could want a dedicated counter. */
		u32 choices = set->hw.pmcs[i].candidates & ~upmc_pmu.dedicated;
		u32 fewest = set->hw.pmcs[best].candidates & ~upmc_pmu.dedicated;

		if (choices != fewest && hweight32(choices) < hweight32(fewest))
			best = i;
	}
	return best;
}

/* Whether the context is a thread whose own perf events are among those that need counters. */
static bool has_own_events(const struct upmc_context *ctx)
{
	return ctx->hw.task && upmc_pmu.has_own_events && upmc_pmu.has_own_events();
}

/* Gives each event one of the @offered counters, or else leaves the set with none. */
static int assign_all(struct upmc_set *set, u32 offered, struct upmc_abi_create *request)
{
	u32 waiting = GENMASK(set->hw.nr - 1, 0);
	u32 untried = offered, kept_by_perf;
	int err;

	while (waiting) {
		unsigned int i = most_constrained(set, waiting);

		err = assign(set, &set->hw.pmcs[i], &untried);
		if (err)
			goto err_return;
		waiting &= ~BIT(i);
	}
	return 0;

err_return:
	/* If the set has tried a counter and does not have it, perf would not give it up. */
	kept_by_perf = offered & ~untried & ~set->hw.mask;
	request->nr_free = hweight32(set->hw.mask);
	upmc_counters_return(set);
	if (err != -EBUSY)
		return err;
	if (kept_by_perf)
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_PINNED);
	return upmc_refuse(&request->refusal, UPMC_REFUSAL_COUNTERS);
}

/* On failure, fills in the @request's refusal and its number of free counters. */
int upmc_counters_assign(struct upmc_set *set, struct upmc_abi_create *request)
{
	struct upmc_context *ctx = set->ctx;
	const struct holders *other_kind = ctx->hw.task ? &cpus : &threads;
	u32 ours = ctx->hw.counters | claimed | (other_kind->mask & ~upmc_pmu.shared);
	u32 busy = 0, offered = 0;
	struct upmc_pmc *pmc;

	if (upmc_pmu.busy)
		busy = upmc_pmu.busy(&ctx->hw);
	for_each_pmc(pmc, &set->hw)
		offered |= pmc->candidates;
	offered &= ~(ours | busy);

	request->nr_free = hweight32(offered);
	if (set->hw.nr <= request->nr_free)
		return assign_all(set, offered, request);

	if (has_own_events(ctx))
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_OWN_EVENTS);
	/* No counter is left, and perf alone is to blame. */
	if (!offered && busy && !ours)
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_PINNED);
	return upmc_refuse(&request->refusal, UPMC_REFUSAL_COUNTERS);
}

/* Gives the driver one counter on every CPU. */
int upmc_counters_claim(unsigned int index)
{
	int err;

	if (reserved() & BIT(index))
		return -EBUSY;
	err = reserve(index);
	if (err)
		return err;
	claimed |= BIT(index);
	return 0;
}

void upmc_counters_unclaim(unsigned int index)
{
	claimed &= ~BIT(index);
	unreserve(index);
}

bool upmc_has_cpu_sets(void)
{
	return cpus.mask;
}

void upmc_counters_info(struct upmc_abi_info *info)
{
	info->thread_counters = threads.mask;
	info->cpu_counters = cpus.mask;
}
