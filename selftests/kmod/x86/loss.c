// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each way in which perf can spoil a set ends in an error, and a reset recovers from it. */
#include "pmu.h"

/* Perf does this without a word to the module, so only the tag can show it. */
TEST_F(x86, a_pinned_event_takes_a_counter)
{
	struct neighbour_count count;
	int thief;

	ASSERT_EQ(0, take_spare_counter());
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	EXPECT_EXACT(self->set);
	thief = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	ASSERT_LE(0, thief);
	EXPECT_LOST(self->set, "upmc_reset");
	EXPECT_ERROR(upmc_reset(self->set), ESTALE, "still taken");
	EXPECT_LOST(self->set, "upmc_reset");

	/* Neither the lost set nor a stop of it touches what is now perf's. */
	upmc_stop(self->set);
	spin(4000);
	ASSERT_EQ(0, neighbour_read(thief, &count));
	EXPECT_LE(4000 * SPIN_LENGTH, count.value);
	EXPECT_GT(5000 * SPIN_LENGTH, count.value);

	close(thief);
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_OK(upmc_reset(self->set));
	ASSERT_OK(upmc_start(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, the_thread_moves_to_a_crowded_cpu)
{
	ASSERT_EQ(0, take_spare_counter());
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	ASSERT_LE(0, neighbour_open(NEIGHBOUR_PINNED, -1, 1));
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_LOST(self->set, "kept the set off");
	ASSERT_EQ(0, pin_thread(0, 0));
	EXPECT_LOST(self->set, "kept the set off");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_set_fits_around_a_pinned_group)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.pinned = 1,
	};
	int leader = open_perf_event(&attr, -1, 0, -1);

	ASSERT_EQ(0, take_spare_counter());
	attr.pinned = 0;
	ASSERT_LE(0, open_perf_event(&attr, -1, 0, leader));
	EXPECT_ERROR(upmc_open(&self->set, FULL_SET, MODULE_OPTS()), ENOSPC, "only 2 counters");
	ASSERT_OK(upmc_open(&self->set, "instructions,branches", MODULE_OPTS()));
	usleep(1000);
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_set_fits_around_an_event_that_takes_two_counters_on_amd)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = 0xff03,
		.pinned = 1,
	};

	ASSERT_EQ(0, take_spare_counter());
	ASSERT_LE(0, open_perf_event(&attr, -1, 0, -1));
	EXPECT_ERROR(upmc_open(&self->set, FULL_SET, MODULE_OPTS()), ENOSPC,
		     is_amd() ? "only 2 counters" : "only 3 counters");
}

static int sum_counters(void *page)
{
	const __u32 *index = ((struct upmc_abi_page *)page)->index;
	uint64_t sum = 0;

	for (int i = 0; i < FULL; i++)
		sum += __builtin_ia32_rdpmc((int)index[i]);
	return sum != 0;
}

/* As with perf, a child keeps RDPMC until it execs. */
TEST_F(x86, a_forked_child_sees_nothing_of_the_parents_counts)
{
	struct upmc_abi_page page;

	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	page = *self->set->page;
	EXPECT_EQ(1, sum_counters(&page));
	EXPECT_EQ(0, reap(spawn(sum_counters, &page)));
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
