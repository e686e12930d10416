// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* MON_perf and Yeppp! report counters that perf has taken, and work again afterwards. */
#include <MON/MON_perf.h>
#include <kselftest_harness.h>
#include <yepLibrary.h>

#include "neighbour.h"
#include "workload.h"

#define NR_THIEVES 16

static const MON_Perf_Config config = { .event_1 = MON_PERF_EVENT_INSTRUCTIONS };

static void cause_loss(void)
{
	int thieves[NR_THIEVES];

	for (int i = 0; i < NR_THIEVES; i++)
		thieves[i] = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	for (int i = 0; i < NR_THIEVES; i++)
		close(thieves[i]);
}

static void count_call(void *calls)
{
	++*(int *)calls;
}

TEST(mon_perf_stop_reports_it)
{
	MON_Perf_Control control;
	MON_Perf_Stats stats;

	ASSERT_OK(MON_perf_init(&control));
	ASSERT_OK(MON_perf_start(&control, &config));
	cause_loss();
	EXPECT_EQ(MON_PERF_ERR_LOST, MON_perf_stop(&control, &stats));
	EXPECT_EQ(MON_PERF_ERR_LOST, stats.status);
	EXPECT_EQ(0, stats.count_1);

	ASSERT_OK(MON_perf_start(&control, &config));
	spin(1000);
	ASSERT_OK(MON_perf_stop(&control, &stats));
	EXPECT_LE(1000 * SPIN_LENGTH, stats.count_1);
}

TEST(mon_perf_poll_reports_it_and_still_calls_back)
{
	MON_Perf_Control control;
	MON_Perf_Stats stats;
	int calls = 0;

	ASSERT_OK(MON_perf_init(&control));
	ASSERT_OK(MON_perf_collect(&control, &config, 500000, &stats, count_call, &calls));
	cause_loss();
	usleep(600000);
	EXPECT_EQ(MON_PERF_ERR_LOST, MON_perf_poll(&control));
	EXPECT_EQ(MON_PERF_ERR_LOST, stats.status);
	EXPECT_EQ(1, calls);
}

TEST(yeppp_refuses_every_pair_around_it)
{
	Yep64u outer, inner, later, cycles = 7;

	ASSERT_OK(yepLibrary_GetCpuCyclesAcquire(&outer));
	ASSERT_OK(yepLibrary_GetCpuCyclesAcquire(&inner));
	cause_loss();
	EXPECT_EQ(YepStatusSystemError, yepLibrary_GetCpuCyclesRelease(&inner, &cycles));

	ASSERT_OK(yepLibrary_GetCpuCyclesAcquire(&later));
	spin(1000);
	EXPECT_EQ(YepStatusInvalidState, yepLibrary_GetCpuCyclesRelease(&outer, &cycles));
	EXPECT_EQ(7, cycles);
	ASSERT_OK(yepLibrary_GetCpuCyclesRelease(&later, &cycles));
	EXPECT_LE(1000 * SPIN_LENGTH, cycles);
}

TEST_HARNESS_MAIN
