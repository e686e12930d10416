// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Checks the emulated auto counter reload and RDPMC user disable against perf's driver. */
#include <sys/ioctl.h>
#include <x86intrin.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "rig/model/events.h"
#include "stale.h"

#define RDPMC_KNOB "/sys/bus/event_source/devices/cpu/rdpmc"
#define RDPMC_ALWAYS 2

#define BRANCH_PERIOD 100000
#define TOP (NR_GENERAL - 1)

FIXTURE(panther)
{
	long knob;
};

static FIXTURE_SETUP(panther)
{
	move_to(0);
	ASSERT_EQ(0, read_setting(RDPMC_KNOB, &self->knob));
}

static FIXTURE_TEARDOWN(panther)
{
	write_setting(RDPMC_KNOB, self->knob);
	use_counters(0, NR_GENERAL);
}

/*
 * This is what the feature is for: branches are sampled only if a period of them ends before one of
 * instructions does. Returns the number of samples in ten and a half periods of branches.
 */
static uint64_t race_against(uint64_t instructions)
{
	struct perf_event_attr attr = user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	struct perf_event_mmap_page *page;
	int leader, member;
	uint64_t samples;

	attr.sample_period = BRANCH_PERIOD;
	attr.config2 = 0x2;
	attr.disabled = 1;
	leader = open_event(attr);
	attr = user_event(PERF_COUNT_HW_INSTRUCTIONS);
	attr.sample_period = instructions;
	attr.config2 = 0x3;
	member = open_perf_event(&attr, 0, -1, leader);
	page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, leader, 0);
	if (member < 0 || page == MAP_FAILED)
		abort();

	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	loop(10 * BRANCH_PERIOD + BRANCH_PERIOD / 2);
	/* A sample without fields is a bare header. */
	samples = page->data_head / sizeof(struct perf_event_header);
	munmap(page, 2 * PAGE);
	close(member);
	close(leader);
	return samples;
}

/* The loop has two instructions for each branch. */
TEST_F(panther, the_counter_that_overflows_first_reloads_the_other)
{
	ASSERT_EQ(0, run_first());
	EXPECT_EQ(10, race_against(3 * BRANCH_PERIOD));
	EXPECT_EQ(0, race_against(3 * BRANCH_PERIOD / 2));
}

static void overflow_counter_0(void)
{
	int fd = open_or_abort(pinned_branches(BRANCH_PERIOD), 0, -1);

	loop(2 * BRANCH_PERIOD);
	close(fd);
}

TEST_F(panther, a_reload_outlives_its_event)
{
	const uint64_t reloaded = (1ULL << 48) - RELOAD_PERIOD;

	ASSERT_EQ(0, write_setting(RDPMC_KNOB, RDPMC_ALWAYS));
	leave_stale_reload(0, TOP);
	EXPECT_NE(reloaded, __rdpmc(TOP));
	overflow_counter_0();
	EXPECT_EQ(reloaded, __rdpmc(TOP));
	for (int i = 0; i < TOP; i++)
		EXPECT_NE(reloaded, __rdpmc(i));
}

TEST_F(panther, user_mode_reads_zero_from_the_events_of_a_cpu)
{
	int hidden = open_cpu_event(user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS), 0);
	int own = open_event(user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS));
	long watchdog;

	ASSERT_EQ(1, counter_of(own));
	loop(TURNS);
	EXPECT_NE(0, __rdpmc(1));
	EXPECT_EQ(0, __rdpmc(0));
	EXPECT_LE(TURNS, read_event(hidden).value);
	close(hidden);
	close(own);

	ASSERT_EQ(0, read_setting(SYSCTL_WATCHDOG, &watchdog));
	ASSERT_EQ(1, watchdog);
	EXPECT_EQ(0, __rdpmc(FIXED_COUNTER(1)));
}

/* Perf decides when it creates an event, and so the watchdog's stays hidden. */
TEST_F(panther, the_knob_shows_only_the_events_that_are_opened_later)
{
	int fd;

	ASSERT_EQ(0, write_setting(RDPMC_KNOB, RDPMC_ALWAYS));
	fd = open_cpu_event(user_event(PERF_COUNT_HW_INSTRUCTIONS), 0);
	EXPECT_NE(0, __rdpmc(FIXED_COUNTER(0)));
	EXPECT_EQ(0, __rdpmc(FIXED_COUNTER(1)));
	close(fd);
}

TEST_HARNESS_MAIN
