// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The ratios that a report shows unasked. */
#include <math.h>

#include <kselftest_harness.h>
#include <upmc/result.h>

/* The first event counted 1, and the second 4. */
static double ratio_of(size_t i, const char *first, const char *second)
{
	const char *const names[] = { first, second };
	const double values[] = { 1, 4 };
	double ratio = -1;

	upmc_ratio(i, names, values, 2, &ratio);
	return ratio;
}

TEST(each_ratio_keeps_its_name_its_place_and_its_formula)
{
	static const char *const ratios[][3] = {
		{ "IPC", "instructions", "cycles" },
		{ "branch-miss%", "branch-misses", "branches" },
		{ "cache-miss%", "cache-misses", "cache-references" },
		{ "L1d-miss%", "L1-dcache-load-misses", "L1-dcache-loads" },
		{ "LLC-miss%", "LLC-load-misses", "LLC-loads" },
		{ "dTLB-miss%", "dTLB-load-misses", "dTLB-loads" },
	};
	double ratio;

	/* A report must not depend on the metrics of the machine that shows it. */
	setenv("UPMC_METRICS", "/no/such/file", 1);
	for (size_t i = 0; i < 6; i++) {
		EXPECT_STREQ(ratios[i][0], upmc_ratio(i, NULL, NULL, 0, &ratio));
		EXPECT_TRUE(isnan(ratio));
		EXPECT_TRUE(ratio_of(i, ratios[i][1], ratios[i][2]) == (i ? 25 : 0.25));
	}
	EXPECT_EQ(NULL, upmc_ratio(6, NULL, NULL, 0, &ratio));
}

TEST(an_event_may_have_another_name)
{
	EXPECT_TRUE(ratio_of(0, "INST_RETIRED", "cpu_cycles") == 0.25);
	EXPECT_TRUE(ratio_of(0, "instructions", "cpu-cycles") == 0.25);
	EXPECT_TRUE(ratio_of(1, "branch-misses", "branch-instructions") == 25);
	EXPECT_TRUE(ratio_of(3, "l1d_cache_refill", "l1d_cache") == 25);
}

TEST(both_events_count_the_same_modes)
{
	EXPECT_TRUE(ratio_of(0, "instructions:u", "cycles") == 0.25);
	EXPECT_TRUE(ratio_of(0, "instructions:k", "cycles:k") == 0.25);
	EXPECT_TRUE(isnan(ratio_of(0, "instructions:k", "cycles")));
}

TEST_HARNESS_MAIN
