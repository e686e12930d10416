// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets get every counter that counts, and no other. */
#include "kmod/x86/pmu.h"

static bool boot_is(const char *name)
{
	return !strcmp(getenv("UPMC_TEST_BOOT"), name);
}

/* The model's Broadwell has no fault in its upper four. They are left out by rule. */
static uint32_t sound_counters(void)
{
	if (boot_is("frozen"))
		return is_amd() ? 0x37 : 0x7;
	if (boot_is("silvermont"))
		return 0x3;
	return boot_is("eight") ? 0xff : 0xf;
}

static int nr_general(void)
{
	if (is_amd())
		return 6;
	if (boot_is("silvermont"))
		return 2;
	if (boot_is("eight") || boot_is("broadwell"))
		return 8;
	return 4;
}

/* Fills the counters with one event, of which a round of spin() has @per_round. */
static void expect_largest_set_exact(struct __test_metadata *_metadata, struct upmc_set **set,
				     const char *event, uint64_t per_round)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	char events[UPMC_MAX_EVENTS * sizeof("instructions,")] = "", *end = events;
	unsigned int nr = __builtin_popcount(sound_counters());
	uint64_t counts[UPMC_MAX_EVENTS];
	struct upmc_set *extra;
	uint32_t used = 0;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_module_info(&info));
	EXPECT_EQ(sound_counters(), info.counters);
	for (unsigned int i = 0; i < nr; i++)
		end = stpcpy(stpcpy(end, event), ",");
	ASSERT_OK(upmc_open(set, events, MODULE_OPTS()));
	ASSERT_OK(measure_spin(*set, 100, counts, nr));
	for (unsigned int i = 0; i < nr; i++) {
		EXPECT_COUNT(counts[i], 100 * per_round);
		used |= 1U << (*set)->page->index[i];
	}
	EXPECT_EQ(sound_counters(), used);
	EXPECT_ERROR(upmc_open(&extra, "instructions", MODULE_OPTS()), ENOSPC, "only 0");
}

TEST_F(x86, the_largest_set_is_exact_in_every_event)
{
	expect_largest_set_exact(_metadata, &self->set, "instructions", SPIN_LENGTH);
}

/* KVM can back instructions with a fixed counter of its host, but not branches. */
TEST_F(x86, the_largest_set_is_exact_in_events_that_need_a_general_counter)
{
	expect_largest_set_exact(_metadata, &self->set, "branches", 1);
}

struct census {
	int placed, counting;
};

/* Asks perf for more pinned events of one kind than any CPU has counters. */
static struct census take_census(struct __test_metadata *_metadata, uint64_t config)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .config = config, .pinned = 1 };
	struct census census = {};
	uint64_t count;
	int fds[10];

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		ASSERT_LE(0, fds[i] = open_perf_event(&attr, 0, -1, -1));
	spin(1000);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		if (read(fds[i], &count, sizeof(count)) > 0) {
			census.placed++;
			census.counting += count >= 1000;
		}
		close(fds[i]);
	}
	return census;
}

/* Perf's own driver shows that the model has these counters, and which of them stands still. */
TEST_F(x86, perf_sees_the_same_hardware)
{
	struct census branches, ref_cycles;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	branches = take_census(_metadata, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	EXPECT_EQ(nr_general(), branches.placed);
	EXPECT_EQ(nr_general() - boot_is("frozen"), branches.counting);
	if (is_amd())
		return;

	/* Only fixed counter 2 counts these. */
	ref_cycles = take_census(_metadata, PERF_COUNT_HW_REF_CPU_CYCLES);
	EXPECT_EQ(1, ref_cycles.placed);
	EXPECT_EQ(!boot_is("frozen-fixed"), ref_cycles.counting);
}

/* Intel has a fixed counter for each of these, in the guest and in the host. AMD has none. */
TEST_F(x86, perf_sees_cycles_and_instructions_on_a_frozen_counter_of_intel)
{
	static const uint64_t configs[] = { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS };

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		struct census census = take_census(_metadata, configs[i]);

		if (is_amd()) {
			EXPECT_EQ(nr_general(), census.placed);
			EXPECT_EQ(nr_general() - 1, census.counting);
		} else {
			EXPECT_EQ(nr_general() + 1, census.placed);
			EXPECT_EQ(nr_general() + 1, census.counting);
		}
	}
}

TEST_HARNESS_MAIN
