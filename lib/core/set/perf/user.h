/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* perf's user read: the counted thread reads the registers, guided by one mapped page each. */
#ifndef UPMC_SET_PERF_USER_H
#define UPMC_SET_PERF_USER_H

#include "base/macros.h"
#include "set/perf/perf.h"

void upmc_perf_map(struct perf_group *group, const struct perf_place *place);
void upmc_perf_unmap(struct perf_group *group);
void upmc_perf_set_loss(struct perf_group *group, enum perf_loss loss);
/*
 * Whether a mapped group is of the usual kind, as far as its first @n events go: every counter is
 * safe to read, and has the usual width. A read of such a group has less to look up.
 */
bool upmc_perf_is_usual(const struct perf_group *group, unsigned int n);

UPMC_ALWAYS_INLINE bool upmc_perf_read_event(const struct perf_group *group,
					     const struct perf_event_mmap_page *page, bool usual,
					     uint64_t *value)
{
	struct upmc_perf_access access = { .phase = &group->phase,
					   .width = UPMC_ARCH_PERF_USUAL_WIDTH };
	int64_t count;

	if (!usual) {
		access.width = page->pmc_width;
		access.readable = &group->readable;
	}
	if (unlikely(!upmc_arch_read_perf_counter(page, access, &count)))
		return false;
	/* A counter runs from a negative start up to its overflow, which refreshes the offset. */
	*value = page->offset + count;
	return true;
}

/*
 * Reads the registers of the first @n events, for the owner of a mapped group. Returns false if the
 * group is lost or off the PMU, is on a counter that is not safe to read, has missed time, or
 * changed meanwhile.
 *
 * Nothing is kept from one read to the next. So a read that follows a context switch takes the same
 * instructions as any other, and switches do not show in the counts.
 *
 * Perf changes a page's sequence number, @lock, whenever it writes to the page. The barriers keep
 * all other loads from a page between the two loads of that number.
 */
UPMC_ALWAYS_INLINE bool upmc_perf_user_read(const struct perf_group *group, uint64_t *values,
					    unsigned int n, bool usual)
{
	const struct perf_event_mmap_page *leader = group->leader, *watched = group->watched;
	uint32_t leader_sequence = leader->lock;
	unsigned long missed_ns, sentinel_sequence;

	upmc_barrier();
	if (unlikely(!upmc_perf_read_event(group, leader, usual, &values[0])))
		return false;
#pragma GCC unroll 3
	for (size_t i = 1; i < n; i++) {
		const struct perf_event_mmap_page *page = group->pages[i];
		uint32_t sequence = page->lock;

		upmc_barrier();
		if (unlikely(!upmc_perf_read_event(group, page, usual, &values[i])))
			return false;
		upmc_barrier();
		if (unlikely(page->lock != sequence))
			return false;
	}
	missed_ns = group->missed_ns;
	sentinel_sequence = group->sentinel_sequence;
	if (unlikely((unsigned long)(leader->time_enabled - leader->time_running) != missed_ns))
		return false;
	upmc_barrier();
	if (unlikely(leader->lock != leader_sequence))
		return false;
	/* Perf writes to the sentinel's page when that starts to run. */
	return watched->lock == (uint32_t)sentinel_sequence;
}

#endif /* UPMC_SET_PERF_USER_H */
