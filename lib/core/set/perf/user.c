// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The pages that guide perf's user read. */
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "events/pmu.h"
#include "set/perf/user.h"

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
		return (struct upmc_counter_range){ UPMC_MAX_COUNTERS, UPMC_MAX_COUNTERS };
	return upmc_arch_readable_anywhere();
}

static bool map_pages(struct perf_group *group)
{
	while (group->nr_pages <= group->nr) {
		struct perf_event_mmap_page *page;

		page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, group->fds[group->nr_pages],
			    0);
		if (page == MAP_FAILED)
			return false;
		group->pages[group->nr_pages++] = page;
	}
	return true;
}

/* This first look at the pages also brings on their page faults, which no read may have. */
static bool pages_allow_reads(struct perf_group *group)
{
	/* Once the event has run, the width remains as a sign that it could be read. */
	if (UPMC_ARCH_PERF_FILLS_PAGE_LATE)
		upmc_perf_trial_run(group);
	for (unsigned int i = 0; i < group->nr; i++) {
		const struct perf_event_mmap_page *page = group->pages[i];

		if (UPMC_ARCH_PERF_FILLS_PAGE_LATE && page->pmc_width)
			continue;
		if (!page->cap_user_rdpmc)
			return false;
	}
	return true;
}

/* Failure is no error: read(2) gives the same totals. */
void upmc_perf_map(struct perf_group *group, const struct perf_place *place)
{
	if (!upmc_arch_allows_perf_reads() || upmc_under_valgrind())
		return;
	group->readable = readable_counters(place);
	if (!group->readable.general)
		return;

	if (!map_pages(group) || !pages_allow_reads(group)) {
		upmc_perf_unmap(group);
		return;
	}
	group->leader = group->pages[0];
	group->watched = group->pages[group->nr];
	group->sentinel_sequence = group->watched->lock;
}

void upmc_perf_unmap(struct perf_group *group)
{
	while (group->nr_pages)
		munmap(group->pages[--group->nr_pages], getpagesize());
}

/* A user read has no test for a loss. Instead, it no longer finds the sentinel's page unchanged. */
void upmc_perf_set_loss(struct perf_group *group, enum perf_loss loss)
{
	/* Perf leaves every sequence number even. */
	static const struct perf_event_mmap_page lost = { .lock = 1 };
	const struct perf_event_mmap_page *watched = &lost;

	group->loss = loss;
	if (!group->nr_pages)
		return;
	if (!loss)
		watched = group->pages[group->nr];
	__atomic_store_n(&group->watched, watched, __ATOMIC_RELAXED);
}

bool upmc_perf_is_usual(const struct perf_group *group, unsigned int n)
{
	if (group->readable.general < UPMC_MAX_COUNTERS)
		return false;
	for (unsigned int i = 0; i < n; i++)
		if (group->pages[i]->pmc_width != UPMC_ARCH_PERF_USUAL_WIDTH)
			return false;
	return true;
}
