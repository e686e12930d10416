// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result that a program makes of its own samples, and what is worked out from it. */
#include <errno.h>
#include <math.h>
#include <sys/auxv.h>

#include <kselftest_harness.h>
#include <upmc/bench.h>
#include <upmc/result.h>

#include "results.h"

static const struct upmc_pair formula = { .key = "twice", .value = "2 * instructions / cycles" };

static struct upmc_result *result;
static struct upmc_benchmark *benchmark;
static struct upmc_metric *series;

#define ADD(name, ...)                                                                            \
	upmc_result_add_series(&series, result, benchmark, name, (const double[]){ __VA_ARGS__ }, \
			       sizeof((const double[]){ __VA_ARGS__ }) / sizeof(double))

static void start(struct __test_metadata *_metadata)
{
	ASSERT_EQ(0, upmc_result_create(&result));
	result->formulas = &formula;
	ASSERT_EQ(0, upmc_result_add_benchmark(&benchmark, result, "first"));
	ASSERT_EQ(0, ADD(UPMC_TIME, 30, 10.25, 20));
}

TEST(a_file_has_all_that_was_added)
{
	const char *const events[] = { "cycles" };
	char folder[] = "/tmp/upmc-build-XXXXXX";
	struct upmc_result *copy;
	char *path;

	start(_metadata);
	EXPECT_TRUE(series->min == 10.25 && series->median == 20);
	ASSERT_EQ(0, upmc_result_add_benchmark(&benchmark, result, "second"));
	ASSERT_EQ(0, ADD(UPMC_TIME, 0x1p64));
	ASSERT_EQ(0, upmc_label("commit", "1a2b"));
	ASSERT_EQ(0, upmc_result_set_conditions(result, UPMC_BACKEND_PERF, events, 1, "why", NULL));

	ASSERT_NE(NULL, mkdtemp(folder));
	ASSERT_EQ(0, upmc_result_path(&path, folder));
	EXPECT_EQ(path, strstr(path, folder));
	ASSERT_EQ(0, upmc_result_write(result, path));
	ASSERT_EQ(0, read_result(&copy, path));
	unlink(path);
	rmdir(folder);
	free(path);

	EXPECT_STREQ("first", copy->benchmarks->name);
	EXPECT_EQ(3, copy->benchmarks->metrics->nr_samples);
	EXPECT_EQ(10, copy->benchmarks->metrics->counts[1]);
	EXPECT_EQ(UINT64_MAX, copy->benchmarks->next->metrics->counts[0]);
	EXPECT_STREQ("perf", upmc_pair_find(copy->conditions, "backend"));
	EXPECT_STREQ("cycles", upmc_pair_find(copy->conditions, "events"));
	EXPECT_STREQ("why", upmc_pair_find(copy->conditions, "left_out"));
	EXPECT_EQ(NULL, upmc_pair_find(copy->conditions, "build"));
	EXPECT_STREQ("1a2b", upmc_pair_find(copy->labels, "commit"));
	EXPECT_STREQ(formula.value, upmc_pair_find(copy->formulas, "twice"));
	upmc_result_free(copy);
}

TEST(what_a_file_cannot_hold_is_refused)
{
	const char *const events[] = { "cycles" };
	struct upmc_benchmark *nameless;
	char long_name[4098] = "";

	start(_metadata);
	EXPECT_EQ(-EINVAL, upmc_result_add_benchmark(&nameless, result, NULL));
	memset(long_name, 'x', sizeof(long_name) - 1);
	EXPECT_EQ(-EINVAL, upmc_result_add_benchmark(&nameless, result, long_name));
	EXPECT_EQ(-EINVAL, ADD(long_name, 1));
	EXPECT_EQ(-EINVAL, ADD(NULL, 1));
	EXPECT_EQ(-EINVAL, ADD("cycles", 1, -1));
	EXPECT_EQ(-EINVAL, ADD("cycles", NAN));
	EXPECT_EQ(-EINVAL, ADD("cycles", 0x1p65));
	for (int i = 0; i < UPMC_MAX_EVENTS; i++)
		ASSERT_EQ(0, ADD("cycles", 1));
	EXPECT_EQ(-E2BIG, ADD("cycles", 1));
	EXPECT_EQ(NULL, series);
	EXPECT_EQ(-EINVAL,
		  upmc_result_set_conditions(result, UPMC_BACKEND_AUTO, events, 1, NULL, NULL));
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

/* The C library's secrets are made of the same bytes. This is SipHash's first test vector. */
TEST(the_token_of_a_run_is_a_keyed_hash)
{
	unsigned char *key = (unsigned char *)getauxval(AT_RANDOM);

	for (int i = 0; i < 16; i++)
		key[i] = i;
	unsetenv("UPMC_RUN");
	EXPECT_STREQ("726fdb47dd0e0e31", upmc_pair_find(snapshot()->conditions, "run"));
}

TEST(a_table_shows_flaws_and_units)
{
	const struct upmc_benchmark *both[2];
	char text[1024] = "";
	FILE *file = fmemopen(text, sizeof(text), "w");

	start(_metadata);
	ASSERT_EQ(0, ADD("max-rss", 4096));
	ASSERT_EQ(0, upmc_result_add_benchmark(&benchmark, result, "second"));
	ASSERT_EQ(0, upmc_result_add_series(&series, result, benchmark, UPMC_TIME, NULL, 0));
	benchmark->flags = UPMC_BENCHMARK_RUNS;
	benchmark->flaw = "was interrupted";
	both[0] = result->benchmarks;
	both[1] = benchmark;
	ASSERT_EQ(0, upmc_bench_print(file, both, 2));
	fclose(file);
	EXPECT_NE(NULL, strstr(text, "max-rss (bytes)"));
	EXPECT_EQ(NULL, strstr(text, "first (not"));
	EXPECT_NE(NULL, strstr(text, "second (not whole)"));
	EXPECT_NE(NULL, strstr(text, "0 runs: it was interrupted\n"));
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

TEST(a_formula_takes_one_pass_if_it_can)
{
	char text[128] = "";

	start(_metadata);
	ASSERT_EQ(0, ADD("cycles", 4));
	ASSERT_EQ(0, ADD("instructions", 1));
	series->pass = 1;
	upmc_benchmark_derive(benchmark, spell, text);
	ASSERT_EQ(0, ADD("cycles", 2));
	series->pass = 1;
	upmc_benchmark_derive(benchmark, spell, text);
	EXPECT_STREQ("twice=0.5,split IPC=0.25,ratio twice=1 IPC=0.25,ratio ", text);
}

TEST_HARNESS_MAIN
