// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Decides which counter each event gets. All of it runs under upmc_lock.
 *
 * A thread can run beside any CPU set, so thread sets and CPU sets never share an index. Different
 * threads do share them, as do different CPUs. Perf takes the lowest counters first, and so we
 * take the highest.
 */
#include <linux/bitops.h>

#include "assign.h"

/* How many contexts of one kind hold each counter. */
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

/* Takes the counters that it tries out of @free. Returns -EBUSY if none of them could be had. */
static int assign(struct upmc_set *set, struct upmc_pmc *pmc, u32 *free)
{
	struct holders *holders = holders_of(set);

	while (*free & pmc->candidates) {
		unsigned int index = __fls(*free & pmc->candidates);
		int err = reserve(index);

		*free &= ~BIT(index);
		if (err == -EBUSY)
			continue;
		if (err)
			return err;
		holders->count[index]++;
		holders->mask |= BIT(index);
		set->ctx->hw.counters |= BIT(index);
		set->hw.mask |= BIT(index);
		pmc->index = index;
		return 0;
	}
	return -EBUSY;
}

/* Of the events in @waiting, returns the first with the fewest candidates. */
static unsigned int most_constrained(const struct upmc_set *set, unsigned long waiting)
{
	unsigned int i, best = __ffs(waiting);

	for_each_set_bit(i, &waiting, UPMC_MAX_COUNTERS)
		if (hweight32(set->hw.pmcs[i].candidates) <
		    hweight32(set->hw.pmcs[best].candidates))
			best = i;
	return best;
}

static enum upmc_refusal shortage(const struct upmc_context *ctx, bool perf_has_all)
{
	if (ctx->hw.task && upmc_pmu.has_own_events && upmc_pmu.has_own_events())
		return UPMC_REFUSAL_OWN_EVENTS;
	return perf_has_all ? UPMC_REFUSAL_PINNED : UPMC_REFUSAL_COUNTERS;
}

/* Returns 0, a negative errno or an enum upmc_refusal. */
int upmc_counters_assign(struct upmc_set *set, u32 *nr_free)
{
	struct upmc_context *ctx = set->ctx;
	struct upmc_pmc *pmc;
	u32 ours = ctx->hw.counters | claimed | (ctx->hw.task ? cpus.mask : threads.mask);
	u32 busy = upmc_pmu.busy ? upmc_pmu.busy(&ctx->hw) : 0;
	u32 offered = 0, free, waiting;

	for_each_pmc(pmc, &set->hw)
		offered |= pmc->candidates;
	offered &= ~(ours | busy);

	*nr_free = hweight32(offered);
	if (set->hw.nr > *nr_free)
		return shortage(ctx, busy && !ours && !offered);

	free = offered;
	for (waiting = GENMASK(set->hw.nr - 1, 0); waiting;) {
		unsigned int i = most_constrained(set, waiting);
		int err = assign(set, &set->hw.pmcs[i], &free);
		bool pinned;

		waiting &= ~BIT(i);
		if (!err)
			continue;

		/* A counter that was tried and not taken is one that perf would not give up. */
		pinned = offered & ~free & ~set->hw.mask;
		*nr_free = hweight32(set->hw.mask);
		upmc_counters_return(set);
		if (err != -EBUSY)
			return err;
		return pinned ? UPMC_REFUSAL_PINNED : UPMC_REFUSAL_COUNTERS;
	}
	return UPMC_REFUSAL_NONE;
}

/* Gives the driver one counter on every CPU. */
int upmc_counters_claim(unsigned int index)
{
	int err = reserved() & BIT(index) ? -EBUSY : reserve(index);

	if (!err)
		claimed |= BIT(index);
	return err;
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
