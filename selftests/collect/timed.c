// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Timed collection of a thread. */
#include <errno.h>
#include <sys/epoll.h>

#include <kselftest_harness.h>

#include <upmc/ticks.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

/* The tests' millisecond, which is longer on a board, in nanoseconds and in microseconds. */
#define MS stretched(1000000)
#define MS_IN_US stretched(1000)
#define PAST_32_BITS 4400000000ULL

#define TOLERANCE(expected) ((expected) / GUEST_OR_BOARD(100, 10))
#define EXPECT_NEAR(value, expected) \
	EXPECT_BETWEEN((expected)-TOLERANCE(expected), value, (expected) + TOLERANCE(expected))

static uint64_t in_ticks(uint64_t ns)
{
	return (uint64_t)((double)ns * (double)upmc_ticks_hz() / 1e9);
}

FIXTURE(timed)
{
	struct upmc_set *set;
	struct kept kept;
};

static FIXTURE_SETUP(timed)
{
	ASSERT_OK(upmc_open(&self->set, "cycles,ticks,instructions", NULL));
	settle();
	/* The time that a kernel thread took from a collection would be missing from its counts. */
	ASSERT_EQ(0, run_first());
}

static FIXTURE_TEARDOWN(timed)
{
	upmc_close(self->set);
}

TEST_F(timed, ten_milliseconds_polled_a_second_late)
{
	uint64_t before[3], after[3], work;

	ASSERT_OK(upmc_collect(self->set, 10 * MS_IN_US, keep_result, &self->kept));
	work = spin_for(10 * MS);
	spin_for(5 * MS);
	sleep(1);
	ASSERT_OK(upmc_read(self->set, before, 3));
	EXPECT_EQ(0, self->kept.calls);
	ASSERT_EQ(1, upmc_collect_poll(self->set));

	EXPECT_EQ(0, self->kept.result.error);
	if (on_board())
		EXPECT_PLAUSIBLE_CYCLES(self->kept.values[0], work);
	else
		EXPECT_NEAR(self->kept.values[0], 10 * MS);
	EXPECT_NEAR(self->kept.values[1], in_ticks(10 * MS));
	EXPECT_NEAR(self->kept.values[2], work);
	EXPECT_NEAR(self->kept.result.elapsed_ns, 10 * MS);
	EXPECT_GE(self->kept.result.elapsed_ns, 10 * MS);
	TH_LOG("%llu cycles", (unsigned long long)self->kept.values[0]);

	ASSERT_OK(upmc_read(self->set, after, 3));
	EXPECT_EQ(0, memcmp(before, self->kept.values, sizeof(before)));
	EXPECT_EQ(0, memcmp(after, self->kept.values, sizeof(after)));
}

TEST_F(timed, ends_while_the_thread_sleeps)
{
	uint64_t work;

	ASSERT_OK(upmc_collect(self->set, 10 * MS_IN_US, keep_result, &self->kept));
	work = spin_for(2 * MS);
	usleep(50 * MS_IN_US);
	spin_for(2 * MS);
	ASSERT_EQ(1, upmc_collect_poll(self->set));
	EXPECT_NEAR(self->kept.values[2], work);
	EXPECT_NEAR(self->kept.result.elapsed_ns, 10 * MS);
}

TEST_F_TIMEOUT(timed, ticks_have_64_bits, 100)
{
	uint64_t usec = PAST_32_BITS * 1000000 / upmc_ticks_hz();

	if (usec > GUEST_OR_BOARD(80000000, 20000000))
		SKIP(return, "this timestamp counter takes too long to pass 32 bits");
	ASSERT_OK(upmc_collect(self->set, usec, keep_result, &self->kept));
	ASSERT_TRUE(is_readable(upmc_collect_fd(self->set), 2 * usec / 1000));
	ASSERT_EQ(1, upmc_collect_poll(self->set));
	EXPECT_NEAR(self->kept.values[1], PAST_32_BITS);
}

TEST(result_carries_its_configuration)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_KERNEL | UPMC_STOPPED };
	struct kept kept = {};
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", &opts));
	ASSERT_OK(upmc_collect(set, 1234, keep_result, &kept));
	ASSERT_OK(await_collection(set));
	EXPECT_EQ(sizeof(kept.result), kept.result.size);
	EXPECT_EQ(1234, kept.result.requested_us);
	EXPECT_EQ(2, kept.result.nr_events);
	EXPECT_EQ(opts.flags, kept.result.opts->flags);
	EXPECT_STREQ("cycles", upmc_event_name(kept.result.set, 1));
	upmc_close(set);
}

TEST_F(timed, epoll_and_one_callback)
{
	int epoll = epoll_create1(0), fd = upmc_collect_fd(self->set);
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	for (unsigned int round = 1; round <= 3; round++) {
		ASSERT_OK(upmc_collect(self->set, 5 * MS_IN_US, keep_result, &self->kept));
		EXPECT_EQ(0, epoll_wait(epoll, &event, 1, 0));
		EXPECT_EQ(0, upmc_collect_poll(self->set));

		EXPECT_EQ(1, epoll_wait(epoll, &event, 1, stretched(100)));
		EXPECT_TRUE(is_readable(fd, 0));
		EXPECT_EQ(1, upmc_collect_poll(self->set));
		EXPECT_EQ(0, upmc_collect_poll(self->set));
		EXPECT_FALSE(is_readable(fd, 10));
		EXPECT_EQ(round, self->kept.calls);
	}
}

static void again_then_close(const struct upmc_collection *result, void *arg)
{
	int *left = arg;

	if (!--*left)
		upmc_close(result->set);
	else if (upmc_collect(result->set, 100, again_then_close, left))
		abort();
}

TEST(callback_may_collect_again_and_close)
{
	struct upmc_set *set;
	int left = 3;

	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	ASSERT_OK(upmc_collect(set, 100, again_then_close, &left));
	for (int i = 0; i < 3; i++)
		ASSERT_OK(await_collection(set));
	EXPECT_EQ(0, left);
}

TEST_F(timed, peek_leaves_it_running)
{
	const struct upmc_collection *partial;
	uint64_t work;

	EXPECT_ERROR(upmc_collect_peek(self->set, &partial), EINVAL, "no timed collection");
	ASSERT_OK(upmc_collect(self->set, 6 * MS_IN_US, keep_result, &self->kept));
	work = spin_for(4 * MS);
	ASSERT_OK(upmc_collect_peek(self->set, &partial));
	EXPECT_NEAR(partial->values[2], work);
	EXPECT_NEAR(partial->elapsed_ns, 4 * MS + MS / 50);
	work += spin_for(2 * MS);
	spin_for(2 * MS);
	ASSERT_EQ(1, upmc_collect_poll(self->set));
	EXPECT_NEAR(self->kept.values[2], work);
}

TEST_F(timed, cancel_gives_what_was_counted)
{
	const struct upmc_collection *partial;
	uint64_t values[3], work;

	EXPECT_ERROR(upmc_collect_cancel(self->set, NULL), EINVAL, "no timed collection");
	ASSERT_OK(upmc_collect(self->set, 10 * MS_IN_US, keep_result, &self->kept));
	work = spin_for(4 * MS);
	ASSERT_OK(upmc_collect_cancel(self->set, &partial));
	EXPECT_NEAR(partial->values[2], work);
	EXPECT_NEAR(partial->elapsed_ns, 4 * MS + MS / 50);
	ASSERT_OK(upmc_read(self->set, values, 3));
	EXPECT_EQ(0, memcmp(values, partial->values, sizeof(values)));

	/* The old deadline passes, and does not stop the set. */
	ASSERT_OK(upmc_start(self->set));
	EXPECT_FALSE(is_readable(upmc_collect_fd(self->set), stretched(20)));
	EXPECT_EQ(0, upmc_collect_poll(self->set));
	EXPECT_EQ(0, self->kept.calls);
	work += spin_for(MS);
	ASSERT_OK(upmc_read(self->set, values, 3));
	EXPECT_NEAR(values[2], work);
}

TEST_F(timed, cancel_after_the_timer_drops_the_callback)
{
	const struct upmc_collection *result;

	ASSERT_OK(upmc_collect(self->set, 5 * MS_IN_US, keep_result, &self->kept));
	usleep(20 * MS_IN_US);
	ASSERT_OK(upmc_collect_cancel(self->set, &result));
	EXPECT_NEAR(result->elapsed_ns, 5 * MS);
	EXPECT_FALSE(is_readable(upmc_collect_fd(self->set), 0));
	EXPECT_EQ(0, upmc_collect_poll(self->set));
	EXPECT_EQ(0, self->kept.calls);
}

static int collect_in_child(void *set)
{
	return upmc_collect_poll(set) != -ECHILD || upmc_collect_cancel(set, NULL) != -ECHILD ||
	       upmc_collect(set, 100, NULL, NULL) != -ECHILD;
}

TEST_F(timed, nothing_else_disturbs_it)
{
	ASSERT_OK(upmc_collect(self->set, 50 * MS_IN_US, keep_result, &self->kept));
	EXPECT_ERROR(upmc_collect(self->set, 100, NULL, NULL), EBUSY, "under way");
	EXPECT_ERROR(upmc_start(self->set), EBUSY, "under way");
	EXPECT_ERROR(upmc_stop(self->set), EBUSY, "under way");
	EXPECT_ERROR(upmc_reset(self->set), EBUSY, "under way");
	EXPECT_EQ(0, reap(spawn(collect_in_child, self->set)));
	ASSERT_OK(await_collection(self->set));
	EXPECT_NEAR(self->kept.result.elapsed_ns, 50 * MS);
}

TEST(sets_that_the_timer_cannot_stop_are_refused)
{
	struct upmc_opts opts = { .size = sizeof(opts), .backend = UPMC_BACKEND_PERF };
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions", &opts));
	EXPECT_ERROR(upmc_collect(set, 1000, NULL, NULL), EOPNOTSUPP, "needs the module");
	upmc_close(set);
	ASSERT_OK(upmc_open(&set, "instructions,page-faults", NULL));
	EXPECT_ERROR(upmc_collect(set, 1000, NULL, NULL), EOPNOTSUPP, "software events");
	upmc_close(set);
}

TEST_HARNESS_MAIN
