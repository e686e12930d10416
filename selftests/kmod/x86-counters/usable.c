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
	return boot_is("eight") ? 0xff : 0xf;
}

TEST_F(x86, the_largest_set_is_exact_in_every_event)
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
		end = stpcpy(end, "instructions,");
	ASSERT_OK(upmc_open(&self->set, events, MODULE_OPTS()));
	ASSERT_OK(measure_spin(self->set, 100, counts, nr));
	for (unsigned int i = 0; i < nr; i++) {
		EXPECT_COUNT(counts[i], 100 * SPIN_LENGTH);
		used |= 1U << self->set->page->index[i];
	}
	EXPECT_EQ(sound_counters(), used);
	EXPECT_ERROR(upmc_open(&extra, "instructions", MODULE_OPTS()), ENOSPC, "only 0");
}

/* Perf's own driver shows that the model has these counters, and which of them stands still. */
TEST_F(x86, perf_sees_the_same_hardware)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.pinned = 1,
	};
	int fds[9], placed = 0, counting = 0;
	uint64_t count;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		ASSERT_LE(0, fds[i] = open_perf_event(&attr, 0, -1, -1));
	spin(1000);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		if (read(fds[i], &count, sizeof(count)) > 0) {
			placed++;
			counting += count >= 1000;
		}
		close(fds[i]);
	}
	EXPECT_EQ(!boot_is("frozen") ? 8 : is_amd() ? 6 : 4, placed);
	EXPECT_EQ(placed - boot_is("frozen"), counting);
}

TEST_HARNESS_MAIN
