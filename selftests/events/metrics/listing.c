// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The list of this CPU's metrics, and a plan's passes, through the shared library. */
#include <kselftest_harness.h>

#include <upmc/metrics.h>

#include "metric_file.h"
#include "workload.h"

#define BOTH_LEVELS (UPMC_EVENT_USER | UPMC_EVENT_KERNEL)

static size_t count_named(const struct upmc_metrics *metrics, const char *name)
{
	const struct upmc_metrics_entry *entry;
	size_t found = 0;

	for (size_t i = 0; (entry = upmc_metrics_get(metrics, i)); i++)
		if (strcmp(entry->name, name) == 0)
			found++;
	return found;
}

TEST(the_list_has_each_metric_of_this_cpu_once)
{
	struct upmc_metrics *metrics;

	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	use_file(
		"ipc = _part # mine\n_part = ticks\ncpu other = Other\n[other]\nelsewhere = 1\n[]\nbare = 1");
	ASSERT_OK(upmc_metrics_open(&metrics));
	EXPECT_STREQ("ipc", upmc_metrics_get(metrics, 0)->name);
	EXPECT_STREQ("mine", upmc_metrics_get(metrics, 0)->description);
	EXPECT_STREQ("bare", upmc_metrics_get(metrics, 1)->name);
	EXPECT_STREQ("", upmc_metrics_get(metrics, 1)->description);
	EXPECT_EQ(1, count_named(metrics, "ipc"));
	EXPECT_EQ(1, count_named(metrics, "branch.mpki"));
	EXPECT_EQ(0, count_named(metrics, "_part"));
	EXPECT_EQ(0, count_named(metrics, "other"));
	EXPECT_EQ(0, count_named(metrics, "elsewhere"));
	EXPECT_EQ(NULL, upmc_metrics_get(metrics, SIZE_MAX));
	upmc_metrics_close(metrics);
}

TEST(a_listed_metric_has_a_plan_of_its_own)
{
	struct upmc_metrics *metrics;
	struct upmc_plan *plan;

	use_file("a = page-faults / ticks:u\na.b = task-clock");
	ASSERT_OK(upmc_metrics_open(&metrics));
	ASSERT_OK(upmc_metrics_plan(&plan, metrics, 0, BOTH_LEVELS));
	upmc_metrics_close(metrics);
	EXPECT_STREQ("page-faults:uk,ticks:u", plan->events);
	EXPECT_EQ(2, plan->nr_events);
	EXPECT_STREQ("a:uk", plan->formulas->key);
	EXPECT_STREQ("page-faults:uk / ticks:u", plan->formulas->value);
	EXPECT_EQ(NULL, plan->formulas->next);
	upmc_plan_close(plan);
}

TEST(the_list_names_its_errors)
{
	struct upmc_metrics *metrics;
	struct upmc_plan *plan;

	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	use_file("lacking = flops\nmisspelt = tickz\nless = misspelt-1");
	ASSERT_OK(upmc_metrics_open(&metrics));
	EXPECT_ERROR(upmc_metrics_plan(&plan, metrics, 0, 0), EOPNOTSUPP,
		     "no formula for this CPU");
	EXPECT_ERROR(upmc_metrics_plan(&plan, metrics, 1, 0), ENOENT, "\"tickz\"");
	EXPECT_ERROR(upmc_metrics_plan(&plan, metrics, 2, 0), ENOENT, "\"tickz\"");
	EXPECT_ERROR(upmc_metrics_plan(&plan, metrics, SIZE_MAX, 0), EINVAL, "no index");
	EXPECT_ERROR(upmc_metrics_plan(&plan, metrics, 0, ~0U), EINVAL, "levels");
	EXPECT_EQ(NULL, plan);
	upmc_metrics_close(metrics);

	use_file("a");
	EXPECT_ERROR(upmc_metrics_open(&metrics), EINVAL, "line 1");
	EXPECT_EQ(NULL, metrics);
	upmc_metrics_close(NULL);
}

/* Gives each pass as its size, its first name and its list; or the error message. */
static const char *passes_of(const char *list, uint64_t left_out, const struct upmc_opts *opts)
{
	static char text[256];
	struct upmc_pass *passes;
	struct upmc_plan *plan;
	char *end = text;

	if (upmc_plan_open(&plan, list))
		return upmc_errmsg();
	*end = '\0';
	if (upmc_passes_open(&passes, plan, left_out, opts))
		strcpy(text, "refused");
	for (const struct upmc_pass *pass = passes; pass; pass = pass->next)
		end += sprintf(end, "%zu %s %s;", pass->nr_events, pass->names[0], pass->events);
	upmc_passes_close(passes);
	upmc_plan_close(plan);
	return text;
}

TEST(passes_have_all_events_but_those_left_out)
{
	const char *list = "ticks, x = page-faults / task-clock";

	EXPECT_STREQ("3 ticks ticks,page-faults,task-clock;", passes_of(list, 0, NULL));
	EXPECT_STREQ("2 ticks ticks,task-clock;", passes_of(list, 2, NULL));
	EXPECT_STREQ("1 task-clock task-clock;", passes_of(list, 3, NULL));
	EXPECT_STREQ("", passes_of(list, UINT64_MAX, NULL));
	EXPECT_STREQ("", passes_of("x = 2 * time", 0, NULL));
}

TEST(passes_are_tried_with_the_given_options)
{
	const struct upmc_opts bad = { .size = sizeof(bad), .flags = 1U << 31 };
	const struct {
		struct upmc_opts opts;
		uint64_t more;
	} newer = { { .size = sizeof(newer) }, 1 };

	/* Nothing opens with these, so each event gets a pass to itself. */
	EXPECT_STREQ("1 ticks ticks;1 task-clock task-clock;",
		     passes_of("x = ticks / task-clock", 0, &bad));
	EXPECT_STREQ("refused", passes_of("ticks", 0, &newer.opts));
}

TEST_HARNESS_MAIN
