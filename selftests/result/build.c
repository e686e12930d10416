// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result that a program makes of its own samples, and what is worked out from it. */
#include <errno.h>
#include <math.h>

#include <kselftest_harness.h>
#include <upmc/result.h>

#include "results.h"

static const struct upmc_pair formula = { .key = "twice", .value = "2 * instructions / cycles" };

FIXTURE(built)
{
	struct upmc_result *result;
	struct upmc_benchmark *benchmark;
	struct upmc_metric *series;
	char folder[32];
};

#define ADD(name, ...)                                                             \
	upmc_result_add_series(&self->series, self->result, self->benchmark, name, \
			       (const double[]){ __VA_ARGS__ },                    \
			       sizeof((const double[]){ __VA_ARGS__ }) / sizeof(double))

FIXTURE_SETUP(built)
{
	ASSERT_EQ(0, upmc_result_create(&self->result));
	self->result->formulas = &formula;
	ASSERT_EQ(0, upmc_result_add_benchmark(&self->benchmark, self->result, "first"));
	ASSERT_EQ(0, ADD(UPMC_TIME, 30, 10.25, 20));
	snprintf(self->folder, sizeof(self->folder), "/tmp/upmc-build-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->folder));
}

FIXTURE_TEARDOWN(built)
{
	upmc_result_free(self->result);
	rmdir(self->folder);
}

TEST_F(built, a_file_has_all_that_was_added)
{
	const char *const events[] = { "cycles" };
	struct upmc_result *copy;
	char *path;

	EXPECT_TRUE(self->series->min == 10.25 && self->series->median == 20);
	ASSERT_EQ(0, upmc_result_add_benchmark(&self->benchmark, self->result, "second"));
	ASSERT_EQ(0, ADD(UPMC_TIME, 0x1p64));
	ASSERT_EQ(0, upmc_label("commit", "1a2b"));
	ASSERT_EQ(0, upmc_result_set_conditions(self->result, UPMC_BACKEND_PERF, events, 1, "why"));

	ASSERT_EQ(0, upmc_result_path(&path, self->folder));
	EXPECT_EQ(path, strstr(path, self->folder));
	ASSERT_EQ(0, upmc_result_write(self->result, path));
	ASSERT_EQ(0, read_result(&copy, path));
	unlink(path);
	free(path);

	EXPECT_STREQ("first", copy->benchmarks->name);
	EXPECT_EQ(3, copy->benchmarks->metrics->nr_samples);
	EXPECT_EQ(10, copy->benchmarks->metrics->counts[1]);
	EXPECT_EQ(UINT64_MAX, copy->benchmarks->next->metrics->counts[0]);
	EXPECT_STREQ("perf", upmc_pair_find(copy->conditions, "backend"));
	EXPECT_STREQ("cycles", upmc_pair_find(copy->conditions, "events"));
	EXPECT_STREQ("why", upmc_pair_find(copy->conditions, "left_out"));
	EXPECT_STREQ("1a2b", upmc_pair_find(copy->labels, "commit"));
	EXPECT_STREQ(formula.value, upmc_pair_find(copy->formulas, "twice"));
	upmc_result_free(copy);
}

TEST_F(built, what_a_file_cannot_hold_is_refused)
{
	const char *const events[] = { "cycles" };
	struct upmc_benchmark *nameless;

	EXPECT_EQ(-EINVAL, upmc_result_add_benchmark(&nameless, self->result, NULL));
	EXPECT_EQ(-EINVAL, ADD(NULL, 1));
	EXPECT_EQ(-EINVAL, ADD("cycles", 1, -1));
	EXPECT_EQ(-EINVAL, ADD("cycles", NAN));
	EXPECT_EQ(-EINVAL, ADD("cycles", 0x1p65));
	for (int i = 0; i < UPMC_MAX_EVENTS; i++)
		ASSERT_EQ(0, ADD("cycles", 1));
	EXPECT_EQ(-E2BIG, ADD("cycles", 1));
	EXPECT_EQ(NULL, self->series);
	EXPECT_EQ(-EINVAL,
		  upmc_result_set_conditions(self->result, UPMC_BACKEND_AUTO, events, 1, NULL));
}

TEST(a_bad_path_shows_before_the_file_is_written)
{
	char *path;

	EXPECT_EQ(-EINVAL, upmc_result_path(&path, ""));
	EXPECT_EQ(-ENOTDIR, upmc_result_path(&path, "/dev/null/r.json"));
	EXPECT_EQ(NULL, path);
	ASSERT_EQ(0, upmc_result_path(&path, "-"));
	EXPECT_STREQ("-", path);
	free(path);
}

static void spell(const struct upmc_derived *derived, void *text)
{
	if (!isnan(derived->value))
		sprintf(strchr(text, '\0'), "%s=%g%s%s ", derived->name, derived->value,
			derived->formula ? "" : ",ratio", derived->split ? ",split" : "");
}

TEST(formulas_come_first_and_replace_ratios_of_their_name)
{
	const struct upmc_pair own_ipc = { .key = "ipc", .value = "7" };
	const char *const names[] = { "cycles", "instructions" };
	const double values[] = { 4, 1 };
	char text[128] = "";

	upmc_derive(&formula, names, values, 2, spell, text);
	upmc_derive(&own_ipc, names, values, 2, spell, text);
	EXPECT_STREQ("twice=0.5 IPC=0.25,ratio ipc=7 ", text);
}

TEST_F(built, a_formula_takes_one_pass_if_it_can)
{
	char text[128] = "";

	ASSERT_EQ(0, ADD("cycles", 4));
	ASSERT_EQ(0, ADD("instructions", 1));
	self->series->pass = 1;
	upmc_benchmark_derive(self->benchmark, spell, text);
	ASSERT_EQ(0, ADD("cycles", 2));
	self->series->pass = 1;
	upmc_benchmark_derive(self->benchmark, spell, text);
	EXPECT_STREQ("twice=0.5,split IPC=0.25,ratio twice=1 IPC=0.25,ratio ", text);
}

TEST_HARNESS_MAIN
