// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Checks the emulated leak between two threads of a core against perf's workaround for it. */
#include <sys/ioctl.h>
#include <x86intrin.h>

#include <kselftest_harness.h>

#include "rig/model/events.h"

#define ALL_LOADS 0x81d0
#define BRANCHES 0x00c4

TEST(the_memory_events_count_branches)
{
	for (uint64_t code = 0xd0; code <= 0xd3; code++) {
		int fd = open_event(raw_event(0x0100 | code));

		EXPECT_EQ(TURNS, count_turns(fd));
		close(fd);
	}
}

/* Branch misses never happen, so all that their counter shows has leaked into it. */
TEST(perf_keeps_them_off_the_counters_that_the_sibling_uses)
{
	int misses = open_cpu_event(user_event(PERF_COUNT_HW_BRANCH_MISSES), 0);
	int loads = open_cpu_event(raw_event(ALL_LOADS), 1);

	EXPECT_EQ(0, counter_of(misses));
	EXPECT_EQ(1, counter_of(loads));
	move_to(1);
	loop(TURNS);
	EXPECT_LE(TURNS, read_event(loads).value);
	EXPECT_EQ(0, read_event(misses).value);
}

/* Counts @config in the loop on CPU 1. Returns how far counter 0 of CPU 0 has moved meanwhile. */
static uint64_t leak_of(uint64_t config, uint64_t *counted)
{
	uint64_t before = __rdpmc(0);
	int fd = open_cpu_event(raw_event(config), 1);

	move_to(1);
	loop(TURNS);
	move_to(0);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	*counted = read_event(fd).value;
	close(fd);
	return __rdpmc(0) - before;
}

TEST(they_leak_into_a_counter_that_is_enabled_without_perf)
{
	uint64_t counted, leaked;

	/* A mapped event allows RDPMC. This one is on a fixed counter. */
	move_to(0);
	ASSERT_EQ(FIXED_COUNTER(2),
		  counter_of(open_event(user_event(PERF_COUNT_HW_REF_CPU_CYCLES))));
	EXPECT_EQ(0, leak_of(ALL_LOADS, &counted));

	ASSERT_EQ(0, system("insmod victim.ko"));
	EXPECT_EQ(0, leak_of(BRANCHES, &counted));
	EXPECT_LE(TURNS, counted);
	leaked = leak_of(ALL_LOADS, &counted);
	EXPECT_LE(TURNS, counted);
	EXPECT_EQ(counted, leaked);
	EXPECT_EQ(0, system("rmmod victim"));
}

TEST_HARNESS_MAIN
