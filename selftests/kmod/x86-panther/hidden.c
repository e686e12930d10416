// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf sets a bit in the selectors of a CPU's events that hides their counters from user mode. */
#include "kmod/x86/pmu.h"
#include "rig/model-panther/stale.h"

/* Opens a set on all general counters, and checks each of them. */
static void expect_all_counters(struct __test_metadata *_metadata, struct upmc_set **set)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	char events[NR_GENERAL * sizeof("instructions,")], *end = events;
	uint64_t counts[NR_GENERAL];

	ASSERT_OK(upmc_module_info(&info));
	ASSERT_EQ(NR_GENERAL, __builtin_popcount(info.counters));
	for (int i = 0; i < NR_GENERAL; i++)
		end = stpcpy(end, "instructions,");
	ASSERT_OK(upmc_open(set, events, MODULE_OPTS()));
	ASSERT_OK(measure_spin(*set, 100, counts, NR_GENERAL));
	for (int i = 0; i < NR_GENERAL; i++)
		EXPECT_COUNT(counts[i], 100 * SPIN_LENGTH);
}

/* The bit does not keep the watchdog's event off its fixed counter. */
TEST_F(x86, the_watchdog_costs_no_general_counter)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	expect_all_counters(_metadata, &self->set);
}

/* The bit stays in the selector when the event goes. */
TEST_F(x86, a_set_reads_the_counters_that_perf_had_hidden)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	use_counters(0, NR_GENERAL);
	expect_all_counters(_metadata, &self->set);
}

TEST_HARNESS_MAIN
