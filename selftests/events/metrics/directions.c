// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which way a metric is better: from its definition, through a result file, to the answer. */
#include <kselftest_harness.h>

#include <upmc/metrics.h>
#include <upmc/region.h>

#include "metric_file.h"
#include "workload.h"

#define LOWER UPMC_BETTER_LOWER
#define HIGHER UPMC_BETTER_HIGHER
#define UNKNOWN UPMC_BETTER_UNKNOWN

/* Gives the direction of @name in the plan of @list, or the error. */
static int planned(const char *list, const char *name)
{
	struct upmc_plan *plan;
	int ret = upmc_plan_open(&plan, list);

	if (ret)
		return ret;
	ret = upmc_which_is_better(plan->formulas, name);
	upmc_plan_close(plan);
	return ret;
}

/* As a released file has it. */
static enum upmc_better unstated(const char *name, const char *formula)
{
	const struct upmc_pair pair = { .key = name, .value = formula };

	return upmc_which_is_better(&pair, name);
}

TEST(a_list_states_directions)
{
	const char *list = "ticks HIGHER \t a = ticks / time; Lower b=ticks/time,c = ticks / time";
	struct upmc_plan *plan;

	EXPECT_EQ(HIGHER, planned(list, "A"));
	EXPECT_EQ(LOWER, planned(list, "b"));
	EXPECT_EQ(UNKNOWN, planned(list, "c"));
	ASSERT_OK(upmc_plan_open(&plan, list));
	EXPECT_STREQ("ticks", plan->events);
	EXPECT_STREQ("a", plan->formulas->key);
	EXPECT_STREQ("ticks / time", plan->formulas->value);
	upmc_plan_close(plan);

	EXPECT_EQ(HIGHER, planned("higher x = ticks", "x"));
	EXPECT_EQ(LOWER, planned("lower ipc = cycles / instructions", "IPC"));
	EXPECT_EQ(HIGHER, planned("x = ticks, higher x = ticks, x = ticks", "x"));
	EXPECT_ERROR(planned("lower x = ticks, higher x = ticks", "x"), EINVAL, "both higher and");
	EXPECT_ERROR(planned("higher ipc", "ipc"), EINVAL, "NAME = FORMULA after \"higher\"");
}

TEST(a_file_states_directions)
{
	use_file(" Higher\ta = ticks\nb = ticks / time\nlower c = ticks / time");
	EXPECT_EQ(HIGHER, planned("a:uk", "a:uk"));
	EXPECT_EQ(UNKNOWN, planned("b", "b"));
	EXPECT_EQ(LOWER, planned("c", "c"));
	use_file("\nhighest a = ticks");
	EXPECT_ERROR(planned("a", "a"), EINVAL, "line 2: a name has no spaces, and only one");
}

TEST(a_metric_may_have_the_name_of_a_direction)
{
	struct upmc_plan *plan;

	EXPECT_EQ(LOWER, planned("higher = ticks", "higher"));
	EXPECT_EQ(HIGHER, planned("higher lower = ticks", "lower"));
	EXPECT_EQ(LOWER, planned("higher_x = ticks", "higher_x"));

	use_file("higher = 2 * ticks");
	ASSERT_OK(upmc_plan_open(&plan, "higher x = ticks / time"));
	EXPECT_STREQ("higher", plan->formulas->key);
	EXPECT_EQ(UNKNOWN, upmc_which_is_better(plan->formulas, "x"));
	upmc_plan_close(plan);
}

TEST(a_metric_follows_those_that_it_is_made_of)
{
	EXPECT_EQ(HIGHER, planned("x = ipc", "x"));
	EXPECT_EQ(HIGHER, planned("higher a = ticks, b = (a), x = 2 * b / 3 + a - 1", "x"));
	EXPECT_EQ(LOWER, planned("x = 4 - ipc", "x"));
	EXPECT_EQ(LOWER, planned("lower x = ipc", "x"));
	EXPECT_EQ(UNKNOWN, planned("x = ipc + ticks", "x"));
	EXPECT_EQ(UNKNOWN, planned("x = ipc / ticks", "x"));
	EXPECT_EQ(HIGHER, planned("ipc = ticks / time, x = ipc", "x"));
}

TEST(what_states_nothing_goes_by_its_name)
{
	double value;
	const char *name;

	/* Neither of these has a say. */
	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	use_file("lower ipc = ticks\nhigher x = ticks");
	EXPECT_EQ(HIGHER, unstated("IPC:u", "instructions:u / cycles:u"));
	EXPECT_EQ(HIGHER, unstated("topdown.retiring", "100 * (r8000 / r0400)"));
	EXPECT_EQ(LOWER, unstated("topdown.smt_contention:uk", "a / b"));
	EXPECT_EQ(LOWER, unstated("papi_l2_dcm", "r4f2e - r2424"));
	EXPECT_EQ(UNKNOWN, unstated("ipc2", "a / b"));
	EXPECT_EQ(UNKNOWN, unstated("topdown", "a / b"));
	EXPECT_EQ(UNKNOWN, unstated("x", "a / b"));

	EXPECT_EQ(LOWER, upmc_which_is_better(NULL, "Time"));
	EXPECT_EQ(LOWER, upmc_which_is_better(NULL, "cpu/event=0xc2,umask=1/u"));
	EXPECT_EQ(HIGHER, upmc_which_is_better(NULL, upmc_ratio(0, NULL, NULL, 0, &value)));
	for (size_t i = 1; (name = upmc_ratio(i, NULL, NULL, 0, &value)); i++)
		EXPECT_EQ(LOWER, unstated(name, "a / b"));
}

TEST(what_only_rises_is_better_when_lower)
{
	EXPECT_EQ(LOWER, unstated("x", "page-faults * 4"));
	EXPECT_EQ(LOWER, unstated("x", "cycles / (10 * 100) - 5"));
	EXPECT_EQ(LOWER, unstated("x", "max(cpu/event=1,umask=2/, b) + 2 * time + 0 / c"));
	EXPECT_EQ(LOWER, unstated("x", "a * time"));
	EXPECT_EQ(UNKNOWN, unstated("x", "flops / time"));
	EXPECT_EQ(UNKNOWN, unstated("x", "a - b"));
	EXPECT_EQ(UNKNOWN, unstated("x", "-a"));
	EXPECT_EQ(UNKNOWN, unstated("x", "1 / a"));
	EXPECT_EQ(UNKNOWN, unstated("x", "(a - 1) * b"));
	EXPECT_EQ(UNKNOWN, unstated("x", "sqrt(a)"));
}

/* The evaluator is the judge: a formula that is said to rise never falls when a count does. */
TEST(no_random_formula_is_wrongly_said_to_rise)
{
	static const char *const leaves[] = { "a", "b", "a", "b", "0", "2", "-3", "0.5" };
	static const char *const forms[] = { "(%s + %s)", "(%s - %s)",	 "(%s * %s)",
					     "(%s / %s)", "min(%s, %s)", "max(%s, %s)" };
	static const char *const names[] = { "a", "b" };
	unsigned int seed = 1, nr_rising = 0;

	for (int round = 0; round < 20000; round++) {
		char parts[4][128], formula[512];

		for (int i = 0; i < 2; i++)
			sprintf(parts[i], forms[rand_r(&seed) % 6], leaves[rand_r(&seed) % 8],
				leaves[rand_r(&seed) % 8]);
		sprintf(formula, forms[rand_r(&seed) % 6], parts[0], parts[1]);
		if (unstated("x", formula) != LOWER)
			continue;
		nr_rising++;
		for (int trial = 0; trial < 20; trial++) {
			double counts[] = { rand_r(&seed) % 6, rand_r(&seed) % 6 };
			double before = upmc_formula_value(formula, names, counts, 2);

			counts[trial % 2]++;
			ASSERT_FALSE(upmc_formula_value(formula, names, counts, 2) < before)
			TH_LOG("%s", formula);
		}
	}
	EXPECT_LT(1000, nr_rising);
}

TEST(every_built_in_metric_states_its_direction)
{
	FILE *file;
	char line[512], word[64], name[64];
	size_t nr = 0;

	snprintf(line, sizeof(line), "%s/lib/measure/metrics/builtin.txt",
		 getenv("UPMC_TEST_SOURCE"));
	file = fopen(line, "r");
	ASSERT_NE(NULL, file);
	while (fgets(line, sizeof(line), file)) {
		const char *expected = "lower";

		if (strchr("#[_\n", *line) || !strncmp(line, "cpu ", 4))
			continue;
		ASSERT_EQ(2, sscanf(line, "%63s %63s", word, name));
		if (!strcmp(name, "ipc") || !strcmp(name, "topdown.retiring"))
			expected = "higher";
		EXPECT_STREQ(expected, word);
		nr++;
	}
	fclose(file);
	EXPECT_LT(200, nr);
}

TEST(a_file_of_regions_keeps_the_directions)
{
	struct upmc_result *result;
	FILE *file = tmpfile();
	char path[32];

	setenv("UPMC_EVENTS", "higher a = ticks, lower b = ticks / time, c = ticks / time", 1);
	ASSERT_OK(upmc_region_begin("one"));
	ASSERT_OK(upmc_region_end("one"));
	ASSERT_OK(upmc_result_snapshot(&result));
	sprintf(path, "/dev/fd/%d", fileno(file));
	ASSERT_OK(upmc_result_write(result, path));
	upmc_result_free(result);

	rewind(file);
	ASSERT_OK(upmc_result_read(&result, file, "it"));
	EXPECT_EQ(HIGHER, upmc_which_is_better(result->formulas, "a"));
	EXPECT_EQ(LOWER, upmc_which_is_better(result->formulas, "b"));
	EXPECT_EQ(UNKNOWN, upmc_which_is_better(result->formulas, "c"));
	upmc_result_free(result);
}

static int read_with(const char *better)
{
	struct upmc_result *result;
	FILE *file = tmpfile();
	int ret;

	fprintf(file,
		"{\"format\":\"upmc-result\",\"version\":1,\"better\":%s,\"formulas\":{\"x\":\"a\"}}",
		better);
	rewind(file);
	ret = upmc_result_read(&result, file, "it");
	if (ret)
		return ret;
	ret = upmc_which_is_better(result->formulas, "x");
	upmc_result_free(result);
	return ret;
}

TEST(a_damaged_direction_is_refused)
{
	EXPECT_EQ(HIGHER, read_with("{\"x\":\"higher\"}"));
	EXPECT_ERROR(read_with("{\"x\":\"up\"}"), EBADMSG, "neither \"higher\" nor");
	EXPECT_ERROR(read_with("{\"x\":1}"), EBADMSG, "neither \"higher\" nor");
	EXPECT_ERROR(read_with("\"higher\""), EBADMSG, "is not an object");
}

TEST_HARNESS_MAIN
