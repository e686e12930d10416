// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The arithmetic of the test for constant time, on samples from a seeded model. */
#include <math.h>
#include <stdlib.h>

#include <kselftest_harness.h>

#include "bench/leak.h"

#define SAMPLES 2000
#define TRIALS 100

static uint64_t counts[2][SAMPLES];

static struct upmc_evidence judge(const char *name, size_t n)
{
	const struct upmc_metric a = { .name = name, .nr_samples = n, .counts = counts[0] };
	const struct upmc_metric b = { .name = name, .nr_samples = n, .counts = counts[1] };

	return upmc_test_for_leak(&a, &b, 1);
}

/* The classes are 1000 +- 30 and 1010 +- 40, so the standard error is 50 / sqrt(n - 1). */
TEST(t_is_welchs)
{
	struct upmc_evidence evidence;

	for (size_t i = 0; i < SAMPLES; i++) {
		counts[0][i] = 970 + i % 2 * 60;
		counts[1][i] = 970 + i % 2 * 80;
	}
	evidence = judge(UPMC_TIME, 26);
	EXPECT_TRUE(fabs(evidence.t - 1) < 1e-9);
	EXPECT_TRUE(fabs(evidence.difference - 10) < 1e-9);
	evidence = judge(UPMC_TIME, 626);
	EXPECT_TRUE(fabs(evidence.t - 5) < 1e-9);
	EXPECT_TRUE(evidence.leak);
	EXPECT_FALSE(evidence.exact);
}

struct machine {
	double noise; /* the mean of what is added to each sample, exponentially distributed */
	double step; /* of the clock */
	double interrupted; /* the share of samples that take a millisecond longer */
};

static const struct machine machines[] = {
	{ .noise = 30, .step = 1 },
	{ .noise = 30, .step = 10, .interrupted = 0.005 },
	{ .noise = 300, .step = 10, .interrupted = 0.05 },
	{ .noise = 1, .step = 1000 },
};

static struct upmc_evidence simulate(const struct machine *machine, double difference)
{
	for (size_t input_class = 0; input_class < 2; input_class++) {
		for (size_t i = 0; i < SAMPLES; i++) {
			double ns = 100 + (double)input_class * difference -
				    machine->noise * log(drand48());

			if (drand48() < machine->interrupted)
				ns += 1e6;
			counts[input_class][i] =
				(uint64_t)(floor(ns / machine->step + drand48()) * machine->step);
		}
	}
	return judge(UPMC_TIME, SAMPLES);
}

TEST(it_sees_what_it_claims_to_and_nothing_where_there_is_nothing)
{
	srand48(1);
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		int false_alarms = 0, found = 0;

		for (int trial = 0; trial < TRIALS; trial++) {
			struct upmc_evidence evidence = simulate(&machines[i], 0);

			false_alarms += evidence.leak;
			found += simulate(&machines[i], evidence.resolution).leak;
		}
		EXPECT_EQ(0, false_alarms) TH_LOG("machine %zu", i);
		EXPECT_LE(TRIALS * 9 / 10, found) TH_LOG("machine %zu", i);
	}
}

TEST(interrupts_do_not_drown_a_leak)
{
	srand48(2);
	EXPECT_TRUE(simulate(&machines[2], 100).leak);
}

static void fill(uint64_t count0, uint64_t count1)
{
	for (size_t i = 0; i < SAMPLES; i++) {
		counts[0][i] = count0;
		counts[1][i] = count1;
	}
}

TEST(exact_counts_that_differ_are_a_leak)
{
	struct upmc_evidence evidence;

	fill(500, 499);
	evidence = judge("instructions", 20);
	EXPECT_TRUE(evidence.leak && evidence.exact && isinf(evidence.t));
	EXPECT_TRUE(evidence.difference == -1);

	/* The two means are equal. */
	fill(500, 500);
	for (size_t i = 0; i < SAMPLES; i += 20) {
		counts[1][i] = 499;
		counts[1][i + 1] = 501;
	}
	EXPECT_TRUE(judge("instructions", SAMPLES).leak);
}

/* On x86 an interrupt adds to the count of instructions. */
TEST(a_few_odd_counts_are_none)
{
	struct upmc_evidence evidence;
	size_t odd;

	fill(500, 500);
	counts[1][7] = counts[1][8] = counts[1][9] = 501;
	evidence = judge("instructions", SAMPLES);
	EXPECT_TRUE(evidence.exact && !evidence.leak);

	fill(500, 500);
	odd = (size_t)round(evidence.resolution * SAMPLES);
	ASSERT_GT(SAMPLES / 40, odd);
	while (odd--)
		counts[1][odd] = 501;
	EXPECT_TRUE(judge("instructions", SAMPLES).leak);
}

TEST(a_clock_that_stands_still_could_see_nothing)
{
	fill(0, 0);
	EXPECT_TRUE(isinf(judge(UPMC_TIME, SAMPLES).resolution));
}

TEST_HARNESS_MAIN
