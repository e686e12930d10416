// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * From Sandy Bridge to Haswell, the memory events of a set would leak into the counters of the
 * core's other thread. Broadwell and Silvermont have the same version of perfmon, but no such leak.
 */
#include "kmod/x86/pmu.h"

TEST(they_are_refused_only_where_they_leak)
{
	static const char *const events[] = { "r81d0", "r01d1", "r01d2", "r01d3" };
	bool leaks = !strcmp(getenv("UPMC_TEST_BOOT"), "haswell");

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct upmc_set *set = NULL;

		if (leaks) {
			EXPECT_ERROR(upmc_open(&set, events[i], MODULE_OPTS()), EINVAL, events[i]);
			continue;
		}
		ASSERT_OK(upmc_open(&set, events[i], MODULE_OPTS()));
		upmc_close(set);
	}
}

TEST_HARNESS_MAIN
