// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets get no counter that stands still. Here that is counter 3 of the last CPU. */
#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define EVENT_COUNTERS 0x3f
#define FROZEN 0x08
#define NR_COUNTERS 6
#define ROUNDS 4000

static const struct upmc_opts on_module = { sizeof(on_module), .backend = UPMC_BACKEND_MODULE };

static int last_cpu(void)
{
	return !strcmp(getenv("UPMC_TEST_BOOT"), "late-frozen");
}

static int open_oracles(struct upmc_set **set, unsigned int nr)
{
	char events[NR_COUNTERS * sizeof(ORACLE_EVENT ",")] = "", *end = events;

	while (nr--)
		end = stpcpy(end, ORACLE_EVENT ",");
	return upmc_open(set, events, &on_module);
}

/* This must come first, while a late CPU has never been online. */
TEST(no_set_counts_on_the_frozen_counter)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	uint64_t counts[NR_COUNTERS];
	struct upmc_set *set;
	uint32_t used = 0;

	if (last_cpu()) {
		ASSERT_OK(open_oracles(&set, NR_COUNTERS));
		ASSERT_EQ(0, pin_thread(0, 0));
		ASSERT_EQ(0, set_cpu_online(last_cpu(), true));
		ASSERT_OK(measure_oracle(set, ROUNDS, counts, NR_COUNTERS));
		ASSERT_EQ(0, pin_thread(0, last_cpu()));
		EXPECT_ERROR(measure_oracle(set, ROUNDS, counts, NR_COUNTERS), ESTALE, "core type");
		upmc_close(set);
	}

	ASSERT_OK(upmc_module_info(&info));
	EXPECT_EQ(EVENT_COUNTERS & ~FROZEN, info.counters & EVENT_COUNTERS);
	EXPECT_ERROR(open_oracles(&set, NR_COUNTERS), ENOSPC, "only 5");
	ASSERT_OK(open_oracles(&set, NR_COUNTERS - 1));
	ASSERT_OK(measure_oracle(set, ROUNDS, counts, NR_COUNTERS - 1));
	for (unsigned int i = 0; i < NR_COUNTERS - 1; i++) {
		EXPECT_COUNT(counts[i], ROUNDS * ORACLE_STEP);
		used |= 1U << set->page->index[i];
	}
	EXPECT_EQ(EVENT_COUNTERS & ~FROZEN, used);
}

/* The module borrows every counter when it is loaded. Perf also shows that one does stand still. */
TEST(the_trial_leaves_perf_its_counts)
{
	struct neighbour_count count;
	int fds[NR_COUNTERS];

	ASSERT_EQ(0, pin_thread(0, last_cpu()));
	ASSERT_EQ(0, try_unload_module());
	for (int i = 0; i < NR_COUNTERS; i++)
		ASSERT_LE(0, fds[i] = neighbour_open(NEIGHBOUR_PINNED, -1, last_cpu()));
	spin(ROUNDS);
	ASSERT_EQ(0, try_load_module());
	spin(ROUNDS);
	for (int i = 0; i < NR_COUNTERS; i++) {
		ASSERT_EQ(0, neighbour_read(fds[i], &count));
		if (1U << i == FROZEN) {
			EXPECT_GT(ROUNDS * SPIN_LENGTH / 10, count.value);
		} else {
			EXPECT_BETWEEN(2 * ROUNDS * SPIN_LENGTH, count.value,
				       3 * ROUNDS * SPIN_LENGTH);
		}
	}
}

TEST_HARNESS_MAIN
