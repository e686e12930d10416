// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The top-down formulas against the kernel's, on seeded counts that are matched by their encodings. */
#include <inttypes.h>
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/wait.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

/* NOLINTBEGIN(cert-err34-c) */
static struct {
	char cpuid[64];
	uint64_t configs[32];
	double counts[32];
	char names[8][64];
	double shares[8];
	size_t nr_counts, nr_shares;
} one;

static bool next_case(FILE *file)
{
	char line[512];

	do
		if (!fgets(line, sizeof(line), file))
			return false;
	while (sscanf(line, "case %63s", one.cpuid) != 1);
	one.nr_counts = one.nr_shares = 0;
	while (fscanf(file, "value %" SCNx64 " %lf\n", &one.configs[one.nr_counts],
		      &one.counts[one.nr_counts]) == 2)
		one.nr_counts++;
	while (fscanf(file, "share %63s %lf\n", one.names[one.nr_shares],
		      &one.shares[one.nr_shares]) == 2)
		one.nr_shares++;
	return true;
}
/* NOLINTEND(cert-err34-c) */

static double count_of(const char *name)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	if (upmc_event_encode(name, &ours))
		return NAN;
	if (ours.type == PERF_TYPE_HARDWARE && ours.config == PERF_COUNT_HW_CPU_CYCLES)
		ours.config = one.cpuid[0] == 'G' ? 0x3c : one.cpuid[0] == 'A' ? 0x76 : 0x11;
	for (size_t i = 0; i < one.nr_counts; i++)
		if (one.configs[i] == ours.config)
			return one.counts[i];
	printf("# %s: the kernel's formulas do not use %s\n", one.cpuid, name);
	return NAN;
}

enum {
	AGREES,
	DIFFERS,
	ABSENT
};

static int check_case(void)
{
	double values[UPMC_MAX_EVENTS];
	struct upmc_plan *plan;
	int verdict = AGREES;

	setenv("UPMC_CPUID", one.cpuid, 1);
	if (upmc_plan_open(&plan, "topdown"))
		return ABSENT;
	for (size_t i = 0; i < plan->nr_events; i++)
		values[i] = count_of(plan->names[i]);
	for (size_t i = 0; i < one.nr_shares; i++) {
		double ours = upmc_formula_value(upmc_pair_find(plan->formulas, one.names[i]) ?: "",
						 plan->names, values, plan->nr_events);

		if (!(fabs(ours - one.shares[i]) < 1e-6)) {
			printf("# %s: %s is %f, not %f\n", one.cpuid, one.names[i], ours,
			       one.shares[i]);
			verdict = DIFFERS;
		}
	}
	return verdict;
}

TEST(each_formula_agrees_with_the_kernels)
{
	FILE *file = fopen("oracle", "r");
	unsigned int nr = 0;
	int status;

	ASSERT_NE(NULL, file);
	while (next_case(file)) {
		fflush(stdout);
		if (!fork()) {
			status = check_case();
			fflush(stdout);
			_exit(status);
		}
		wait(&status);
		ASSERT_TRUE(WIFEXITED(status));
		/* The small cores of Arrow Lake and Lunar Lake need fixed counters that upmc cannot detect. */
		if (WEXITSTATUS(status) == ABSENT && strstr(one.cpuid, "cpu_atom") &&
		    (strstr(one.cpuid, "-6-C") || strstr(one.cpuid, "-6-BD")))
			continue;
		EXPECT_EQ(AGREES, WEXITSTATUS(status)) TH_LOG("%s", one.cpuid);
		EXPECT_LE(4, one.nr_shares);
		nr++;
	}
	EXPECT_LE(12, nr);
	fclose(file);
}

TEST_HARNESS_MAIN
