// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Definitions are parsed and matched once for a process, and no answer goes stale for that. */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include <kselftest_harness.h>

#include <upmc/metrics.h>

#include "events/table.h"
#include "machine.h"
#include "metric_file.h"
#include "metrics/lines.h"
#include "workload.h"

#define SKYLAKE "GenuineIntel-6-5E-3/cpu"
#define ZEN2 "AuthenticAMD-23-31-0/cpu"
#define NR_THREADS 4

static _Atomic int nr_parses, nr_matches;
static bool matching_fails;

/* The linker sends the library's calls through these. */
typeof(upmc_lines_parse) __real_upmc_lines_parse, __wrap_upmc_lines_parse;
typeof(upmc_match_cpu) __real_upmc_match_cpu, __wrap_upmc_match_cpu;

int __wrap_upmc_lines_parse(struct upmc_definition *items, size_t *nr, size_t capacity, char *text,
			    const char *file)
{
	nr_parses++;
	return __real_upmc_lines_parse(items, nr, capacity, text, file);
}

int __wrap_upmc_match_cpu(bool *matches, const char *id, const char *pattern)
{
	nr_matches++;
	if (matching_fails)
		return -EINVAL;
	return __real_upmc_match_cpu(matches, id, pattern);
}

/* Gives the first formula of @list, or the error message. */
static const char *formula_of(const char *list)
{
	static __thread char formula[256];
	struct upmc_plan *plan;

	if (upmc_plan_open(&plan, list))
		return upmc_errmsg();
	snprintf(formula, sizeof(formula), "%s", plan->formulas->value);
	upmc_plan_close(plan);
	return formula;
}

/* Changes the file of UPMC_METRICS in place, and leaves its time stamps as they were. */
static void rewrite_file(const char *content)
{
	FILE *file = fopen(getenv("UPMC_METRICS"), "r+e");
	struct stat old;

	fstat(fileno(file), &old);
	fputs(content, file);
	fflush(file);
	futimens(fileno(file), (struct timespec[]){ old.st_atim, old.st_mtim });
	fclose(file);
}

TEST(each_text_is_parsed_once_and_only_when_it_is_needed)
{
	struct upmc_metrics *metrics;

	EXPECT_EQ(0, atomic_load(&nr_parses));
	use_file("a = 1");
	for (int i = 0; i < 3; i++) {
		EXPECT_STREQ("1", formula_of("a"));
		EXPECT_EQ(UPMC_BETTER_HIGHER, upmc_which_is_better(NULL, "ipc"));
		ASSERT_OK(upmc_metrics_open(&metrics));
		upmc_metrics_close(metrics);
	}
	EXPECT_EQ(2, atomic_load(&nr_parses));
}

TEST(only_a_users_pattern_is_compiled_and_once_for_each_cpu)
{
	use_file("cpu mine = Genuine\n[mine]\nx = PAPI_TLB_IM\n[!mine]\nx = -PAPI_TLB_IM");
	/* Parsing the file tries its pattern too. */
	EXPECT_STREQ("1", formula_of("y = 1"));
	nr_matches = 0;
	for (int i = 0; i < 3; i++) {
		setenv("UPMC_CPUID", SKYLAKE, 1);
		EXPECT_STREQ("r0185", formula_of("y = x"));
		setenv("UPMC_CPUID", ZEN2, 1);
		EXPECT_STREQ("(-(r84 + r0785))", formula_of("y = x"));
	}
	EXPECT_EQ(2, atomic_load(&nr_matches));
}

TEST(a_failure_to_match_is_not_kept)
{
	use_file("cpu any = .\n[any]\na = 1\n[]\na = 2");
	EXPECT_STREQ("0", formula_of("b = 0"));
	matching_fails = true;
	formula_of("a");
	matching_fails = false;
	EXPECT_STREQ("1", formula_of("a"));
}

TEST(a_long_id_gets_its_formula_too)
{
	char id[UPMC_CPU_ID_SIZE];

	sprintf(id, SKYLAKE "%80s", "/smt");
	setenv("UPMC_CPUID", id, 1);
	EXPECT_STREQ("(r20010d / 2)", formula_of("x = _recovery"));
}

TEST(any_number_of_cpus_get_their_own_formulas)
{
	use_file("cpu odd = Mine-.*[13579]/\n[odd]\na = 1\n[]\na = 0");
	for (int i = 0; i < 100; i++) {
		char id[32], parity[2] = { '0' + i % 2 };

		sprintf(id, "Mine-%d/cpu", i % 50);
		setenv("UPMC_CPUID", id, 1);
		EXPECT_STREQ(parity, formula_of("a"));
	}
}

TEST(each_change_of_the_file_shows)
{
	use_file("cpu x = .\n[x]\nipc = 1\n[]\nipc = 3");
	EXPECT_STREQ("1", formula_of("ipc"));
	rewrite_file("cpu x = .\n[x]\nipc = 2");
	EXPECT_STREQ("2", formula_of("ipc"));
	rewrite_file("cpu x = ~");
	EXPECT_STREQ("3", formula_of("ipc"));
	rewrite_file("cpu x = (");
	for (int i = 0; i < 2; i++)
		EXPECT_NE(NULL, strstr(formula_of("ipc"), "line 1: \"(\" is not a regular"));
	setenv("UPMC_METRICS", "missing", 1);
	EXPECT_NE(NULL, strstr(formula_of("ipc"), "cannot read missing"));
	unsetenv("UPMC_METRICS");
	EXPECT_STREQ("instructions / cycles", formula_of("ipc"));
}

TEST(a_listing_keeps_the_file_that_it_was_made_from)
{
	struct upmc_metrics *metrics;
	struct upmc_plan *plan;

	use_file("a = 1");
	ASSERT_OK(upmc_metrics_open(&metrics));
	rewrite_file("b = 2");
	EXPECT_STREQ("2", formula_of("b"));
	ASSERT_OK(upmc_metrics_plan(&plan, metrics, 0, 0));
	EXPECT_STREQ("a", plan->formulas->key);
	EXPECT_STREQ("1", plan->formulas->value);
	upmc_plan_close(plan);
	upmc_metrics_close(metrics);
}

TEST(the_definitions_of_a_list_end_with_it)
{
	EXPECT_STREQ("7", formula_of("ipc = 7"));
	EXPECT_STREQ("instructions / cycles", formula_of("ipc"));
	use_file("a = 1");
	EXPECT_STREQ("7", formula_of("a = 7"));
	EXPECT_STREQ("1", formula_of("a"));
}

static int plan_is_wrong(void *unused)
{
	const char *formula = formula_of("x = a * PAPI_TLB_IM");

	return strcmp(formula, "1 * r0185") != 0 && strcmp(formula, "2 * r0185") != 0;
}

static _Atomic bool done;
static _Atomic int nr_wrong;

static void *keep_planning(void *unused)
{
	do
		nr_wrong += plan_is_wrong(NULL);
	while (!done);
	return NULL;
}

static void start_threads(pthread_t *threads)
{
	setenv("UPMC_CPUID", SKYLAKE, 1);
	use_file("cpu x = .\n[x]\na = 1");
	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, keep_planning, NULL);
}

static void join_threads(const pthread_t *threads)
{
	done = true;
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
}

TEST(threads_that_start_together_share_one_parse)
{
	pthread_t threads[NR_THREADS];

	start_threads(threads);
	join_threads(threads);
	EXPECT_EQ(0, atomic_load(&nr_wrong));
	EXPECT_EQ(2, atomic_load(&nr_parses));
}

TEST(threads_and_children_plan_while_the_file_changes)
{
	static const char *const texts[] = { "cpu x = .\n[x]\na = 1", "cpu x = .\n[x]\na = 2" };
	pthread_t threads[NR_THREADS];

	start_threads(threads);
	for (int i = 0; i < 100; i++) {
		rewrite_file(texts[i % 2]);
		nr_wrong += plan_is_wrong(NULL);
		/* A child may inherit a held lock of a sanitizer's allocator. */
		if (!dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace"))
			nr_wrong += reap(spawn(plan_is_wrong, NULL)) != 0;
	}
	join_threads(threads);
	EXPECT_EQ(0, atomic_load(&nr_wrong));
}

static int plan_in_plugin(void)
{
	void *plugin = dlopen("./plugin.so", RTLD_NOW);
	struct upmc_plan *plan;
	int err;

	if (!plugin)
		return -ENOENT;
	err = ((typeof(upmc_plan_open) *)dlsym(plugin, "upmc_plan_open"))(&plan, "a");
	upmc_plan_close(plan);
	dlclose(plugin);
	return err;
}

TEST(an_unloaded_plugin_leaves_no_file_in_memory)
{
	static char text[16 << 10] = "a = 1";
	size_t before;

	memset(text + strlen(text), '\n', sizeof(text) - strlen(text) - 1);
	use_file(text);
	ASSERT_OK(plan_in_plugin());
	before = mallinfo2().uordblks;
	for (int i = 0; i < 4; i++)
		ASSERT_OK(plan_in_plugin());
	EXPECT_GT(before + sizeof(text), mallinfo2().uordblks);
}

TEST_HARNESS_MAIN
