// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Open cycles on Intel: the fixed counters count for every process, or it gets a signal. */
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "fixed.h"

#define CHANGES 400
#define NR_SLOTS 6

static long knob(void)
{
	long value = -1;

	read_setting(rdpmc_knob(), &value);
	return value;
}

static bool is_on(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	return !upmc_module_info(&info) && info.flags & UPMC_INFO_OPEN_CYCLES;
}

/* A worker ends the mode. */
static bool ends_soon(void)
{
	for (int i = 0; i < 200 && is_on(); i++)
		usleep(10000);
	return !is_on();
}

/* Whether perf has a code for cycles that only the fixed counter counts. */
static bool perf_can_claim_cycles(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_RAW,
					.config = 0x200 };
	int fd = open_perf_event(&attr, 0, -1, -1);
	struct perf_event_mmap_page *page;
	bool fixed;

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	fixed = page != MAP_FAILED && page->index > 1 << 30;
	munmap(page, getpagesize());
	close(fd);
	return fixed;
}

TEST_F(fixed, any_process_counts_a_known_loop_on_each_cpu)
{
	EXPECT_TRUE(is_on());
	EXPECT_OPEN();
}

/* Cycles, instructions, branches or reference cycles; for the thread or its CPU, of any kind. */
static int open_random_event(unsigned int *seed)
{
	static const uint64_t configs[] = { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
					    PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
					    PERF_COUNT_HW_REF_CPU_CYCLES };
	struct perf_event_attr attr = { .size = sizeof(attr) };

	attr.config = configs[rand_r(seed) % 4];
	attr.pinned = rand_r(seed) % 2;
	if (rand_r(seed) % 2)
		attr.sample_period = 1000000;
	if (rand_r(seed) % 2)
		return open_perf_event(&attr, 0, -1, -1);
	return open_perf_event(&attr, -1, sched_getcpu(), -1);
}

TEST_F_TIMEOUT(fixed, they_run_on_while_sets_and_perf_events_come_and_go, 100)
{
	int fds[NR_SLOTS] = { -1, -1, -1, -1, -1, -1 };
	struct upmc_set *set = NULL;
	unsigned int seed = 1, opened = 0;
	struct moment last = {};

	for (int i = 0; i < CHANGES; i++) {
		int slot = rand_r(&seed) % NR_SLOTS;

		if (i % (CHANGES / 2) == 0) {
			ASSERT_EQ(0, pin_thread(0, i ? 1 : 0));
			went_on(&last);
		}
		close(fds[slot]);
		fds[slot] = open_random_event(&seed);
		ASSERT_LE(0, fds[slot]);
		if (i % 4 == 0) {
			upmc_close(set);
			opened += !upmc_open(&set, "instructions", MODULE_OPTS());
		}
		sched_yield();
		ASSERT_TRUE(went_on(&last)) TH_LOG("after change %d", i);
		if (i % 8 == 0)
			ASSERT_TRUE(counts_the_loop(i / 8 % NR_FIXED)) TH_LOG("after change %d", i);
	}
	EXPECT_LT(CHANGES / 16, opened);
	upmc_close(set);
	EXPECT_OPEN();
}

TEST_F(fixed, sets_and_perf_keep_the_general_counters)
{
	struct neighbour_count count;
	struct upmc_set *set;
	int fd;

	ASSERT_OK(upmc_open(&set, "instructions,cycles,branches", MODULE_OPTS()));
	fd = neighbour_open(0, -1, 0);
	EXPECT_EXACT(set);
	ASSERT_EQ(0, neighbour_read(fd, &count));
	EXPECT_LE(100 * SPIN_LENGTH, count.value);
	EXPECT_EQ(count.enabled_ns, count.running_ns);
	EXPECT_TRUE(counts_the_loop(0));
}

TEST_F(fixed, through_idle)
{
	struct moment last = {};

	went_on(&last);
	usleep(300000);
	EXPECT_TRUE(went_on(&last));
	EXPECT_OPEN();
}

TEST_F(fixed, through_hotplug)
{
	NEED_HOTPLUG();
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, set_cpu_online(1, false));
		ASSERT_EQ(0, set_cpu_online(1, true));
		EXPECT_OPEN();
	}
}

TEST_F(fixed, a_cpu_that_comes_online_follows_the_mode)
{
	NEED_HOTPLUG();
	ASSERT_EQ(0, set_cpu_online(1, false));
	ASSERT_OK(upmc_open_cycles(false));
	ASSERT_EQ(0, try_unload_module());
	ASSERT_EQ(0, try_load_module());
	EXPECT_EQ(0, upmc_open_cycles(true));
	ASSERT_EQ(0, set_cpu_online(1, true));
	EXPECT_OPEN();
}

static bool ref_cycles_run(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_REF_CPU_CYCLES,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	struct neighbour_count count = {};
	int fd = open_perf_event(&attr, -1, 0, -1);

	spin(10);
	neighbour_read(fd, &count);
	close(fd);
	return count.value;
}

TEST_F(fixed, switching_off_puts_the_machine_back)
{
	for (long before = 0; before <= 1; before++) {
		ASSERT_OK(upmc_open_cycles(false));
		ASSERT_EQ(0, write_setting(rdpmc_knob(), before));
		ASSERT_OK(upmc_open_cycles(true));
		ASSERT_OK(upmc_open_cycles(true));
		EXPECT_OPEN();
		ASSERT_OK(upmc_open_cycles(false));
		EXPECT_EQ(before, knob());
		EXPECT_CLOSED();
		EXPECT_TRUE(ref_cycles_run());
	}
}

TEST_F(fixed, unloading_puts_the_machine_back)
{
	ASSERT_EQ(0, try_unload_module());
	EXPECT_EQ(self->knob, knob());
	EXPECT_CLOSED();
	EXPECT_TRUE(ref_cycles_run());
	ASSERT_EQ(0, try_load_module());
}

TEST_F(fixed, a_knob_that_was_turned_meanwhile_stays)
{
	ASSERT_EQ(0, write_setting(rdpmc_knob(), 0));
	ASSERT_OK(upmc_open_cycles(false));
	EXPECT_EQ(0, knob());
}

TEST_F(fixed, nobody_can_write_the_pmu)
{
	EXPECT_ERROR(upmc_open_cycles_mode(UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE),
		     EOPNOTSUPP, "only Arm");
	EXPECT_OPEN();
}

/* The watchdog starts its counter a few seconds short of an overflow, and other events hours. */
static bool watchdog_has_the_counter(void)
{
	return (1ULL << 48) - read_fixed(1) < 1ULL << 42;
}

TEST_F(fixed, the_watchdog_makes_way_or_is_named)
{
	ASSERT_OK(upmc_open_cycles(false));
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	if (perf_can_claim_cycles()) {
		ASSERT_OK(upmc_open_cycles(true));
		EXPECT_FALSE(watchdog_has_the_counter());
		EXPECT_OPEN();
	} else {
		EXPECT_ERROR(upmc_open_cycles(true), EBUSY, "kernel.nmi_watchdog=0");
		EXPECT_EQ(self->knob, knob());
		EXPECT_CLOSED();
		EXPECT_TRUE(ref_cycles_run());
	}
}

TEST_F(fixed, a_watchdog_that_starts_later_goes_elsewhere)
{
	struct moment last = {};

	went_on(&last);
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	EXPECT_TRUE(went_on(&last));
	EXPECT_OPEN();
}

/* On a CPU that comes online, the watchdog's event is older than the module's. */
TEST_F(fixed, the_mode_ends_if_the_watchdog_comes_first)
{
	bool claimed;

	NEED_HOTPLUG();
	ASSERT_OK(upmc_open_cycles(false));
	claimed = perf_can_claim_cycles();
	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	ASSERT_EQ(0, set_cpu_online(1, false));
	ASSERT_EQ(0, set_cpu_online(1, true));
	if (claimed) {
		EXPECT_OPEN();
		ASSERT_EQ(0, pin_thread(0, 1));
		EXPECT_FALSE(watchdog_has_the_counter());
	} else {
		EXPECT_TRUE(ends_soon());
		EXPECT_CLOSED();
	}
}

TEST_F(fixed, the_mode_ends_if_an_older_pinned_event_is_enabled)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = 0x300,
		.pinned = 1,
		.disabled = 1,
	};
	int fd;

	ASSERT_OK(upmc_open_cycles(false));
	fd = open_perf_event(&attr, -1, 0, -1);
	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	EXPECT_TRUE(ends_soon());
	EXPECT_CLOSED();
	EXPECT_ERROR(upmc_open_cycles(true), EBUSY, "pinned perf event");
}

TEST_HARNESS_MAIN
