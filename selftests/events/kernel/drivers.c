// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The rules for one of the kernel's PMU drivers must not refuse the raw events of another. */
#include <kselftest_harness.h>

#include "events/pmu.h"

/* This machine has no PMU of these names, so sysfs lists no events for them. */
static bool lacks(const char *name, uint64_t config)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	snprintf(pmu.name, sizeof(pmu.name), "%s", name);
	return upmc_pmu_lacks(&pmu, config);
}

#ifdef __x86_64__
TEST(only_intel_must_list_slots)
{
	setenv("UPMC_CPUID", "AuthenticAMD-23-1-0/cpu", 1);
	EXPECT_FALSE(lacks("unlisted", 0x0400));
	EXPECT_FALSE(lacks("unlisted", 0x8000));
}
#else
TEST(only_cores_with_arms_numbers_must_list_their_events)
{
	/* These drivers list nothing, and those of Qualcomm's cores take 20 bits. */
	EXPECT_FALSE(lacks("armv6_1176", 0x07));
	EXPECT_FALSE(lacks("armv7_krait", 0x08));
	EXPECT_FALSE(lacks("armv7_scorpion", 0x10052));
	EXPECT_TRUE(lacks("armv7_cortex_a7", 0x08));
	EXPECT_TRUE(lacks("armv7_cortex_a7", 0x10052));
}
#endif

TEST_HARNESS_MAIN
