// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The library's half of upmc_begin() and upmc_end(): other back ends and threads, and rebases. */
#include <errno.h>
#include <string.h>

#include "arch/arch.h"
#include "base/error.h"
#include "set/set.h"

/* The page's head rises by this much whenever one base changes. */
#define HEAD_STEP 2

int upmc_begin_slow(struct upmc_set *set, struct upmc_mark *mark, unsigned int n)
{
	uintptr_t epoch = __atomic_load_n(&set->epoch, __ATOMIC_ACQUIRE);
	int err;

	mark->head = 0;
	err = upmc_read(set, mark->base, n);
	if (err) {
		mark->stamp = UPMC_NO_EPOCH;
		return err;
	}
	mark->stamp = epoch + UPMC_STAMP_TOTALS + n;
	return 0;
}

static bool are_sound(const uint64_t *counts, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++)
		if (!upmc_arch_is_sound(&counts[i]))
			return false;
	return true;
}

/*
 * Whether no counter was rebased more than once between @mark and the moment when the page had
 * @head and @base. That holds if there were as many rebases as there are changed bases.
 */
static bool rebased_at_most_once(const struct upmc_mark *mark, uint32_t head, const uint64_t *base,
				 unsigned int n)
{
	unsigned int nr_changed = 0;

	if (mark->stamp & UPMC_STAMP_TOTALS)
		return false;
	for (unsigned int i = 0; i < n; i++)
		if (base[i] != mark->base[i])
			nr_changed++;
	return head - mark->head == HEAD_STEP * nr_changed;
}

/*
 * upmc_end() has captured the counters in @mark->end, and the library has then read @totals, which
 * include the instructions that led here. This replaces each total by that of the capture, wherever
 * it can tell which base the counter had then.
 */
static void rewind_to_capture(const struct upmc_abi_page *page, uint32_t head,
			      const struct upmc_mark *mark, uint64_t *totals, unsigned int n)
{
	uint64_t base[UPMC_MAX_EVENTS];

	memcpy(base, page->base, n * sizeof(*base));
	/* The tail is loaded after the bases, and so shows whether they belong to @totals. */
	upmc_barrier();
	if (page->tail != head || !are_sound(mark->end, n))
		return;

	for (unsigned int i = 0; i < n; i++) {
		uint64_t counter_now = totals[i] - base[i];

		/* A switch may have followed the capture, and the base of that time is gone. */
		if (UPMC_ARCH_FREE_RUNNING >> page->index[i] & 1)
			continue;
		/*
		 * A counter falls only at a rebase. If it has not fallen, it still has the
		 * capture's base. If it has, and that was its only rebase, the capture had the
		 * mark's base.
		 */
		if (counter_now >= mark->end[i])
			totals[i] = base[i] + mark->end[i];
		else if (rebased_at_most_once(mark, head, base, n))
			totals[i] = mark->base[i] + mark->end[i];
	}
}

static int check_mark(const struct upmc_set *set, const struct upmc_mark *mark, unsigned int n)
{
	uintptr_t epoch = __atomic_load_n(&set->epoch, __ATOMIC_ACQUIRE);
	unsigned int nr_events = mark->stamp % UPMC_STAMP_TOTALS;

	if (epoch == UPMC_NO_EPOCH || mark->stamp - epoch >= UPMC_EPOCH_STEP)
		return upmc_fail(
			-EINVAL,
			"the mark is not from a successful upmc_begin() on this set since its last reset");
	if (n > nr_events)
		return upmc_fail(-EINVAL, "cannot end %u events of a mark that has %u", n,
				 nr_events);
	if (!(mark->stamp & UPMC_STAMP_TOTALS) && !are_sound(mark->begin, n))
		return upmc_fail(-ESTALE, "perf had taken a counter when the interval began");
	return 0;
}

static uint64_t total_at_begin(const struct upmc_mark *mark, unsigned int i)
{
	if (mark->stamp & UPMC_STAMP_TOTALS)
		return mark->base[i];
	return mark->base[i] + mark->begin[i];
}

int upmc_end_slow(struct upmc_set *set, struct upmc_mark *mark, uint64_t *sums, unsigned int n,
		  bool captured)
{
	uint32_t head = captured ? set->page->head : 0;
	uint64_t totals[UPMC_MAX_EVENTS];
	int err;

	/* The read comes first, since the interval lasts until then. */
	err = upmc_read(set, totals, n);
	if (err)
		return err;
	err = check_mark(set, mark, n);
	if (err)
		return err;
	if (captured)
		rewind_to_capture(set->page, head, mark, totals, n);
	for (unsigned int i = 0; i < n; i++)
		sums[i] += totals[i] - total_at_begin(mark, i);
	return 0;
}
