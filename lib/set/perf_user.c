// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's user read: the counted thread reads the registers, guided by one mapped page each. */
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "set/perf.h"

#define HAS_USER_READ \
	(UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_ARM64 || UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_X86)

/* Top-down metrics share one register of fractions, which only the kernel turns into counts. */
#define INTEL_METRICS_INDEX (1U << 29)
#define ARM64_CONFIG1_RDPMC (1U << 1)
#define ARM64_PMUSERENR_READS 0xcU /* CR and ER */

void upmc_perf_ask_user_read(struct perf_event_attr *attr)
{
	if (UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_ARM64)
		attr->config1 |= ARM64_CONFIG1_RDPMC;
}

/* Clearing kernel.perf_user_access takes the access away at once, but changes no page. */
static bool access_is_granted(void)
{
#ifdef __aarch64__
	uint64_t enabled;

	__asm__ __volatile__("mrs %0, pmuserenr_el0" : "=r"(enabled));
	return (enabled & ARM64_PMUSERENR_READS) == ARM64_PMUSERENR_READS;
#else
	return true;
#endif
}

/* Failure is no error: read(2) gives the same totals. */
void upmc_perf_map(struct perf_source *perf)
{
	while (HAS_USER_READ && perf->nr_pages < perf->nr) {
		struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED,
							 perf->fds[perf->nr_pages], 0);

		if (page != MAP_FAILED)
			perf->pages[perf->nr_pages++] = page;
		/* This first look also takes the page fault, which no read may. */
		if (page == MAP_FAILED || !page->cap_user_rdpmc) {
			upmc_perf_unmap(perf);
			return;
		}
	}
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
	if (!index || index & INTEL_METRICS_INDEX || !access_is_granted())
		return false;
	upmc_arch_read(upmc_arch_reader(index - 1), &count);
	/* A counter runs from a negative start up to its overflow, which refreshes the offset. */
	unused_bits = 64 - page->pmc_width;
	*value = page->offset + ((int64_t)(count << unused_bits) >> unused_bits);
	upmc_barrier();
	return page->lock == sequence;
}

/* Returns false if the group is not on the PMU, missed some time, or was disturbed meanwhile. */
bool upmc_perf_user_read(const struct perf_source *perf, uint64_t *values)
{
	const struct perf_event_mmap_page *leader = perf->pages[0];
	uint32_t sequence = leader->lock;

	upmc_barrier();
	if ((unsigned long)(leader->time_enabled - leader->time_running) != perf->missed_ns)
		return false;
	for (unsigned int i = 0; i < perf->nr; i++)
		if (!read_event(perf->pages[i], &values[i]))
			return false;
	upmc_barrier();
	return leader->lock == sequence;
}
