// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Calls with a constant number of events, which follow the set's routes, on either back end. */
#include <pthread.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

#define FOUR "instructions,instructions,instructions,instructions"
#define ROUNDS 4000
#define SLACK 50000

struct counts {
	uint64_t rises[4]; /* from one read to the next */
	uint64_t sums[4];
};

UPMC_ALWAYS_INLINE int count(struct upmc_set *set, unsigned long rounds, struct counts *counts,
			     unsigned int n)
{
	struct upmc_mark mark;
	uint64_t before[4];

	if (upmc_read(set, before, n) || upmc_begin(set, &mark, n))
		return -1;
	spin(rounds);
	if (upmc_end(set, &mark, counts->sums, n) || upmc_read(set, counts->rises, n))
		return -1;
	for (unsigned int i = 0; i < n; i++)
		counts->rises[i] -= before[i];
	return 0;
}

static __attribute__((noinline)) int count_first(struct upmc_set *set, unsigned long rounds,
						 struct counts *counts, unsigned int n)
{
	*counts = (struct counts){ 0 };
	if (n == 1)
		return count(set, rounds, counts, 1);
	if (n == 2)
		return count(set, rounds, counts, 2);
	if (n == 3)
		return count(set, rounds, counts, 3);
	return count(set, rounds, counts, 4);
}

TEST(each_number_of_events_is_exact_and_leaves_the_rest_alone)
{
	struct counts constant, counts;
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, FOUR, NULL));
	for (unsigned int n = 1; n <= 4; n++) {
		/* The first pass binds any symbols that the reads need. */
		ASSERT_OK(count_first(set, 1, &constant, n));
		ASSERT_OK(count_first(set, 1, &constant, n));
		ASSERT_OK(count_first(set, ROUNDS + 1, &counts, n));
		for (unsigned int i = 0; i < 4; i++) {
			uint64_t expected = i < n ? ROUNDS * SPIN_LENGTH : 0;

			EXPECT_COUNT(counts.rises[i] - constant.rises[i], expected);
			EXPECT_COUNT(counts.sums[i] - constant.sums[i], expected);
		}
	}
}

TEST(a_route_ends_at_an_event_of_another_kind)
{
	struct upmc_set *set;
	struct counts counts;

	ASSERT_OK(upmc_open(&set, "instructions,page-faults,instructions", NULL));
	ASSERT_OK(count_first(set, ROUNDS, &counts, 3));
	EXPECT_LE(ROUNDS * SPIN_LENGTH, counts.sums[0]);
	EXPECT_GT(100, counts.sums[1]);
	EXPECT_LE(ROUNDS * SPIN_LENGTH, counts.sums[2]);
	EXPECT_ERROR(upmc_read(set, counts.rises, 4), EINVAL, "set of 3");
}

static bool is_about_rounds(uint64_t value)
{
	return value >= ROUNDS * SPIN_LENGTH && value < ROUNDS * SPIN_LENGTH + SLACK;
}

/* One side of the interval has a constant number of events, and the other has not. */
TEST(a_mark_goes_between_constant_and_variable_calls)
{
	uint64_t one[2] = { 0 }, other[2] = { 0 };
	volatile unsigned int two = 2;
	struct upmc_mark mark;
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "cycles,instructions", NULL));
	ASSERT_OK(upmc_begin(set, &mark, 2));
	spin(ROUNDS);
	ASSERT_OK(upmc_end(set, &mark, one, two));
	ASSERT_OK(upmc_begin(set, &mark, two));
	spin(ROUNDS);
	ASSERT_OK(upmc_end(set, &mark, other, 2));
	EXPECT_TRUE(is_about_rounds(one[1]));
	EXPECT_TRUE(is_about_rounds(other[1]));
}

struct estate {
	struct upmc_set *set;
	bool bare_exit; /* the owner ends without running its destructors */
	bool heir_counts; /* the next thread opens a set of its own */
	uint64_t value;
	int err;
};

static void *own_and_end(void *arg)
{
	struct estate *estate = arg;

	estate->err = upmc_open(&estate->set, "instructions", NULL);
	spin(ROUNDS);
	if (!estate->err)
		estate->err = upmc_stop(estate->set);
	if (estate->bare_exit)
		syscall(SYS_exit, 0);
	return NULL;
}

static void *inherit(void *arg)
{
	struct estate *estate = arg;
	struct upmc_set *own = NULL;

	if (estate->heir_counts)
		estate->err = upmc_open(&own, "instructions", NULL);
	spin(10 * ROUNDS);
	if (!estate->err)
		estate->err = upmc_read(estate->set, &estate->value, 1);
	upmc_close(own);
	return NULL;
}

static void hand_down(struct __test_metadata *_metadata, struct estate *estate)
{
	pthread_t owner, heir;

	ASSERT_EQ(0, pthread_create(&owner, NULL, own_and_end, estate));
	pthread_join(owner, NULL);
	ASSERT_EQ(0, estate->err);
	ASSERT_EQ(0, pthread_create(&heir, NULL, inherit, estate));
	/* The C library has reused the stack, and with it the thread pointer. */
	EXPECT_TRUE(pthread_equal(heir, owner));
	pthread_join(heir, NULL);
	EXPECT_EQ(0, estate->err);
	EXPECT_TRUE(is_about_rounds(estate->value));
}

TEST(the_next_thread_with_the_owners_pointer_has_no_route)
{
	hand_down(_metadata, &(struct estate){ 0 });
}

/* A sanitizer loses track of a thread that ends in this way. */
TEST(nor_has_one_that_counts_after_a_bare_exit)
{
	struct estate estate = { .bare_exit = !getenv("UPMC_TEST_SANITIZED"), .heir_counts = true };

	hand_down(_metadata, &estate);
}

TEST_HARNESS_MAIN
