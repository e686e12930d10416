// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Decides which counter each event gets. All of it runs under upmc_lock.
 *
 * A thread can run beside any CPU set, so thread sets and CPU sets never share an index. Different
 * threads do share them, as do different CPUs. Perf takes the lowest counters first, and so we
 * take the highest.
 */
#include <linux/bitops.h>

#include "core.h"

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
	return set->ctx->task ? &threads : &cpus;
}

void upmc_counters_return(struct upmc_set *set)
{
	struct holders *holders = holders_of(set);

	set->ctx->counters &= ~set->mask;
	while (set->mask) {
		unsigned int index = __ffs(set->mask);

		set->mask &= ~BIT(index);
		if (!--holders->count[index])
			holders->mask &= ~BIT(index);
		unreserve(index);
	}
}

/* Takes the counters that it tries out of @free. */
static bool assign(struct upmc_set *set, struct upmc_counter *counter, u32 *free)
{
	struct holders *holders = holders_of(set);

	while (*free & counter->candidates) {
		unsigned int index = __fls(*free & counter->candidates);

		*free &= ~BIT(index);
		if (reserve(index))
			continue;
		holders->count[index]++;
		holders->mask |= BIT(index);
		set->ctx->counters |= BIT(index);
		set->mask |= BIT(index);
		counter->index = index;
		return true;
	}
	return false;
}

/* Of the events in @waiting, returns the first with the fewest candidates. */
static unsigned int most_constrained(const struct upmc_set *set, unsigned long waiting)
{
	unsigned int i, best = __ffs(waiting);

	for_each_set_bit(i, &waiting, UPMC_MAX_COUNTERS)
		if (hweight32(set->counters[i].candidates) <
		    hweight32(set->counters[best].candidates))
			best = i;
	return best;
}

enum upmc_refusal upmc_counters_assign(struct upmc_set *set, u32 *nr_free)
{
	struct upmc_context *ctx = set->ctx;
	struct upmc_counter *counter;
	u32 offered = 0, free, waiting;

	for_each_counter(counter, set)
		offered |= counter->candidates;
	offered &= ~(ctx->counters | claimed | (ctx->task ? cpus.mask : threads.mask));
	if (upmc_pmu.busy)
		offered &= ~upmc_pmu.busy(ctx);

	*nr_free = hweight32(offered);
	if (set->nr > *nr_free)
		return UPMC_REFUSAL_COUNTERS;

	free = offered;
	for (waiting = GENMASK(set->nr - 1, 0); waiting;) {
		unsigned int i = most_constrained(set, waiting);
		bool pinned;

		waiting &= ~BIT(i);
		if (assign(set, &set->counters[i], &free))
			continue;

		/* What was tried and not taken, perf would not give up. */
		pinned = offered & ~free & ~set->mask;
		*nr_free = hweight32(set->mask);
		upmc_counters_return(set);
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

void upmc_counters_info(struct upmc_abi_info *info)
{
	info->thread_counters = threads.mask;
	info->cpu_counters = cpus.mask;
}
