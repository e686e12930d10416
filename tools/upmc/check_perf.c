// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The second opinion of "upmc check": plain perf events, used as their manual page shows. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <upmc/events.h>

#include "check.h"

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

static int read_events(struct counter *counter, uint64_t counts[NR_COUNTS])
{
	for (int i = 0; i < NR_COUNTS; i++) {
		struct reading reading;

		if (read(counter->fds[i], &reading, sizeof(reading)) != sizeof(reading) ||
		    reading.running_ns != reading.enabled_ns)
			return -EBUSY;
		counts[i] = reading.count;
	}
	return 0;
}

static void close_events(struct counter *counter)
{
	for (int i = 0; i < NR_COUNTS; i++) {
		if (counter->fds[i] >= 0)
			close(counter->fds[i]);
		counter->fds[i] = -1;
	}
}

/* @pmu_type picks one of several core types, or is 0. */
static int open_events(struct counter *counter, uint64_t pmu_type)
{
	static const uint64_t configs[] = {
		[CYCLES] = PERF_COUNT_HW_CPU_CYCLES,
		[INSTRUCTIONS] = PERF_COUNT_HW_INSTRUCTIONS,
	};
	uint64_t counts[NR_COUNTS];
	int err = 0;

	for (int i = 0; !err && i < NR_COUNTS; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = PERF_TYPE_HARDWARE,
			.config = configs[i] | pmu_type << PERF_PMU_TYPE_SHIFT,
			/* Bit 1 asks arm64's driver for user access. */
			.config1 = UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_ARM64 ? 2 : 0,
			.read_format =
				PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
			.pinned = 1,
			.exclude_kernel = 1,
			.exclude_hv = 1,
		};

		counter->fds[i] =
			(int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
		err = counter->fds[i] < 0 ? -errno : 0;
	}
	if (!err)
		err = read_events(counter, counts);
	if (err)
		close_events(counter);
	return err;
}

int counter_open_perf(struct counter *counter)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	struct perf_event_mmap_page *page;
	int err;

	*counter = (struct counter){ .read = read_events, .fds = { -1, -1 } };
	err = open_events(counter, 0);
	for (unsigned int i = 0; err == -EBUSY && !upmc_core_pmu(i, &pmu); i++)
		err = open_events(counter, pmu.type) ? err : 0;
	if (err)
		return err;

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, counter->fds[CYCLES], 0);
	if (page == MAP_FAILED)
		return 0;
	if (UPMC_ARCH_PROTOCOL != UPMC_PROTOCOL_NONE && UPMC_ARCH_PROTOCOL != UPMC_PROTOCOL_ARMV7 &&
	    page->cap_user_rdpmc && page->index)
		counter->page = page;
	else
		munmap(page, getpagesize());
	return 0;
}

void counter_close_perf(struct counter *counter)
{
	if (counter->page)
		munmap(counter->page, getpagesize());
	close_events(counter);
}

void read_perf_page(struct counter *counter, unsigned int n)
{
	const struct perf_event_mmap_page *page = counter->page;

	while (n--) {
		uint32_t sequence;

		do {
			unsigned int shift;
			uint64_t raw = 0;
			uint32_t index;

			sequence = page->lock;
			upmc_barrier();
			index = page->index;
			shift = 64 - page->pmc_width;
			if (index)
				upmc_arch_read(upmc_arch_reader(index - 1), &raw);
			counter->value = page->offset + ((int64_t)(raw << shift) >> shift);
			upmc_barrier();
		} while (page->lock != sequence);
	}
}

void read_perf_syscall(struct counter *counter, unsigned int n)
{
	struct reading reading;

	while (n-- && read(counter->fds[CYCLES], &reading, sizeof(reading)) > 0)
		counter->value = reading.count;
}
