// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The library's half of upmc_begin() and upmc_end(): other back ends and threads, and rebases. */
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "set/set.h"

/* A stamp's low byte holds the number of events, and this flag if @base holds whole totals. */
#define STAMP_TOTALS 128

/* The page's head rises by this much at each rebase of one counter. */
#define HEAD_STEP 2

int upmc_begin_slow(struct upmc_set *set, struct upmc_mark *mark, unsigned int n)
{
	uintptr_t epoch = __atomic_load_n(&set->epoch, __ATOMIC_ACQUIRE);
	int err;

	mark->head = 0;
	err = upmc_read(set, mark->base, n);
	mark->stamp = err ? NO_EPOCH : epoch + STAMP_TOTALS + n;
	return err;
}

static bool are_sound(const uint64_t *counts, unsigned int n)
{
	while (n && upmc_arch_is_sound(&counts[n - 1]))
		n--;
	return !n;
}

/*
 * Takes @totals, which were read just now, back to the moment of the capture. A counter only rises,
 * except at a rebase. So one that is still at or above its capture has the base that it had then.
 * One that is below has been rebased since, and had the mark's base if that was its only rebase.
 */
static void rewind_to_capture(const struct upmc_abi_page *page, uint32_t head,
			      const struct upmc_mark *mark, uint64_t *totals, unsigned int n)
{
	bool has_bases = !(mark->stamp & STAMP_TOTALS);
	uint64_t base[UPMC_MAX_EVENTS];
	unsigned int rebased = 0;

	memcpy(base, page->base, n * sizeof(*base));
	upmc_barrier();
	if (page->tail != head || !are_sound(mark->end, n))
		return;
	for (unsigned int i = 0; has_bases && i < n; i++)
		rebased += base[i] != mark->base[i];
	for (unsigned int i = 0; i < n; i++) {
		if (mark->end[i] <= totals[i] - base[i])
			totals[i] = base[i] + mark->end[i];
		else if (has_bases && head - mark->head == HEAD_STEP * rebased)
			totals[i] = mark->base[i] + mark->end[i];
	}
}

int upmc_end_slow(struct upmc_set *set, struct upmc_mark *mark, uint64_t *sums, unsigned int n,
		  bool captured)
{
	uint32_t head = captured ? set->page->head : 0;
	uint64_t totals[UPMC_MAX_EVENTS];
	int err = upmc_read(set, totals, n);
	uintptr_t epoch = __atomic_load_n(&set->epoch, __ATOMIC_ACQUIRE);
	bool has_totals = mark->stamp & STAMP_TOTALS;

	if (err)
		return err;
	if (epoch == NO_EPOCH || mark->stamp - epoch >= EPOCH_STEP)
		return upmc_fail(
			-EINVAL,
			"the mark is not from a successful upmc_begin() on this set since its last reset");
	if (n > mark->stamp % STAMP_TOTALS)
		return upmc_fail(-EINVAL, "cannot end %u events of a mark that has %u", n,
				 (unsigned int)(mark->stamp % STAMP_TOTALS));
	if (!has_totals && !are_sound(mark->begin, n))
		return upmc_fail(-ESTALE, "perf had taken a counter when the interval began");
	if (captured)
		rewind_to_capture(set->page, head, mark, totals, n);
	for (unsigned int i = 0; i < n; i++)
		sums[i] += totals[i] - mark->base[i] - (has_totals ? 0 : mark->begin[i]);
	return 0;
}
