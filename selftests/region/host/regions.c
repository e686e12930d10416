// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The bookkeeping of regions, which needs no PMU. */
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

#include <upmc/ticks.h>

#include <kselftest_harness.h>

#include "results.h"
#include "workload.h"

static int visit(const char *name)
{
	int err = upmc_region_begin(name);

	if (err)
		return err;
	return upmc_region_end(name);
}

TEST(calls_add_up_by_path_and_by_the_text_of_a_name)
{
	const struct upmc_thread *thread;
	char name[8];

	ASSERT_OK(regions_in_memory("ticks"));
	for (int i = 0; i < 30; i++) {
		snprintf(name, sizeof(name), "%c", 'a' + i % 2);
		ASSERT_OK(upmc_region_begin(name));
		ASSERT_OK(visit(i % 3 ? "x" : "a"));
		ASSERT_OK(upmc_region_end(i % 2 ? "b" : "a"));
	}
	thread = snapshot()->threads;
	EXPECT_EQ(6, thread->nr_regions);
	EXPECT_EQ(15, region_at(thread, "a")->calls);
	EXPECT_EQ(5, region_at(thread, "a/a")->calls);
	EXPECT_EQ(10, region_at(thread, "b/x")->calls);
	EXPECT_STREQ("ticks", thread->metrics[1]);
}

static void recurse(int depth, uint64_t *ticks)
{
	uint64_t start;

	upmc_region_begin("walk");
	if (depth > 1)
		recurse(depth - 1, ticks);
	for (start = upmc_ticks_now(); upmc_ticks_now() - start < 20000;)
		;
	*ticks += 20000;
	upmc_region_end("walk");
}

TEST(the_end_of_a_refused_begin_leaves_the_outer_regions_open)
{
	const struct upmc_thread *thread;
	uint64_t ticks = 0;

	ASSERT_OK(regions_in_memory("ticks"));
	recurse(1000, &ticks);
	thread = snapshot()->threads;
	EXPECT_LE(ticks, region_at(thread, "walk")->total[1]);
	EXPECT_EQ(2 * (1000 - UPMC_REGION_MAX_DEPTH), thread->errors);
}

TEST(an_end_before_any_begin_is_counted)
{
	ASSERT_OK(regions_in_memory("ticks"));
	EXPECT_EQ(-ENOENT, upmc_region_end("early"));
	ASSERT_OK(visit("later"));
	EXPECT_EQ(1, snapshot()->threads->errors);
	EXPECT_EQ(2, snapshot()->threads->nr_metrics);
}

TEST(time_is_in_nanoseconds)
{
	struct upmc_times before, after;
	uint64_t ns;

	ASSERT_OK(regions_in_memory(""));
	upmc_times_now(&before);
	ASSERT_OK(upmc_region_begin("sleep"));
	usleep(50000);
	ASSERT_OK(upmc_region_end("sleep"));
	upmc_times_now(&after);
	ns = region_at(snapshot()->threads, "sleep")->total[0];
	EXPECT_LT(49500000, ns);
	EXPECT_GT((after.elapsed_ns - before.elapsed_ns) * 101 / 100, ns);
}

TEST(a_mismatched_end_keeps_what_was_measured)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory(""));
	EXPECT_ERROR(upmc_region_end("early"), ENOENT, "in no region");
	ASSERT_OK(visit("done"));
	ASSERT_OK(upmc_region_begin("outer"));
	ASSERT_OK(upmc_region_begin("inner"));
	EXPECT_ERROR(upmc_region_end("outer"), EINVAL, "innermost open region is \"inner\"");
	EXPECT_ERROR(upmc_region_end(NULL), EINVAL, "inner");
	EXPECT_ERROR(upmc_region_read("done", NULL, 0), EINVAL, "\"done\"");
	ASSERT_OK(upmc_region_end("inner"));

	thread = snapshot()->threads;
	EXPECT_EQ(1, region_at(thread, "done")->calls);
	EXPECT_EQ(1, region_at(thread, "outer/inner")->calls);
	EXPECT_EQ(1, region_at(thread, "outer")->open);
	EXPECT_EQ(4, thread->errors);
	EXPECT_TRUE(strstr(thread->first_error, "region \"early\" is not open"));

	ASSERT_OK(upmc_region_stop());
	EXPECT_ERROR(upmc_region_stop(), ENOENT, "no regions");
	EXPECT_EQ(1, region_at(snapshot()->threads, "outer")->unfinished);
}

TEST(names_and_depth_have_limits)
{
	char name[UPMC_MAX_NAME + 2] = "";

	ASSERT_OK(regions_in_memory(""));
	EXPECT_ERROR(upmc_region_begin(NULL), EINVAL, "needs a name");
	EXPECT_ERROR(upmc_region_begin(name), EINVAL, "needs a name");
	memset(name, 'n', UPMC_MAX_NAME + 1);
	EXPECT_ERROR(upmc_region_begin(name), ENAMETOOLONG, "255");
	for (int i = 0; i < UPMC_REGION_MAX_DEPTH; i++)
		ASSERT_OK(upmc_region_begin(name + 1));
	EXPECT_ERROR(upmc_region_begin("deeper"), E2BIG, "256");
	for (int i = 0; i < UPMC_REGION_MAX_DEPTH; i++)
		ASSERT_OK(upmc_region_end(name + 1));
	EXPECT_EQ(UPMC_REGION_MAX_DEPTH, snapshot()->threads->nr_regions);
}

TEST(distinct_regions_have_a_limit)
{
	char name[16];

	ASSERT_OK(regions_in_memory(""));
	for (int i = 0; i < UPMC_REGION_MAX_PATHS; i++) {
		snprintf(name, sizeof(name), "%d", i);
		ASSERT_OK(visit(name));
	}
	EXPECT_ERROR(visit("one more"), E2BIG, "1000000");
	EXPECT_EQ(0, visit("7"));
}

TEST(memory_does_not_grow_with_the_calls)
{
	size_t after_a_thousand = 0;
	int err = 0;

	ASSERT_OK(regions_in_memory(""));
	for (int i = 0; i < 10000000; i++) {
		err |= visit(i % 3 ? "often" : "seldom");
		if (i == 1000)
			after_a_thousand = mallinfo2().uordblks + mallinfo2().hblkhd;
	}
	ASSERT_OK(err);
	EXPECT_EQ(after_a_thousand, mallinfo2().uordblks + mallinfo2().hblkhd);
	EXPECT_EQ(3333334, region_at(snapshot()->threads, "seldom")->calls);
}

TEST(a_bad_event_is_an_error_and_never_a_default)
{
	EXPECT_ERROR(regions_in_memory("cycels"), ENOENT, "cycels");
	setenv("UPMC_EVENTS", "ticks", 1);
	ASSERT_OK(regions_in_memory(NULL));
	setenv("UPMC_EVENTS", "tikcs", 1);
	EXPECT_ERROR(upmc_region_begin("a"), ENOENT, "tikcs");
	EXPECT_ERROR(upmc_region_begin("a"), ENOENT, "tikcs");
	EXPECT_EQ(0, snapshot()->threads->nr_regions);
	EXPECT_EQ(2, snapshot()->threads->errors);
}

TEST(options_are_checked)
{
	struct {
		struct upmc_region_opts opts;
		uint64_t future;
	} newer = { { .size = sizeof(newer), .flags = UPMC_REGION_NO_FILE, .events = "" }, 1 };
	const struct upmc_region_opts on_a_file = { .output = "/dev/null/results" };
	uint64_t count;

	EXPECT_ERROR(upmc_region_configure(&newer.opts), E2BIG, "newer");
	EXPECT_ERROR(upmc_region_configure(&on_a_file), ENOTDIR, "/dev/null/results");
	newer.future = 0;
	ASSERT_OK(upmc_region_configure(&newer.opts));
	ASSERT_OK(upmc_region_begin("a"));
	EXPECT_ERROR(upmc_region_read("a", &count, 1), EINVAL, "have 0");
	EXPECT_ERROR(regions_in_memory("ticks"), EBUSY, "before the first");
}

static atomic_bool enough;

static void *keep_visiting(void *unused)
{
	while (!enough)
		visit("busy");
	return NULL;
}

TEST(a_snapshot_of_a_running_thread_is_consistent)
{
	uint64_t calls = 0;
	pthread_t thread;

	ASSERT_OK(regions_in_memory(""));
	ASSERT_EQ(0, pthread_create(&thread, NULL, keep_visiting, NULL));
	for (int seen = 0; seen < 500;) {
		const struct upmc_thread *copy = snapshot()->threads;
		const struct upmc_region *region = copy ? copy->regions : NULL;

		if (!region)
			continue;
		ASSERT_EQ(region->total[0], region->self[0]);
		ASSERT_LE(calls, region->calls);
		calls = region->calls;
		seen++;
	}
	enough = true;
	pthread_join(thread, NULL);
}

TEST_HARNESS_MAIN
