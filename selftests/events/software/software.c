// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Ticks and perf's software events, which need no PMU. */
#include <kselftest_harness.h>
#include <sys/mman.h>
#include <time.h>

#include <upmc/events.h>
#include <upmc/ticks.h>

#include "workload.h"

#define PAGES 64

static uint64_t clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static bool has_pmu(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	return !upmc_core_pmu(0, &pmu);
}

/* A host's ordinary user may be denied perf altogether, and must then be told so. */
#define OPEN_OR_DENIED(set, events)                                     \
	do {                                                            \
		int err_ = upmc_open(set, events, NULL);                \
		if (geteuid() && (err_ == -EACCES || err_ == -EPERM)) { \
			EXPECT_ERROR(err_, -err_, "CAP_PERFMON");       \
			return;                                         \
		}                                                       \
		ASSERT_OK(err_);                                        \
	} while (0)

TEST(ticks_are_wall_clock_time)
{
	double hz = (double)upmc_ticks_hz();
	uint64_t outer = clock_ns(), inner, ticks;
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "ticks", NULL));
	inner = clock_ns();
	usleep(20000);
	inner = clock_ns() - inner;
	ASSERT_OK(upmc_read(set, &ticks, 1));
	outer = clock_ns() - outer;
	EXPECT_LE(inner - inner / 100, (uint64_t)((double)ticks * 1e9 / hz));
	EXPECT_GE(outer + outer / 100, (uint64_t)((double)ticks * 1e9 / hz));
	EXPECT_EQ(0, upmc_cycles_raw(set));
}

TEST(ticks_count_only_while_started)
{
	const struct upmc_opts stopped = { .flags = UPMC_STOPPED };
	uint64_t ticks[2], first, running;
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "ticks,ticks", &stopped));
	usleep(1000);
	ASSERT_OK(upmc_read(set, ticks, 2));
	EXPECT_EQ(0, ticks[0]);

	running = upmc_ticks_now();
	ASSERT_OK(upmc_start(set));
	usleep(1000);
	ASSERT_OK(upmc_start(set));
	ASSERT_OK(upmc_stop(set));
	running = upmc_ticks_now() - running;
	ASSERT_OK(upmc_read(set, &first, 1));
	EXPECT_LE(upmc_ticks_hz() / 1010, first);
	EXPECT_GE(running, first);

	usleep(1000);
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_read(set, ticks, 2));
	EXPECT_EQ(first, ticks[0]);
	EXPECT_EQ(first, ticks[1]);
	ASSERT_OK(upmc_start(set));
	ASSERT_OK(upmc_read(set, ticks, 1));
	EXPECT_LE(first, ticks[0]);

	running = upmc_ticks_now();
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(upmc_read(set, ticks, 1));
	EXPECT_GE(upmc_ticks_now() - running, ticks[0]);
}

/* Returns the faults counted while touching fresh pages, or -1. The set's first event counts them. */
static int64_t count_faults(struct upmc_set *set)
{
	size_t page = getpagesize();
	char *memory = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);
	uint64_t before, after;

	madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
	/* The first read takes any page faults of its own. */
	upmc_read(set, &before, 1);
	if (upmc_read(set, &before, 1))
		return -1;
	for (size_t i = 0; i < PAGES; i++)
		memory[i * page] = 1;
	return upmc_read(set, &after, 1) ? -1 : (int64_t)(after - before);
}

TEST(page_faults_are_counted)
{
	struct upmc_set *set;
	int64_t faults;

	OPEN_OR_DENIED(&set, "page-faults");
	faults = count_faults(set);
	EXPECT_LE(PAGES, faults);
	/* A sanitizer's shadow memory faults too. */
	EXPECT_GE(PAGES + PAGES / 4, faults);
}

TEST(the_task_clock_leaves_out_sleep_and_switches_count_it)
{
	uint64_t counts[3];
	struct upmc_set *set;

	OPEN_OR_DENIED(&set, "task-clock,context-switches,ticks");
	for (int i = 0; i < 10; i++)
		usleep(5000);
	ASSERT_OK(upmc_read(set, counts, 3));
	EXPECT_LT(0, counts[0]);
	EXPECT_GT((uint64_t)((double)counts[2] * 1e9 / (double)upmc_ticks_hz()) - 40000000,
		  counts[0]);
	EXPECT_LE(10, counts[1]);
}

TEST(cycles_mix_with_them_or_the_error_says_what_to_use)
{
	struct upmc_set *set;
	uint64_t counts[4];

	if (!has_pmu()) {
		EXPECT_ERROR(upmc_open(&set, "ticks,cycles", NULL), ENODEV, "no PMU");
		EXPECT_ERROR(upmc_open(&set, "r3c", NULL), ENODEV, "use \"ticks\"");
		return;
	}
	OPEN_OR_DENIED(&set, "page-faults,instructions,ticks,task-clock");
	ASSERT_OK(measure_spin(set, 40000, counts, 4));
	EXPECT_EQ(0, counts[0]);
	EXPECT_LE(40000 * SPIN_LENGTH - 100, counts[1]);
	EXPECT_GE(40040 * SPIN_LENGTH, counts[1]);
	EXPECT_NE(0, counts[2]);
	EXPECT_NE(0, counts[3]);
}

TEST_HARNESS_MAIN
