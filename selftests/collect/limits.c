// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The limits on a collection's length, and on how often one user's timers may fire. */
#include <errno.h>
#include <time.h>

#include <kselftest_harness.h>

#include "watch.h"
#include "workload.h"

#define NR_SETS 2
#define OTHER_USER 1234

FIXTURE(limits)
{
	struct upmc_set *sets[NR_SETS];
};

static FIXTURE_SETUP(limits)
{
	for (int i = 0; i < NR_SETS; i++)
		ASSERT_OK(upmc_open(&self->sets[i], "instructions", NULL));
}

static FIXTURE_TEARDOWN(limits)
{
	for (int i = 0; i < NR_SETS; i++)
		upmc_close(self->sets[i]);
}

TEST_F(limits, length)
{
	uint64_t counted;

	EXPECT_ERROR(upmc_collect(self->sets[0], 0, NULL, NULL), ERANGE, "100 us");
	EXPECT_ERROR(upmc_collect(self->sets[0], 99, NULL, NULL), ERANGE, "100 us");
	EXPECT_ERROR(upmc_collect(self->sets[0], 1ULL << 52, NULL, NULL), ERANGE, "2^52");
	ASSERT_OK(measure_spin(self->sets[0], 10, &counted, 1));
	EXPECT_COUNT(counted, 10 * SPIN_LENGTH);

	ASSERT_OK(upmc_collect(self->sets[0], (1ULL << 52) - 1, NULL, NULL));
	EXPECT_FALSE(is_readable(upmc_collect_fd(self->sets[0]), 10));
}

TEST_F(limits, rates_add_up)
{
	int err = 0;

	/* On a board, the first may be over before the second is asked for. */
	for (int tries = GUEST_OR_BOARD(1, 100); tries; tries--) {
		ASSERT_OK(upmc_collect(self->sets[0], 200, NULL, NULL));
		err = upmc_collect(self->sets[1], 199, NULL, NULL);
		if (err)
			break;
		for (int i = 0; i < NR_SETS; i++)
			ASSERT_OK(await_collection(self->sets[i]));
	}
	EXPECT_ERROR(err, EAGAIN, "10000 timer expiries");
	ASSERT_OK(upmc_collect(self->sets[1], 200, NULL, NULL));
}

TEST_F(limits, cancelling_and_closing_give_the_share_back)
{
	ASSERT_OK(upmc_collect(self->sets[0], 1000000, NULL, NULL));
	EXPECT_EQ(-EAGAIN, upmc_collect(self->sets[1], 100, NULL, NULL));
	ASSERT_OK(upmc_collect_cancel(self->sets[0], NULL));
	ASSERT_OK(upmc_collect(self->sets[1], 100, NULL, NULL));
	ASSERT_OK(await_collection(self->sets[1]));

	ASSERT_OK(upmc_collect(self->sets[0], 1000000, NULL, NULL));
	upmc_close(self->sets[0]);
	self->sets[0] = NULL;
	ASSERT_OK(upmc_collect(self->sets[1], 100, NULL, NULL));
}

TEST_F(limits, each_user_has_a_budget)
{
	upmc_close(self->sets[1]);
	ASSERT_EQ(0, setreuid(OTHER_USER, 0));
	ASSERT_OK(upmc_open(&self->sets[1], "instructions", NULL));
	ASSERT_OK(upmc_collect(self->sets[0], 1000000, NULL, NULL));
	ASSERT_OK(upmc_collect(self->sets[1], 100, NULL, NULL));
}

static uint64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

TEST_F(limits, rearming_at_once_stays_below_the_rate)
{
	uint64_t start = now_us();
	struct kept kept = {};

	while (kept.calls < 30) {
		for (int i = 0; i < NR_SETS; i++) {
			int err = upmc_collect(self->sets[i], 100, keep_result, &kept);

			ASSERT_TRUE(!err || err == -EAGAIN || err == -EBUSY);
			ASSERT_LE(0, upmc_collect_poll(self->sets[i]));
		}
	}
	EXPECT_GE(now_us() - start, kept.calls * 1000000ULL / UPMC_MAX_EXPIRY_RATE);
}

TEST_HARNESS_MAIN
