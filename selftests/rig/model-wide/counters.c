// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Checks the emulated CPUs with eight general and four fixed counters against perf's driver. */
#include <kselftest_harness.h>

#include "rig/model/events.h"

#define PSEUDO_INSTRUCTIONS 0x0100
#define PSEUDO_REF_CYCLES 0x0300
#define PSEUDO_SLOTS 0x0400

TEST(perf_knows_the_cpu)
{
	FILE *file = fopen("/sys/bus/event_source/devices/cpu/caps/pmu_name", "r");
	char name[32];

	ASSERT_NE(NULL, file);
	ASSERT_EQ(1, fscanf(file, "%31s", name));
	/* Each boot has the first word of perf's name for its CPU. */
	EXPECT_STREQ(getenv("UPMC_TEST_BOOT"), strtok(name, "_"));
}

TEST(eight_general_counters_count_at_once)
{
	struct perf_event_attr attr = user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	int fds[8];

	attr.pinned = 1;
	for (int i = 0; i < 8; i++)
		fds[i] = open_event(attr);
	for (int i = 0; i < 8; i++) {
		EXPECT_EQ(i, counter_of(fds[i]));
		EXPECT_EQ(TURNS, count_turns(fds[i]));
	}
	EXPECT_EQ(-1, counter_of(open_event(attr)));
}

/* The NMI watchdog has fixed counter 1. */
TEST(the_pseudo_encodings_get_their_fixed_counters)
{
	int instructions = open_event(raw_event(PSEUDO_INSTRUCTIONS));
	int ref_cycles = open_event(raw_event(PSEUDO_REF_CYCLES));

	EXPECT_EQ(FIXED_COUNTER(0), counter_of(instructions));
	EXPECT_EQ(2 * TURNS, count_turns(instructions));
	EXPECT_EQ(FIXED_COUNTER(2), counter_of(ref_cycles));
	EXPECT_EQ(2 * TURNS, count_turns(ref_cycles));
	EXPECT_EQ(FIXED_COUNTER(3), counter_of(open_event(raw_event(PSEUDO_SLOTS))));
}

TEST_HARNESS_MAIN
