// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The ratios that a report shows unasked. */
#include <errno.h>
#include <math.h>

#include <kselftest_harness.h>
#include <upmc/metrics.h>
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

TEST(each_ratio_is_its_metric_on_every_cpu)
{
	static const char *const metrics[] = { "ipc",
					       "perf.branch_miss_rate",
					       "perf.cache_miss_rate",
					       "perf.l1d_miss_rate",
					       "perf.llc_miss_rate",
					       "perf.dtlb_miss_rate" };
	static const char *const ids[] = { "GenuineIntel-6-8F-4/cpu", "AuthenticAMD-25-11-0/cpu",
					   "0x410fd0c1/cpu" };
	const double values[] = { 1, 4 };

	for (size_t i = 0; i < 3; i++) {
		setenv("UPMC_CPUID", ids[i], 1);
		for (size_t j = 0; j < 6; j++) {
			struct upmc_plan *plan;
			int err = upmc_plan_open(&plan, metrics[j]);

			/* A real PMU under the test may lack the events. */
			if (err == -EOPNOTSUPP && strstr(upmc_errmsg(), "cannot count"))
				continue;
			ASSERT_EQ(0, err) TH_LOG("%s", upmc_errmsg());
			ASSERT_EQ(2, plan->nr_events);
			EXPECT_TRUE(
				ratio_of(j, plan->names[0], plan->names[1]) ==
				upmc_formula_value(plan->formulas->value, plan->names, values, 2));
			upmc_plan_close(plan);
		}
	}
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
