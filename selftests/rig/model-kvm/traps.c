// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The emulated PMU under a hypervisor, with perf alone. */
#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

static __attribute__((noinline)) uint64_t count_with_vectors(struct upmc_set *set)
{
	uint64_t before = 0, after = 0;

	upmc_read(set, &before, 1);
	spin(4000);
#ifdef __aarch64__
	asm volatile("movi v16.2d, #0" ::: "v16");
#endif
	upmc_read(set, &after, 1);
	return after - before;
}

/* Once the hypervisor has run another task, it traps the guest's next use of vector registers. */
TEST(an_instruction_that_traps_and_runs_again_counts_once)
{
	struct upmc_set *set;
	uint64_t first;

	setenv("UPMC_BACKEND", "perf", 1);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	count_with_vectors(set);
	first = count_with_vectors(set);
	ASSERT_LE(4000 * SPIN_LENGTH, first);
	for (int i = 0; i < 400; i++)
		ASSERT_EQ(first, count_with_vectors(set));
}

TEST_HARNESS_MAIN
