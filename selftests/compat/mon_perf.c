// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <MON/MON_perf.h>
#include <kselftest_harness.h>
#include <upmc/ticks.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

/* The slack is for the library's own instructions, which a sanitizer multiplies. */
#define SLACK(slack) ((slack) * (getenv("UPMC_TEST_SANITIZED") ? 4 : 1))
#define EXPECT_NEAR(value, expected, slack)                    \
	do {                                                   \
		EXPECT_LE((expected), (value) + SLACK(slack)); \
		EXPECT_GE((expected) + SLACK(slack), (value)); \
	} while (0)
#define EXPECT_ROUNDS(value, rounds, slack) \
	EXPECT_NEAR(value, SPIN_LENGTH *(rounds), (slack) + overcount(SPIN_LENGTH * (rounds)))

#if defined(__aarch64__) || defined(__arm__)
#define RAW_INSTRUCTIONS MON_PERF_EVENT_RAW(0x08)
#elif defined(__riscv)
#define RAW_INSTRUCTIONS MON_PERF_EVENT_RAW(0x02)
#else
#define RAW_INSTRUCTIONS MON_PERF_EVENT_RAW(0xc0)
#endif

static const MON_Perf_Config four = {
	.event_1 = MON_PERF_EVENT_INSTRUCTIONS,
	.event_2 = MON_PERF_EVENT_TIME_BASE,
	.event_3 = MON_PERF_EVENT_CYCLES,
	.event_4 = RAW_INSTRUCTIONS,
	.rtc_select = 1,
};

FIXTURE(mon)
{
	struct _MON_Perf_Control control;
	MON_Perf_Stats stats;
	int calls;
};

static FIXTURE_SETUP(mon)
{
	memset(&self->control, 0xa5, sizeof(self->control));
	ASSERT_OK(MON_perf_init(&self->control));
}

static FIXTURE_TEARDOWN(mon)
{
	MON_perf_shutdown(&self->control);
}

static void count_call(void *calls)
{
	++*(int *)calls;
}

static __attribute__((noinline)) unsigned int count_spin(MON_Perf_Control *control,
							 const MON_Perf_Config *config,
							 unsigned long rounds,
							 MON_Perf_Stats *stats)
{
	unsigned int status = MON_perf_start(control, config);

	spin(rounds);
	if (status)
		return status;
	return MON_perf_stop(control, stats);
}

static uint64_t ticks_in(uint64_t usec)
{
	return upmc_ticks_hz() * usec / 1000000;
}

TEST_F(mon, start_and_stop_count_exactly)
{
	MON_Perf_Stats longer;

	ASSERT_OK(count_spin(&self->control, &four, 1000, &self->stats));
	ASSERT_OK(count_spin(&self->control, &four, 5000, &longer));
	EXPECT_ROUNDS(self->stats.count_1, 1000, 300);
	EXPECT_COUNT(longer.count_1 - self->stats.count_1, 4000 * SPIN_LENGTH);
	EXPECT_COUNT(longer.count_4, longer.count_1);
	EXPECT_LT(self->stats.count_2, longer.count_2);
	EXPECT_LT(self->stats.count_3, longer.count_3);
	EXPECT_EQ(0, memcmp(&four, &longer.config, sizeof(four)));
}

TEST_F(mon, a_second_start_clears_and_unused_slots_are_zero)
{
	const MON_Perf_Config third = { .event_3 = MON_PERF_EVENT_INSTRUCTIONS };

	ASSERT_OK(MON_perf_start(&self->control, &four));
	spin(5000);
	memset(&self->stats, 0xa5, sizeof(self->stats));
	ASSERT_OK(count_spin(&self->control, &third, 1000, &self->stats));
	EXPECT_ROUNDS(self->stats.count_3, 1000, 300);
	EXPECT_EQ(0, self->stats.count_1 | self->stats.count_2 | self->stats.count_4);
}

TEST_F(mon, collect_calls_back_once_from_a_late_poll)
{
	const uint64_t usec = stretched(10000);
	MON_Perf_Config config = four;
	uint64_t work;

	/* Lets the kernel finish cleaning up after earlier tests, and keeps other tasks away. */
	sleep(3);
	ASSERT_EQ(0, run_first());
	ASSERT_OK(MON_perf_collect(&self->control, &config, usec, &self->stats, count_call,
				   &self->calls));
	config.event_1 = MON_PERF_EVENT_NONE;
	ASSERT_OK(MON_perf_poll(&self->control));
	work = spin_for(1000 * usec);
	spin_for(2000 * usec);
	usleep(1000000);
	EXPECT_EQ(0, self->calls);
	EXPECT_EQ(0, self->stats.count_1);

	ASSERT_OK(MON_perf_poll(&self->control));
	EXPECT_EQ(1, self->calls);
	/* The kernel takes a little of the time. */
	EXPECT_NEAR(self->stats.count_1, work, work / GUEST_OR_BOARD(50, 10));
	EXPECT_NEAR(self->stats.count_2, ticks_in(usec) / 512,
		    ticks_in(usec / GUEST_OR_BOARD(100, 10)) / 512);
	if (on_board())
		EXPECT_PLAUSIBLE_CYCLES(self->stats.count_3, work);
	else
		EXPECT_LE(self->stats.count_1, self->stats.count_3);
	EXPECT_COUNT(self->stats.count_4, self->stats.count_1);
	EXPECT_EQ(0, memcmp(&four, &self->stats.config, sizeof(four)));

	ASSERT_OK(MON_perf_poll(&self->control));
	EXPECT_EQ(1, self->calls);
}

TEST_F(mon, rtc_select_picks_the_period)
{
	static const uint64_t periods[] = { 2, 512, 8192, 131072 };
	MON_Perf_Config config = { .event_2 = MON_PERF_EVENT_TIME_BASE };

	for (; config.rtc_select < 4; config.rtc_select++) {
		uint64_t edges = ticks_in(1000000) / periods[config.rtc_select];

		ASSERT_OK(MON_perf_collect(&self->control, &config, 1000000, &self->stats, NULL,
					   NULL));
		usleep(1100000);
		ASSERT_OK(MON_perf_poll(&self->control));
		EXPECT_NEAR(self->stats.count_2, edges,
			    GUEST_OR_BOARD(edges / 200, edges / 50 + 1));
		EXPECT_EQ(0, self->stats.count_1);
	}
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_start(&self->control, &config));
}

/* The x86 guests retire at most one instruction in a cycle. No Arm guest has FEAT_PMUv3_TH. */
static void try_thresholds_in_a_guest(struct __test_metadata *_metadata, FIXTURE_DATA(mon) * self)
{
	MON_Perf_Config config = four;

	config.threshold = 1;
#ifdef __x86_64__
	ASSERT_OK(count_spin(&self->control, &config, 1000, &self->stats));
	EXPECT_ROUNDS(self->stats.count_1, 1000, 300);
	EXPECT_ROUNDS(self->stats.count_4, 1000, 300);
	config.threshold = 2;
	ASSERT_OK(count_spin(&self->control, &config, 1000, &self->stats));
	EXPECT_EQ(0, self->stats.count_1 | self->stats.count_4);
	EXPECT_LE(1000 * SPIN_LENGTH, self->stats.count_3);
	EXPECT_EQ(2, self->stats.config.threshold);
#else
	EXPECT_EQ(MON_PERF_ERR_UNSUPPORTED, MON_perf_start(&self->control, &config));
	EXPECT_TRUE(strstr(upmc_errmsg(), "threshold")) TH_LOG("%s", upmc_errmsg());
#endif
}

/* Each cycle that is counted has retired at least the threshold's number of instructions. */
static void try_thresholds_on_a_board(struct __test_metadata *_metadata, FIXTURE_DATA(mon) * self)
{
	MON_Perf_Config config = four;

	for (config.threshold = 1; config.threshold <= 2; config.threshold++) {
		unsigned int status = count_spin(&self->control, &config, 1000, &self->stats);

		if (!ON_X86 && status == MON_PERF_ERR_UNSUPPORTED) {
			EXPECT_TRUE(strstr(upmc_errmsg(), "threshold")) TH_LOG("%s", upmc_errmsg());
			return;
		}
		ASSERT_OK(status);
		EXPECT_GE(1010 * SPIN_LENGTH, self->stats.count_1 * config.threshold);
		if (config.threshold == 1)
			EXPECT_PLAUSIBLE_CYCLES(self->stats.count_1, 1000 * SPIN_LENGTH);
	}
}

TEST_F(mon, threshold_is_per_cycle_or_refused)
{
	MON_Perf_Config config = four;

	if (on_board())
		try_thresholds_on_a_board(_metadata, self);
	else
		try_thresholds_in_a_guest(_metadata, self);
	config.threshold = 4096;
	/* RISC-V has no thresholds, and so no largest one. */
	EXPECT_EQ(ON_RISCV ? MON_PERF_ERR_UNSUPPORTED : MON_PERF_ERR_INVALID,
		  MON_perf_start(&self->control, &config));
	config = (MON_Perf_Config){ .event_1 = MON_PERF_EVENT_CYCLES, .threshold = 1 };
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_start(&self->control, &config));
}

/* The x86 guests have all the branch and cache events, and the others have none. */
static bool has_event(const char *name)
{
	struct upmc_set *set;

	if (!on_board())
		return ON_X86;
	if (upmc_open(&set, name, NULL))
		return false;
	upmc_close(set);
	return true;
}

TEST_F(mon, each_event_counts_or_is_refused)
{
	static const char *const names[] = {
		[MON_PERF_EVENT_BRANCHES] = "branches",
		[MON_PERF_EVENT_BRANCH_MISSES] = "branch-misses",
		[MON_PERF_EVENT_CACHE_REFERENCES] = "cache-references",
		[MON_PERF_EVENT_CACHE_MISSES] = "cache-misses",
	};
	MON_Perf_Config config = { .event_1 = MON_PERF_EVENT_BRANCHES };

	for (; config.event_1 <= MON_PERF_EVENT_CACHE_MISSES; config.event_1++) {
		config.threshold = 0;
		if (!has_event(names[config.event_1])) {
			EXPECT_EQ(MON_PERF_ERR_UNSUPPORTED,
				  MON_perf_start(&self->control, &config));
			continue;
		}
		ASSERT_OK(count_spin(&self->control, &config, 1, &self->stats));
		if (!ON_X86)
			continue;
		config.threshold = 1;
		ASSERT_OK(count_spin(&self->control, &config, 1, &self->stats));
	}
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_start(&self->control, &config));
}

TEST_F(mon, stop_and_shutdown_end_a_collection_without_the_callback)
{
	ASSERT_OK(MON_perf_collect(&self->control, &four, 50000, &self->stats, count_call,
				   &self->calls));
	spin(1000);
	ASSERT_OK(MON_perf_stop(&self->control, &self->stats));
	EXPECT_ROUNDS(self->stats.count_1, 1000, 1000);

	/* More often than there are counters. */
	for (int i = 0; i < 8; i++) {
		ASSERT_OK(MON_perf_collect(&self->control, &four, 50000, &self->stats, count_call,
					   &self->calls));
		ASSERT_OK(MON_perf_shutdown(&self->control));
		ASSERT_OK(MON_perf_init(&self->control));
	}
	usleep(100000);
	ASSERT_OK(MON_perf_poll(&self->control));
	EXPECT_EQ(0, self->calls);
}

static void collect_again_then_shut_down(void *arg)
{
	FIXTURE_DATA(mon) *self = arg;

	if (++self->calls < 3)
		MON_perf_collect(&self->control, &four, 1000, &self->stats,
				 collect_again_then_shut_down, self);
	else
		MON_perf_shutdown(&self->control);
}

TEST_F(mon, the_callback_may_use_the_control_block)
{
	collect_again_then_shut_down(self);
	for (int i = 0; i < 2; i++) {
		usleep(stretched(2000));
		ASSERT_OK(MON_perf_poll(&self->control));
	}
	EXPECT_EQ(3, self->calls);
	EXPECT_EQ(MON_PERF_ERR_STATE, MON_perf_poll(&self->control));
}

TEST_F(mon, misuse_gets_its_status)
{
	MON_Perf_Control *control = &self->control, blank = { 0 };
	MON_Perf_Stats *stats = &self->stats;

	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_init(NULL));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_poll(NULL));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_start(control, NULL));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_start(control, &(MON_Perf_Config){ 0 }));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_stop(control, NULL));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_collect(control, &four, 1000, NULL, NULL, NULL));
	EXPECT_EQ(MON_PERF_ERR_INVALID, MON_perf_collect(control, &four, 99, stats, NULL, NULL));
	EXPECT_EQ(MON_PERF_ERR_STATE, MON_perf_stop(control, stats));
	EXPECT_EQ(MON_PERF_ERR_STATE, MON_perf_start(&blank, &four));
	EXPECT_EQ(MON_PERF_ERR_STATE, MON_perf_shutdown(&blank));

	ASSERT_OK(MON_perf_collect(control, &four, 1000000, stats, NULL, NULL));
	EXPECT_EQ(MON_PERF_ERR_BUSY, MON_perf_start(control, &four));
	EXPECT_EQ(MON_PERF_ERR_BUSY, MON_perf_collect(control, &four, 1000, stats, NULL, NULL));
}

TEST_F(mon, perf_counts_but_cannot_collect)
{
	setenv("UPMC_BACKEND", "perf", 1);
	ASSERT_OK(count_spin(&self->control, &four, 1000, &self->stats));
	EXPECT_ROUNDS(self->stats.count_1, 1000, 1000);
	EXPECT_EQ(MON_PERF_ERR_UNSUPPORTED,
		  MON_perf_collect(&self->control, &four, 1000, &self->stats, NULL, NULL));
}

TEST_F(mon, a_user_without_access_is_denied)
{
	setenv("UPMC_BACKEND", "module", 1);
	ASSERT_EQ(0, drop_privileges());
	EXPECT_EQ(MON_PERF_ERR_DENIED, MON_perf_start(&self->control, &four));
}

TEST_HARNESS_MAIN
