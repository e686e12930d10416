// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set of the whole process, with threads that were there before it and that come later. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "neighbour.h"
#include "workload.h"

#define ROUNDS 20000

static const struct upmc_opts whole = { .size = sizeof(whole), .flags = UPMC_PROCESS };
static pthread_barrier_t barrier;

static void *work(void *waits)
{
	if (waits)
		pthread_barrier_wait(&barrier);
	spin(ROUNDS);
	return NULL;
}

TEST(each_thread_is_counted_once)
{
	pthread_t early, late;
	struct upmc_set *set;
	uint64_t count;

	pthread_barrier_init(&barrier, NULL, 2);
	ASSERT_EQ(0, pthread_create(&early, NULL, work, &barrier));
	ASSERT_OK(upmc_open(&set, "instructions", &whole));
	ASSERT_EQ(0, pthread_create(&late, NULL, work, NULL));
	work(&barrier);
	ASSERT_EQ(0, pthread_join(early, NULL) || pthread_join(late, NULL));
	ASSERT_OK(upmc_read(set, &count, 1));
	EXPECT_LE(3 * ROUNDS * SPIN_LENGTH, count);
	EXPECT_GT(3 * ROUNDS * SPIN_LENGTH + 100000, count);
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(upmc_read(set, &count, 1));
	EXPECT_GT(100000, count);
}

TEST(a_set_that_prctl_has_stopped_says_so)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_OK(upmc_open(&set, "instructions", &whole));
	ASSERT_OK(upmc_read(set, &count, 1));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "prctl");
}

TEST(a_set_that_was_crowded_out_is_not_scaled)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_OK(upmc_open(&set, "instructions,instructions", &whole));
	for (int i = 0; i < 32; i++)
		ASSERT_LE(0, neighbour_open(NEIGHBOUR_PINNED, 0, -1));
	spin(ROUNDS);
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "does not scale");
}

TEST_HARNESS_MAIN
