// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's user read: the counted thread reads the registers, guided by one mapped page each. */
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

#define MAX_COUNTERS 32 /* of one kind */

static bool runs_on_every_cpu(const struct perf_place *place)
{
	if (place->only_cpu >= 0)
		return false;
	/* A PMU that lists no CPUs has them all. */
	return !*place->pmu.cpus || upmc_pmus_cover_all_cpus(&place->pmu, 1);
}

/*
 * The thread can be moved after it has loaded a counter's index, even if it is pinned now. The
 * sequence number then rejects the value, but the read itself must not fault on the new CPU.
 */
static struct upmc_counter_range readable_counters(const struct perf_place *place)
{
	if (runs_on_every_cpu(place))
		return (struct upmc_counter_range){ MAX_COUNTERS, MAX_COUNTERS };
	return upmc_arch_readable_anywhere();
}

/* Failure is no error: read(2) gives the same totals. */
void upmc_perf_map(struct perf_group *group, const struct perf_place *place)
{
	if (!UPMC_ARCH_PERF_USER_READ || upmc_under_valgrind())
		return;
	group->readable = readable_counters(place);
	if (!group->readable.general)
		return;
	while (group->nr_pages < group->nr_fds) {
		bool is_sentinel = group->nr_pages == group->nr;
		struct perf_event_mmap_page *page;

		page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, group->fds[group->nr_pages],
			    0);
		if (page == MAP_FAILED)
			goto unmap;
		group->pages[group->nr_pages++] = page;
		/*
		 * This first look at the page also brings on its page fault, which no read may
		 * have.
		 */
		if (!page->cap_user_rdpmc && !is_sentinel)
			goto unmap;
	}
	group->sentinel_sequence = group->pages[group->nr]->lock;
	return;

unmap:
	upmc_perf_unmap(group);
}

void upmc_perf_unmap(struct perf_group *group)
{
	while (group->nr_pages)
		munmap(group->pages[--group->nr_pages], getpagesize());
}

/*
 * Perf changes a page's sequence number, @lock, whenever it writes to the page. Here and below, the
 * barriers keep all other loads between the two loads of that number.
 */
static bool read_event(const struct perf_event_mmap_page *page,
		       const struct upmc_counter_range *readable, uint64_t *value)
{
	uint32_t sequence = page->lock, counter;
	unsigned int unused_bits;
	uint64_t count;

	upmc_barrier();
	/* An event that is off the PMU has the index 0, which makes this too large for any range. */
	counter = page->index - 1;
	if (!upmc_arch_may_read_perf_counter(counter, readable))
		return false;
	upmc_arch_read(upmc_arch_reader(counter), &count);
	/* A counter runs from a negative start up to its overflow, which refreshes the offset. */
	unused_bits = 64 - page->pmc_width;
	*value = page->offset + ((int64_t)(count << unused_bits) >> unused_bits);
	upmc_barrier();
	return page->lock == sequence;
}

bool upmc_perf_user_read(const struct perf_group *group, uint64_t *values)
{
	const struct perf_event_mmap_page *leader = group->pages[0];
	uint32_t sequence = leader->lock;

	upmc_barrier();
	if ((unsigned long)(leader->time_enabled - leader->time_running) != group->missed_ns)
		return false;
	for (unsigned int i = 0; i < group->nr; i++)
		if (!read_event(group->pages[i], &group->readable, &values[i]))
			return false;
	upmc_barrier();
	/* Perf writes to the sentinel's page when that starts to run. */
	return leader->lock == sequence &&
	       group->pages[group->nr]->lock == group->sentinel_sequence;
}
