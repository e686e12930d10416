// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The built-in metrics against the kernel's tables, on seeded counts that are matched by their encodings. */
#include <inttypes.h>
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <math.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "machine.h"

#define STALL_FRONTEND 0x23

/* NOLINTBEGIN(cert-err34-c) */
static struct {
	char cpuid[64];
	uint64_t configs[64], errata[16];
	double counts[64];
	char names[16][64];
	double figures[16];
	size_t nr_counts, nr_figures, nr_errata;
} one;

static bool next_case(FILE *file)
{
	char line[512];

	do
		if (!fgets(line, sizeof(line), file))
			return false;
	while (sscanf(line, "case %63s", one.cpuid) != 1);
	one.nr_counts = one.nr_figures = one.nr_errata = 0;
	while (fscanf(file, "value %" SCNx64 " %lf\n", &one.configs[one.nr_counts],
		      &one.counts[one.nr_counts]) == 2)
		one.nr_counts++;
	while (fscanf(file, "figure %63s %lf\n", one.names[one.nr_figures],
		      &one.figures[one.nr_figures]) == 2)
		one.nr_figures++;
	while (fscanf(file, "erratum %" SCNx64 "\n", &one.errata[one.nr_errata]) == 1)
		one.nr_errata++;
	return true;
}
/* NOLINTEND(cert-err34-c) */

static bool is_arm(void)
{
	return one.cpuid[0] == '0';
}

/* Gives the number that the kernel's drivers take for the event, or UINT64_MAX if it is not known. */
static uint64_t number_of(const char *name)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	if (upmc_event_encode(name, &ours))
		return UINT64_MAX;
	if (ours.type == PERF_TYPE_RAW)
		return ours.config;
	if (ours.type != PERF_TYPE_HARDWARE)
		return UINT64_MAX;
	if (ours.config == PERF_COUNT_HW_INSTRUCTIONS)
		return is_arm() ? 0x08 : 0xc0;
	if (ours.config == PERF_COUNT_HW_STALLED_CYCLES_FRONTEND && is_arm())
		return STALL_FRONTEND;
	if (ours.config != PERF_COUNT_HW_CPU_CYCLES)
		return UINT64_MAX;
	if (is_arm())
		return 0x11;
	return one.cpuid[0] == 'G' ? 0x3c : 0x76;
}

static double seeded_count(const char *name)
{
	uint64_t number = number_of(name);

	for (size_t i = 0; i < one.nr_counts; i++)
		if (one.configs[i] == number)
			return one.counts[i];
	printf("# %s: the kernel's formulas do not use %s\n", one.cpuid, name);
	return NAN;
}

/* A hypervisor that lets only the events for cycles and instructions through. */
static double filtered_count(const char *name)
{
	uint64_t number = number_of(name);

	if (name[0] != 'r' || (!is_arm() && (number & 0xff) == 0x3c))
		return seeded_count(name);
	return 0;
}

/* Returns an error if upmc refuses the metric. */
static int evaluate(double *value, const char *metric, double (*count_of)(const char *name))
{
	double values[UPMC_MAX_EVENTS];
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, metric);

	if (err)
		return err;
	for (size_t i = 0; i < plan->nr_events; i++)
		values[i] = count_of(plan->names[i]);
	*value = upmc_formula_value(plan->formulas->value, plan->names, values, plan->nr_events);
	upmc_plan_close(plan);
	return 0;
}

static bool is_topdown(const char *metric)
{
	return !strncmp(metric, "topdown.", strlen("topdown."));
}

/* The small cores of Arrow Lake and Lunar Lake need fixed counters that upmc cannot detect. */
static bool may_lack(const char *metric)
{
	return is_topdown(metric) && strstr(one.cpuid, "cpu_atom") &&
	       (strstr(one.cpuid, "-6-C") || strstr(one.cpuid, "-6-BD"));
}

static int check_figures(void *unused)
{
	int wrong = 0;

	for (size_t i = 0; i < one.nr_figures; i++) {
		double ours = NAN;
		int err = evaluate(&ours, one.names[i], seeded_count);

		if (err == -EOPNOTSUPP && (isnan(one.figures[i]) || may_lack(one.names[i])))
			continue;
		if (fabs(ours - one.figures[i]) < 1e-6)
			continue;
		printf("# %s: %s is %f, not %f\n", one.cpuid, one.names[i], ours, one.figures[i]);
		wrong = 1;
	}
	return wrong;
}

static int check_filtered(void *unused)
{
	int wrong = 0;

	for (size_t i = 0; i < one.nr_figures; i++) {
		double ours;

		if (!is_topdown(one.names[i]) || evaluate(&ours, one.names[i], filtered_count))
			continue;
		if (isnan(ours))
			continue;
		printf("# %s: %s is %f\n", one.cpuid, one.names[i], ours);
		wrong = 1;
	}
	return wrong;
}

/* Each case gets a process, since a process keeps to one CPU model. */
static void for_each_case(struct __test_metadata *_metadata, int (*check)(void *unused))
{
	size_t nr_shares = 0, nr_others = 0, nr_errata = 0;
	FILE *file = fopen("oracle", "r");

	ASSERT_NE(NULL, file);
	setvbuf(stdout, NULL, _IONBF, 0);
	while (next_case(file)) {
		setenv("UPMC_CPUID", one.cpuid, 1);
		EXPECT_EQ(0, reap(spawn(check, NULL))) TH_LOG("%s", one.cpuid);
		for (size_t i = 0; i < one.nr_figures; i++) {
			if (!is_topdown(one.names[i]))
				nr_others++;
			else if (!isnan(one.figures[i]))
				nr_shares++;
		}
		nr_errata += one.nr_errata;
	}
	EXPECT_LE(48, nr_shares);
	EXPECT_LE(100, nr_others);
	EXPECT_EQ(is_arm(), nr_errata > 0);
	fclose(file);
}

FIXTURE(kernel){};

static FIXTURE_SETUP(kernel)
{
}

static FIXTURE_TEARDOWN(kernel)
{
}

TEST_F_TIMEOUT(kernel, each_metric_means_the_same_on_every_cpu, 200)
{
	for_each_case(_metadata, check_figures);
}

TEST_F_TIMEOUT(kernel, events_that_count_nothing_give_no_share, 200)
{
	for_each_case(_metadata, check_filtered);
}

#ifdef __aarch64__
static bool has_erratum(const char *user, const char *event)
{
	for (size_t i = 0; i < one.nr_errata; i++) {
		if (one.errata[i] == number_of(event)) {
			printf("# %s: %s counts %s\n", one.cpuid, user, event);
			return true;
		}
	}
	return false;
}

static int check_errata(void *unused)
{
	const struct upmc_metrics_entry *entry;
	struct upmc_metrics *metrics;
	int wrong;

	if (!one.nr_errata)
		return 0;
	if (upmc_metrics_open(&metrics))
		return 1;
	wrong = has_erratum("perf", "stalled-cycles-frontend");
	for (size_t i = 0; (entry = upmc_metrics_get(metrics, i)); i++) {
		struct upmc_plan *plan;

		if (upmc_metrics_plan(&plan, metrics, i, 0))
			continue;
		for (size_t j = 0; j < plan->nr_events; j++)
			wrong |= has_erratum(entry->name, plan->names[j]);
		upmc_plan_close(plan);
	}
	upmc_metrics_close(metrics);
	return wrong;
}

TEST_F_TIMEOUT(kernel, no_metric_uses_an_event_with_an_erratum, 200)
{
	for_each_case(_metadata, check_errata);
}
#endif

TEST_HARNESS_MAIN
