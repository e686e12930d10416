// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set counts its own thread, whoever reads it, and fork() does not share it. */
#include <pthread.h>
#include <semaphore.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

#define ROUNDS 4000
#define SLACK 20000

struct worker {
	pthread_t thread;
	struct upmc_set *set;
	unsigned long rounds;
	uint64_t value;
	int err;
	sem_t worked, may_exit;
};

static void *own_and_work(void *arg)
{
	struct worker *worker = arg;

	worker->err = upmc_open(&worker->set, "instructions", NULL);
	spin(worker->rounds);
	sem_post(&worker->worked);
	sem_wait(&worker->may_exit);
	return NULL;
}

static int start_worker(struct worker *worker, unsigned long rounds)
{
	worker->rounds = rounds;
	sem_init(&worker->worked, 0, 0);
	sem_init(&worker->may_exit, 0, 0);
	if (pthread_create(&worker->thread, NULL, own_and_work, worker))
		return -EAGAIN;
	sem_wait(&worker->worked);
	return worker->err;
}

static void end_worker(struct worker *worker)
{
	sem_post(&worker->may_exit);
	pthread_join(worker->thread, NULL);
}

static bool near(uint64_t value, unsigned long rounds)
{
	return value >= rounds * SPIN_LENGTH && value < rounds * SPIN_LENGTH + SLACK;
}

TEST(another_thread_gets_the_true_values)
{
	struct worker workers[3];
	struct upmc_set *mine;
	uint64_t value;
	int i;

	ASSERT_OK(upmc_open(&mine, "instructions", NULL));
	spin(10 * ROUNDS);
	for (i = 0; i < 3; i++)
		ASSERT_EQ(0, start_worker(&workers[i], (i + 1) * ROUNDS));
	end_worker(&workers[0]);

	for (i = 0; i < 3; i++) {
		ASSERT_OK(upmc_read(workers[i].set, &value, 1));
		EXPECT_TRUE(near(value, (i + 1) * ROUNDS))
		TH_LOG("%llu", (unsigned long long)value);
	}
	ASSERT_OK(upmc_reset(workers[1].set));
	ASSERT_OK(upmc_read(workers[1].set, &value, 1));
	EXPECT_LT(value, SLACK);
	for (i = 0; i < 3; i++)
		upmc_close(workers[i].set);
	end_worker(&workers[1]);
	end_worker(&workers[2]);
}

static void *read_the_dead(void *arg)
{
	struct worker *worker = arg;
	struct upmc_set *own;

	worker->err = upmc_open(&own, "instructions", NULL);
	spin(10 * ROUNDS);
	if (!worker->err)
		worker->err = upmc_read(worker->set, &worker->value, 1);
	return NULL;
}

TEST(a_new_thread_in_the_old_ones_place_is_not_the_owner)
{
	struct worker worker;
	pthread_t heir;

	ASSERT_EQ(0, start_worker(&worker, ROUNDS));
	end_worker(&worker);
	ASSERT_EQ(0, pthread_create(&heir, NULL, read_the_dead, &worker));
	/* The C library has reused the stack, and with it the thread pointer. */
	EXPECT_TRUE(pthread_equal(heir, worker.thread));
	pthread_join(heir, NULL);
	ASSERT_EQ(0, worker.err);
	EXPECT_TRUE(near(worker.value, ROUNDS));
}

/* Returns the number of the first step that goes wrong. */
static int use_in_child(void *inherited)
{
	struct upmc_set *own;
	uint64_t value;

	if (upmc_read(inherited, &value, 1) != -ECHILD || !strstr(upmc_errmsg(), "parent"))
		return 1;
	if (upmc_stop(inherited) != -ECHILD || upmc_start(inherited) != -ECHILD ||
	    upmc_reset(inherited) != -ECHILD || upmc_cycles_raw(inherited))
		return 2;
	if (upmc_open(&own, "instructions", NULL))
		return 3;
	if (upmc_read_relaxed(inherited, &value, 1) != -ECHILD)
		return 4;
	upmc_close(inherited);
	if (measure_spin(own, 10 * ROUNDS, &value, 1))
		return 5;
	return count_matches(value, 10ULL * ROUNDS * SPIN_LENGTH) ? 0 : 6;
}

TEST(a_forked_child_starts_afresh)
{
	struct upmc_set *set;
	uint64_t value;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	spin(ROUNDS);
	EXPECT_EQ(0, reap(spawn(use_in_child, set)));
	ASSERT_OK(upmc_read(set, &value, 1));
	EXPECT_TRUE(near(value, ROUNDS));
	ASSERT_OK(measure_spin(set, ROUNDS, &value, 1));
	EXPECT_COUNT(value, ROUNDS * SPIN_LENGTH);
}

TEST_HARNESS_MAIN
