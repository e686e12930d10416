// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc_begin() and upmc_end(), on either back end. */
#include <pthread.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

/* The Arm driver moves a counter back after 2^30 events. */
#define ROUNDS_PER_REBASE ((3ULL << 29) / SPIN_LENGTH)

FIXTURE(marks)
{
	struct upmc_set *set;
	struct upmc_mark mark;
	uint64_t sums[2];
};

static FIXTURE_SETUP(marks)
{
	ASSERT_OK(upmc_open(&self->set, "instructions,instructions", NULL));
}

static FIXTURE_TEARDOWN(marks)
{
	upmc_close(self->set);
}

/* Adds @rounds rounds and a constant few instructions to @sums. */
static __attribute__((noinline)) int add_spin(struct upmc_set *set, unsigned long rounds,
					      uint64_t *sums)
{
	struct upmc_mark mark;
	int err;

	/* After a switch, ARMv7 traps the first use of NEON, and the emulator counts that twice. */
	err = upmc_read(set, mark.base, 2);
	if (err)
		return err;
	err = upmc_begin(set, &mark, 2);
	if (err)
		return err;
	spin(rounds);
	return upmc_end(set, &mark, sums, 2);
}

/* The first call may bind a function. */
static void find_constant(struct upmc_set *set, uint64_t constant[2])
{
	for (int i = 0; i < 2; i++) {
		constant[0] = constant[1] = -SPIN_LENGTH;
		add_spin(set, 1, constant);
	}
}

TEST_F(marks, intervals_add_up_and_pauses_do_not)
{
	uint64_t constant[2];

	find_constant(self->set, constant);
	for (unsigned long rounds = 1; rounds <= 10; rounds++) {
		ASSERT_OK(add_spin(self->set, rounds, self->sums));
		spin(1000);
	}
	for (int i = 0; i < 2; i++)
		EXPECT_COUNT(self->sums[i] - 10 * constant[i], 55 * SPIN_LENGTH);
}

/* Wider counters would take hours to reach a rebase, and a perf set has no bases. */
static bool has_32_bit_counters(const struct upmc_set *set)
{
	const char *guest = getenv("UPMC_TEST_GUEST") ?: "";

	if (strcmp(upmc_backend(set), "module") != 0)
		return false;
	if (UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_ARMV7)
		return true;
	/* An arm64 board may have either width. */
	return !on_board() && (!strcmp(guest, "arm64") || !strcmp(guest, "arm64-bl"));
}

TEST_F(marks, sums_are_exact_across_a_rebase)
{
	const volatile struct upmc_abi_page *page = self->set->page;
	bool must_rebase = has_32_bit_counters(self->set);
	uint64_t constant[2], bases[2] = { 0 };

	find_constant(self->set, constant);
	for (int i = 0; must_rebase && i < 2; i++)
		bases[i] = page->base[i];
	ASSERT_OK(add_spin(self->set, ROUNDS_PER_REBASE, self->sums));
	for (int i = 0; must_rebase && i < 2; i++) {
		EXPECT_NE(bases[i], page->base[i]) TH_LOG("counter %d was not rebased", i);
	}
	for (int i = 0; i < 2; i++)
		EXPECT_COUNT(self->sums[i] - constant[i], ROUNDS_PER_REBASE * SPIN_LENGTH);
}

#define EXPECT_ABOUT(count, rounds)                             \
	do {                                                    \
		EXPECT_LE((rounds)*SPIN_LENGTH, count);         \
		EXPECT_GT((rounds)*SPIN_LENGTH + 50000, count); \
	} while (0)

TEST_F(marks, marks_nest_and_end_again_with_fewer_events)
{
	uint64_t inner[2] = { 0 }, again[2] = { 0 };

	ASSERT_OK(upmc_begin(self->set, &self->mark, 2));
	ASSERT_OK(add_spin(self->set, 1000, inner));
	ASSERT_OK(upmc_end(self->set, &self->mark, self->sums, 2));
	ASSERT_OK(upmc_stop(self->set));
	spin(10000);
	ASSERT_OK(upmc_start(self->set));
	spin(1000);
	ASSERT_OK(upmc_end(self->set, &self->mark, again, 1));
	EXPECT_ABOUT(inner[1], 1000);
	EXPECT_ABOUT(self->sums[1], 1000);
	EXPECT_ABOUT(again[0], 2000);
	EXPECT_EQ(0, again[1]);
}

TEST_F(marks, a_mark_that_does_not_apply_adds_nothing)
{
	struct upmc_set *other;

	ASSERT_OK(upmc_begin(self->set, &self->mark, 1));
	EXPECT_ERROR(upmc_end(self->set, &self->mark, self->sums, 2), EINVAL, "has 1");
	ASSERT_OK(upmc_open(&other, "instructions", NULL));
	EXPECT_ERROR(upmc_end(other, &self->mark, self->sums, 1), EINVAL, "on this set");
	upmc_close(other);
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_ERROR(upmc_end(self->set, &self->mark, self->sums, 1), EINVAL, "reset");
	ASSERT_OK(upmc_begin(self->set, &self->mark, 1));
	EXPECT_ERROR(upmc_begin(self->set, &self->mark, 3), EINVAL, "set of 2");
	EXPECT_ERROR(upmc_end(self->set, &self->mark, self->sums, 1), EINVAL, "successful");
	EXPECT_EQ(0, self->sums[0] | self->sums[1]);
}

static int end_in_child(void *arg)
{
	FIXTURE_DATA(marks) *self = arg;

	return upmc_end(self->set, &self->mark, self->sums, 1) != -ECHILD || self->sums[0] ||
	       upmc_begin(self->set, &self->mark, 1) != -ECHILD;
}

TEST_F(marks, a_forked_child_gets_an_error)
{
	ASSERT_OK(upmc_begin(self->set, &self->mark, 1));
	EXPECT_EQ(0, reap(spawn(end_in_child, self)));
	ASSERT_OK(upmc_end(self->set, &self->mark, self->sums, 1));
}

static void *end_and_begin(void *arg)
{
	FIXTURE_DATA(marks) *self = arg;
	int err;

	spin(10000);
	err = upmc_end(self->set, &self->mark, self->sums, 1);
	if (!err)
		err = upmc_begin(self->set, &self->mark, 1);
	return (void *)(intptr_t)err;
}

TEST_F(marks, another_thread_gets_the_counts_of_the_owner)
{
	pthread_t thread;
	void *err;

	ASSERT_OK(upmc_begin(self->set, &self->mark, 1));
	spin(2000);
	ASSERT_EQ(0, pthread_create(&thread, NULL, end_and_begin, self));
	ASSERT_EQ(0, pthread_join(thread, &err));
	spin(1000);
	ASSERT_OK((int)(intptr_t)err);
	ASSERT_OK(upmc_end(self->set, &self->mark, &self->sums[1], 1));
	EXPECT_LE(2000 * SPIN_LENGTH, self->sums[0]);
	EXPECT_GT(4000 * SPIN_LENGTH, self->sums[0]);
	EXPECT_ABOUT(self->sums[1], 1000);
}

TEST_HARNESS_MAIN
