// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Software counters and timers. */
#include <pthread.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "results.h"
#include "workload.h"

#define MS 1000000

static void *count_up(void *unused)
{
	struct upmc_counter *counter;

	for (int i = 0; i < 100000 && upmc_counter_open(&counter, "shared") == 0; i++)
		upmc_counter_add(counter, 1);
	return NULL;
}

TEST(threads_share_a_counter_by_its_name)
{
	struct upmc_counter *counter, *private;
	const struct upmc_counter_result *copy;
	pthread_t thread;

	ASSERT_OK(regions_in_memory(""));
	ASSERT_EQ(0, pthread_create(&thread, NULL, count_up, NULL));
	count_up(NULL);
	pthread_join(thread, NULL);
	ASSERT_OK(upmc_counter_open(&counter, "shared"));
	ASSERT_OK(upmc_counter_open(&private, NULL));
	EXPECT_EQ(-100000, upmc_counter_add(counter, -300000));
	EXPECT_EQ(INT64_MAX, upmc_counter_add(private, INT64_MAX));
	upmc_counter_close(counter);

	copy = snapshot()->counters;
	EXPECT_STREQ("shared", copy->name);
	EXPECT_EQ(-100000, copy->value);
	EXPECT_EQ(NULL, copy->next);
	upmc_counter_reset(private);
	EXPECT_EQ(0, upmc_counter_value(private));
	upmc_counter_close(private);
	EXPECT_ERROR(upmc_counter_open(&counter, ""), EINVAL, "a counter needs a name");
}

static void burn_cpu(uint64_t ns)
{
	struct upmc_times start, now;

	upmc_times_now(&start);
	do
		upmc_times_now(&now);
	while (now.cpu_ns - start.cpu_ns < ns);
}

TEST(a_timer_keeps_cpu_and_elapsed_time_by_lap_and_in_total)
{
	struct upmc_times asleep, busy, total;
	const struct upmc_timer_result *copy;
	struct upmc_timer *timer;

	ASSERT_OK(regions_in_memory(""));
	ASSERT_OK(upmc_timer_open(&timer, "t"));
	EXPECT_ERROR(upmc_timer_stop(timer), EALREADY, "not running");
	ASSERT_OK(upmc_timer_start(timer));
	EXPECT_ERROR(upmc_timer_start(timer), EALREADY, "running already");
	usleep(40000);
	upmc_timer_lap(timer, &asleep);
	ASSERT_OK(upmc_timer_stop(timer));
	burn_cpu(40 * MS);
	ASSERT_OK(upmc_timer_start(timer));
	burn_cpu(20 * MS);
	ASSERT_OK(upmc_timer_stop(timer));
	upmc_timer_read(timer, &busy, &total);

	EXPECT_LE(40 * MS, asleep.elapsed_ns);
	EXPECT_GT(20 * MS, asleep.cpu_ns);
	EXPECT_LE(20 * MS, busy.cpu_ns);
	EXPECT_GT(60 * MS, busy.cpu_ns);
	EXPECT_EQ(asleep.cpu_ns + busy.cpu_ns, total.cpu_ns);
	EXPECT_EQ(asleep.elapsed_ns + busy.elapsed_ns, total.elapsed_ns);
	copy = snapshot()->timers;
	EXPECT_EQ(2, copy->starts);
	EXPECT_EQ(busy.cpu_ns, copy->lap.cpu_ns);
	EXPECT_EQ(total.elapsed_ns, copy->total.elapsed_ns);
}

static int finds_zeros(void *timer)
{
	const struct upmc_result *result = snapshot();

	return result->counters->value || result->timers->total.elapsed_ns ||
	       upmc_timer_start(timer);
}

TEST(a_child_starts_from_zero)
{
	struct upmc_counter *counter;
	struct upmc_timer *timer;

	ASSERT_OK(regions_in_memory(""));
	ASSERT_OK(upmc_counter_open(&counter, "c"));
	ASSERT_OK(upmc_timer_open(&timer, "t"));
	upmc_counter_add(counter, 5);
	ASSERT_OK(upmc_timer_start(timer));
	EXPECT_EQ(0, reap(spawn(finds_zeros, timer)));
	EXPECT_EQ(5, upmc_counter_value(counter));
	EXPECT_EQ(0, upmc_timer_stop(timer));
}

static void *read_forever(void *timer)
{
	for (;;) {
		upmc_timer_read(timer, NULL, NULL);
		pthread_testcancel();
	}
	return NULL;
}

TEST(a_child_finds_a_private_timer_at_zero_and_unlocked)
{
	struct upmc_timer *timer;
	struct upmc_times total;
	pthread_t thread;
	int status;

	ASSERT_OK(upmc_timer_open(&timer, NULL));
	ASSERT_OK(upmc_timer_start(timer));
	ASSERT_EQ(0, pthread_create(&thread, NULL, read_forever, timer));
	for (int i = 0; i < 20; i++) {
		if (!fork()) {
			upmc_timer_read(timer, NULL, &total);
			_exit(total.cpu_ns || total.elapsed_ns);
		}
		wait(&status);
		EXPECT_EQ(0, status);
	}
	pthread_cancel(thread);
	pthread_join(thread, NULL);
	upmc_timer_close(timer);
}

TEST_HARNESS_MAIN
