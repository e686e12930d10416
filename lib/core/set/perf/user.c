// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's user read: the counted thread reads the registers, guided by one mapped page each. */
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "set/perf/perf.h"

/* Top-down metrics share one register of fractions, which only the kernel turns into counts. */
#define INTEL_METRICS_INDEX (1U << 29)

/* Failure is no error: read(2) gives the same totals. */
void upmc_perf_map(struct perf_source *perf)
{
	if (!UPMC_ARCH_PERF_USER_READ || upmc_under_valgrind())
		return;
	while (perf->nr_pages < perf->nr_fds) {
		struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED,
							 perf->fds[perf->nr_pages], 0);

		if (page != MAP_FAILED)
			perf->pages[perf->nr_pages++] = page;
		/* This first look also takes the page fault, which no read may. */
		if (page == MAP_FAILED || (!page->cap_user_rdpmc && perf->nr_pages <= perf->nr)) {
			upmc_perf_unmap(perf);
			return;
		}
	}
	perf->sentinel_sequence = perf->pages[perf->nr]->lock;
}

void upmc_perf_unmap(struct perf_source *perf)
{
	while (perf->nr_pages)
		munmap(perf->pages[--perf->nr_pages], getpagesize());
}

static bool read_event(const struct perf_event_mmap_page *page, uint64_t *value)
{
	uint32_t sequence = page->lock, index;
	unsigned int unused_bits;
	uint64_t count;

	upmc_barrier();
	index = page->index;
	if (!index || index & INTEL_METRICS_INDEX || !upmc_arch_may_read_perf_counter())
		return false;
	upmc_arch_read(upmc_arch_reader(index - 1), &count);
	/* A counter runs from a negative start up to its overflow, which refreshes the offset. */
	unused_bits = 64 - page->pmc_width;
	*value = page->offset + ((int64_t)(count << unused_bits) >> unused_bits);
	upmc_barrier();
	return page->lock == sequence;
}

/* Returns false if the group is off the PMU, has missed more than @missed_ns, or was disturbed. */
bool upmc_perf_user_read(const struct perf_source *perf, unsigned long missed_ns, uint64_t *values)
{
	const struct perf_event_mmap_page *leader = perf->pages[0];
	uint32_t sequence = leader->lock;

	upmc_barrier();
	if ((unsigned long)(leader->time_enabled - leader->time_running) != missed_ns)
		return false;
	for (unsigned int i = 0; i < perf->nr; i++)
		if (!read_event(perf->pages[i], &values[i]))
			return false;
	upmc_barrier();
	/* Perf writes to the sentinel's page when that starts to run. */
	return leader->lock == sequence && perf->pages[perf->nr]->lock == perf->sentinel_sequence;
}
