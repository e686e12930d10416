/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Raw perf events on CPU 0, and sets that take a given number of its counters. */
#ifndef UPMC_TEST_SHARES_H
#define UPMC_TEST_SHARES_H

#include <sys/mman.h>

#include "kmod/x86/pmu.h"

#define CYCLES 0x003c
#define INSTRUCTIONS 0x00c0
#define BRANCHES 0x00c4
#define REF_CYCLES 0x0300

static inline struct perf_event_attr raw_attr(uint64_t config)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = PERF_TYPE_RAW,
		.config = config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

/* A flexible event of CPU 0, as "perf stat -a" opens. */
static inline int open_raw(uint64_t config, int leader)
{
	struct perf_event_attr attr = raw_attr(config);

	return open_perf_event(&attr, -1, 0, leader);
}

static inline int open_own(uint64_t config)
{
	struct perf_event_attr attr = raw_attr(config);

	return open_perf_event(&attr, 0, -1, -1);
}

/* The percentage of the next 20 ms in which the event has a counter, or -1. */
static inline int share_of(int fd)
{
	struct neighbour_count before, after;

	if (neighbour_read(fd, &before))
		return -1;
	usleep(20000);
	if (neighbour_read(fd, &after))
		return -1;
	return (int)(100 * (after.running_ns - before.running_ns) /
		     (after.enabled_ns - before.enabled_ns));
}

static inline int share_of_raw(uint64_t config)
{
	int fd = open_raw(config, -1);
	int share = share_of(fd);

	close(fd);
	return share;
}

/* The index for RDPMC of the counter that perf gives an event of this thread, or -1. */
static inline int counter_for(uint64_t config)
{
	struct perf_event_mmap_page *page;
	int fd = open_own(config), index = -1;

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	if (page != MAP_FAILED) {
		index = (int)page->index - 1;
		munmap(page, getpagesize());
	}
	close(fd);
	return index;
}

static inline int nr_counters(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	upmc_module_info(&info);
	return __builtin_popcount(info.counters);
}

/* Instructions, and then raw events that are not generic but that any counter counts. */
static inline int open_set_of(struct upmc_set **set, int nr)
{
	char list[128] = "instructions", *end = strchr(list, '\0');

	while (--nr)
		end = stpcpy(end, ",r02c2");
	return upmc_open(set, list, MODULE_OPTS());
}

#endif /* UPMC_TEST_SHARES_H */
