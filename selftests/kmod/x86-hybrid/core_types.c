// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets on a CPU with a big core (0) and a small one (1), each with a perf PMU of its own. */
#include "kmod/x86/pmu.h"

TEST(both_types_are_known_and_share_four_counters)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	ASSERT_OK(upmc_module_info(&info));
	EXPECT_EQ(2, info.nr_core_types);
	EXPECT_EQ(0xf, info.counters);
}

static __attribute__((noinline)) int count_tour(struct upmc_set *set, unsigned long rounds,
						uint64_t *count)
{
	uint64_t before;
	int err = upmc_read(set, &before, 1);

	for (int cpu = 0; !err && cpu < 4; cpu++) {
		err = pin_thread(0, cpu % 2);
		spin(rounds);
	}
	if (!err)
		err = upmc_read(set, count, 1);
	*count -= before;
	return err;
}

TEST(generic_events_count_across_both)
{
	uint64_t few = 0, many = 0;
	struct upmc_set *set;

	/* Flexible events on each core show that each PMU keeps them off the set's counters. */
	for (int i = 0; i < 16; i++)
		ASSERT_LE(0, neighbour_open(0, -1, i % 2));
	ASSERT_OK(upmc_open(&set, FULL_SET, MODULE_OPTS()));
	ASSERT_OK(count_tour(set, 1, &few));
	ASSERT_OK(count_tour(set, 10001, &many));
	EXPECT_COUNT(many - few, 4 * 10000 * SPIN_LENGTH);
}

TEST(a_raw_event_is_tied_to_one_type)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "r00c0", MODULE_OPTS()), EXDEV, "core type");
	for (int cpu = 0; cpu < 2; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_open(&set, "r00c0,r0124", MODULE_OPTS()));
		EXPECT_EXACT(set);
		ASSERT_EQ(0, pin_thread(0, !cpu));
		EXPECT_LOST(set, "core type");
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_reset(set));
		EXPECT_EXACT(set);
		upmc_close(set);
	}
}

TEST(each_type_takes_a_cpu_set)
{
	struct upmc_set *set;
	uint64_t count;

	for (int cpu = 0; cpu < 2; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_open(&set, "r00c0", MODULE_OPTS(.flags = UPMC_CPU, .cpu = cpu)));
		spin(4000);
		ASSERT_OK(upmc_read(set, &count, 1));
		EXPECT_LE(4000 * SPIN_LENGTH, count);
		upmc_close(set);
	}
}

/* A plain perf event would count on the big core alone, and say nothing. */
TEST(the_perf_back_end_never_gives_a_silent_zero)
{
	struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_PERF };
	uint64_t few = 0, many = 0;
	struct upmc_set *set;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open(&set, "instructions", &opts));
	EXPECT_EXACT(set);
	if (!count_tour(set, 1, &few) && !count_tour(set, 10001, &many))
		EXPECT_GT(1000, many - few - 4 * 10000 * SPIN_LENGTH + 500);
}

TEST(the_perf_back_end_reads_common_counters_without_a_system_call)
{
	struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_PERF };
	struct upmc_set *set;

	for (int cpu = 0; cpu < 2; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_open(&set, "instructions,r00c4", &opts));
		/* The mappings keep the events alive, and read(2) has nothing left to read. */
		for (int fd = 3; fd < 64; fd++)
			close(fd);
		EXPECT_EXACT(set);
		upmc_close(set);
	}
}

TEST_HARNESS_MAIN
