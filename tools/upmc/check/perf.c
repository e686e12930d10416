// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The second opinion of "upmc check": plain perf events, used as their manual page shows. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/events.h>

#include "arch/arch.h"
#include "base/perf_event.h"
#include "base/sysfs.h"
#include "check/check.h"
#include "machine/facts.h"

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

static int read_events(struct reader *reader, uint64_t *counts)
{
	for (unsigned int i = 0; i < reader->nr; i++) {
		struct reading reading;

		if (read(reader->fds[i], &reading, sizeof(reading)) != sizeof(reading) ||
		    reading.running_ns != reading.enabled_ns)
			return -EBUSY;
		counts[i] = reading.count;
	}
	return 0;
}

static void close_events(struct reader *reader)
{
	while (reader->nr)
		close(reader->fds[--reader->nr]);
}

/* The ways to reach one of several core types. Arm's driver knows the second from Linux 6.6. */
enum route {
	FIRST_PMU,
	EXTENDED_TYPE,
	LISTED_NUMBER,
};

static bool choose_event(struct perf_event_attr *attr, enum upmc_generic generic, enum route route,
			 const struct upmc_pmu_info *pmu)
{
	char terms[64];

	attr->config = generic;
	if (route == EXTENDED_TYPE)
		attr->config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	if (route != LISTED_NUMBER)
		return true;
	if (!upmc_read_line(terms, sizeof(terms), "/sys/bus/event_source/devices/%s/events/%s",
			    pmu->name, upmc_arch_listed_names[generic]))
		return false;
	attr->type = pmu->type;
	attr->config = strtoull(terms + strcspn(terms, "0"), NULL, 16);
	return true;
}

static int open_events(struct reader *reader, unsigned int nr, enum route route,
		       const struct upmc_pmu_info *pmu)
{
	uint64_t counts[MAX_COUNTERS];
	int err = 0;

	while (!err && reader->nr < (nr ?: PAIR)) {
		bool cycles = !nr && reader->nr == CYCLES;
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = PERF_TYPE_HARDWARE,
			.config1 = UPMC_ARCH_PERF_USER_CONFIG1,
			.read_format =
				PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
			.pinned = 1,
			.exclude_kernel = !modes_are_joined(),
			.exclude_hv = !modes_are_joined(),
		};
		int fd = -ENOENT;

		if (choose_event(&attr, cycles ? UPMC_GENERIC_CYCLES : UPMC_GENERIC_INSTRUCTIONS,
				 route, pmu))
			fd = upmc_perf_event_open(&attr, 0, -1, -1);
		if (fd < 0)
			err = fd;
		else
			reader->fds[reader->nr++] = fd;
	}
	if (!err)
		err = read_events(reader, counts);
	if (err)
		close_events(reader);
	return err;
}

int open_perf_reader(struct reader *reader, unsigned int nr)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	struct perf_event_mmap_page *page;
	int err;

	*reader = (struct reader){ .read = read_events };
	err = open_events(reader, nr, FIRST_PMU, NULL);
	for (unsigned int i = 0; err == -EBUSY && !upmc_core_pmu(i, &pmu); i++)
		if (!open_events(reader, nr, EXTENDED_TYPE, &pmu) ||
		    !open_events(reader, nr, LISTED_NUMBER, &pmu))
			err = 0;
	if (err || nr)
		return err;

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, reader->fds[CYCLES], 0);
	if (page == MAP_FAILED)
		return 0;
	if (UPMC_ARCH_PERF_USER_READ && page->cap_user_rdpmc && page->index)
		reader->page = page;
	else
		munmap(page, getpagesize());
	return 0;
}

void close_perf_reader(struct reader *reader)
{
	if (reader->page)
		munmap(reader->page, getpagesize());
	close_events(reader);
}

void read_perf_page(struct reader *reader, unsigned int n)
{
	const struct perf_event_mmap_page *page = reader->page;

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
			reader->value = page->offset + ((int64_t)(raw << shift) >> shift);
			upmc_barrier();
		} while (page->lock != sequence);
	}
}

void read_perf_syscall(struct reader *reader, unsigned int n)
{
	struct reading reading;

	while (n-- && read(reader->fds[CYCLES], &reading, sizeof(reading)) > 0)
		reader->value = reading.count;
}
