/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The peers, each used in the cheapest correct way: a bare register, and a mapped perf group. */
#ifndef UPMC_BENCH_PEER_H
#define UPMC_BENCH_PEER_H

#include <err.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "neighbour.h"
#include "ruler.h"

#define MAX_PEER_EVENTS 4

/* The same four events for everyone. PAPI wants distinct names, and the guests have few events. */
#define UPMC_FOUR "cycles,instructions,cycles,instructions"
#define PAPI_FOUR \
	"perf::CYCLES,perf::INSTRUCTIONS,perf::CPU-CYCLES,perf::PERF_COUNT_HW_INSTRUCTIONS"

#if defined(__aarch64__)
#define ASK_FOR_USER_READ 2 /* in config1 */

#define COUNTER_CASE(n)                                                   \
	case n:                                                           \
		asm volatile("mrs %0, pmevcntr" #n "_el0" : "=r"(value)); \
		break;

/* The guests have six event counters. A constant @index leaves one instruction. */
UPMC_ALWAYS_INLINE uint64_t read_register(uint32_t index)
{
	uint64_t value;

	switch (index) {
		COUNTER_CASE(0)
		COUNTER_CASE(1)
		COUNTER_CASE(2)
		COUNTER_CASE(3)
		COUNTER_CASE(4)
		COUNTER_CASE(5)
	default:
		asm volatile("mrs %0, pmccntr_el0" : "=r"(value));
	}
	return value;
}
#elif defined(__riscv)
#define ASK_FOR_USER_READ 0

#define COUNTER_CASE(n)                                               \
	case n:                                                       \
		asm volatile("csrr %0, hpmcounter" #n : "=r"(value)); \
		break;

/* The guest has six programmable counters. A constant @index leaves one instruction. */
UPMC_ALWAYS_INLINE uint64_t read_register(uint32_t index)
{
	uint64_t value;

	switch (index) {
		COUNTER_CASE(3)
		COUNTER_CASE(4)
		COUNTER_CASE(5)
		COUNTER_CASE(6)
		COUNTER_CASE(7)
	default:
		asm volatile("csrr %0, hpmcounter8" : "=r"(value));
	}
	return value;
}
#else
#define ASK_FOR_USER_READ 0

UPMC_ALWAYS_INLINE uint64_t read_register(uint32_t index)
{
	uint64_t low, high;

	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	return high << 32 | low;
}
#endif

struct group {
	unsigned int nr;
	int fds[MAX_PEER_EVENTS];
	struct perf_event_mmap_page *pages[MAX_PEER_EVENTS];
};

/* Opens the first @nr of the four events, running and mapped. */
static inline void group_open(struct group *group, unsigned int nr)
{
	group->nr = nr;
	for (unsigned int i = 0; i < nr; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.config = i % 2 ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES,
			.config1 = ASK_FOR_USER_READ,
			.read_format = nr > 1 ? PERF_FORMAT_GROUP : 0,
			.exclude_kernel = 1,
			.exclude_hv = 1,
		};

		group->fds[i] = open_perf_event(&attr, 0, -1, i ? group->fds[0] : -1);
		if (group->fds[i] < 0)
			errx(1, "perf_event_open: %s", strerror(-group->fds[i]));
		group->pages[i] = mmap(NULL, 1, PROT_READ, MAP_SHARED, group->fds[i], 0);
		if (group->pages[i] == MAP_FAILED)
			err(1, "mmap");
	}
}

static inline void group_close(struct group *group)
{
	for (unsigned int i = group->nr; i--;) {
		munmap(group->pages[i], 1);
		close(group->fds[i]);
	}
}

/* The instructions that stopping and starting the group take. */
static inline double group_pause_cost(const struct group *group)
{
	bool failed = false;
	double cost;

	cost = COST(10, failed |= ioctl(group->fds[0], PERF_EVENT_IOC_DISABLE, 0),
		    failed |= ioctl(group->fds[0], PERF_EVENT_IOC_ENABLE, 0));
	if (failed)
		err(1, "ioctl");
	return cost;
}

/* The protocol of <linux/perf_event.h>, for the count alone. */
UPMC_ALWAYS_INLINE uint64_t read_mapped(const struct perf_event_mmap_page *page)
{
	uint32_t lock, index, unused_bits;
	uint64_t count;

	do {
		lock = page->lock;
		upmc_barrier();
		index = page->index;
		if (__builtin_expect(!index, 0))
			errx(1, "perf does not allow user reads");
		unused_bits = 64 - page->pmc_width;
		count = page->offset +
			((int64_t)(read_register(index - 1) << unused_bits) >> unused_bits);
		upmc_barrier();
	} while (__builtin_expect(page->lock != lock, 0));
	return count;
}

UPMC_ALWAYS_INLINE void read_group(const struct group *group, uint64_t *values, unsigned int nr)
{
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = read_mapped(group->pages[i]);
}

#endif /* UPMC_BENCH_PEER_H */
