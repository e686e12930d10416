// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A timer whose frequency register is wrong, and cores with events or counters of their own. */
#include <sys/mman.h>

#include <kselftest_harness.h>

#include <upmc/module.h>
#include <upmc/ticks.h>

#include "base/clock.h"
#include "machine.h"
#include "neighbour.h"
#include "workload.h"

TEST(ticks_keep_time_with_the_clock)
{
	uint64_t ns = upmc_clock_ns(CLOCK_MONOTONIC), ticks = upmc_ticks_now();
	double seconds;

	usleep(500000);
	seconds = (double)(upmc_ticks_now() - ticks) / (double)upmc_ticks_hz();
	ns = upmc_clock_ns(CLOCK_MONOTONIC) - ns;
	EXPECT_TRUE(seconds > 0.98e-9 * (double)ns && seconds < 1.02e-9 * (double)ns)
	TH_LOG("%f s in %llu ns", seconds, (unsigned long long)ns);
}

#ifdef __arm__
TEST(a_cortex_a15_has_branches_and_lacks_the_retired_ones)
{
	static const char *const absent[] = { "r06", "r07", "r0c", "r0d", "r0e", "r0f" };
	struct upmc_opts opts = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	uint64_t count;

	/* The emulator counts every instruction for the core's event 0x76. */
	ASSERT_OK(upmc_open(&set, "branches,branch-misses", &opts));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
	upmc_close(set);
	for (; opts.backend <= UPMC_BACKEND_PERF; opts.backend++)
		for (size_t i = 0; i < ARRAY_SIZE(absent); i++)
			EXPECT_ERROR(upmc_open(&set, absent[i], &opts), EOPNOTSUPP, "cannot count");
}

/* Reading PMXEVCNTR while PMSELR is 31 may be undefined, and perf's interrupt selects 31. */
TEST(an_interrupted_reader_never_finds_the_cycle_counter_selected)
{
	struct neighbour_count count;
	struct upmc_set *set;
	uint32_t selected = 0;
	int fd;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_LE(0, fd = neighbour_open(NEIGHBOUR_CYCLES | NEIGHBOUR_SAMPLING, 0, -1));
	for (int i = 0; i < 1000 && selected != 31; i++) {
		asm volatile("mcr p15, 0, %0, c9, c12, 5" : : "r"(set->reader[0]));
		spin(100);
		asm volatile("mrc p15, 0, %0, c9, c12, 5" : "=r"(selected));
	}
	EXPECT_NE(31, selected);
	ASSERT_EQ(0, neighbour_read(fd, &count));
	EXPECT_GT(count.value, 1000000);
}
#else
/* Perf's driver is the oracle: the index in an event's page is 32 for PMCCNTR. */
TEST(pmccntr_is_left_alone_where_perf_avoids_it)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	struct perf_event_mmap_page *page;
	struct upmc_set *set;
	uint64_t count;
	int fd;

	if (access(SYSCTL_USER_ACCESS, F_OK))
		SKIP(return, "this kernel has no user reads");
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	ASSERT_LE(0, fd = neighbour_open(NEIGHBOUR_CYCLES | NEIGHBOUR_USER_READ, 0, -1));
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	ASSERT_OK(upmc_module_info(&info));
	EXPECT_EQ(page->index == 32, info.counters >> 31);
	if (!strcmp(getenv("UPMC_TEST_KERNEL") ?: "", "latest"))
		EXPECT_NE(32, page->index);

	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	ASSERT_OK(measure_spin(set, 1000, &count, 1));
	EXPECT_GT(count, 1000 * SPIN_LENGTH / 4);
	write_setting(SYSCTL_USER_ACCESS, 0);
}
#endif

TEST_HARNESS_MAIN
