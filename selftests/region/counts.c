// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What regions count, against work of a known length. */
#include <glob.h>
#include <pthread.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "results.h"
#include "workload.h"

/* Metrics of a thread. */
enum {
	TIME,
	INSTRUCTIONS
};

static __attribute__((noinline)) int work(const char *name, unsigned long rounds)
{
	int err = upmc_region_begin(name);

	if (err)
		return err;
	spin(rounds);
	return upmc_region_end(name);
}

TEST(calls_add_up_exactly)
{
	const struct upmc_region *region;

	ASSERT_OK(regions_in_memory("instructions,cycles"));
	ASSERT_OK(work("spin", 1000));
	ASSERT_OK(work("spin", 5000));
	ASSERT_OK(work("spin", 2000));
	region = region_at(snapshot()->threads, "spin");
	EXPECT_EQ(3, region->calls);
	EXPECT_COUNT(region->max[INSTRUCTIONS] - region->min[INSTRUCTIONS], 4000 * SPIN_LENGTH);
	EXPECT_COUNT(region->total[INSTRUCTIONS] - 3 * region->min[INSTRUCTIONS],
		     5000 * SPIN_LENGTH);
	EXPECT_EQ(region->total[INSTRUCTIONS], region->self[INSTRUCTIONS]);
	EXPECT_LE(1000 * SPIN_LENGTH, region->min[INSTRUCTIONS]);
	EXPECT_GT(1000 * SPIN_LENGTH + (getenv("UPMC_BACKEND") ? 600 : 120) +
			  overcount(1000 * SPIN_LENGTH),
		  region->min[INSTRUCTIONS]);
}

TEST(self_leaves_out_inner_regions)
{
	const struct upmc_region *outer, *inner;
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("instructions"));
	for (int i = 0; i < 2; i++) {
		ASSERT_OK(upmc_region_begin("outer"));
		spin(1000);
		ASSERT_OK(work("inner", 4000));
		ASSERT_OK(upmc_region_end("outer"));
	}
	thread = snapshot()->threads;
	outer = region_at(thread, "outer");
	inner = region_at(thread, "outer/inner");
	EXPECT_EQ(outer->total[INSTRUCTIONS] - inner->total[INSTRUCTIONS],
		  outer->self[INSTRUCTIONS]);
	EXPECT_LT(2000 * SPIN_LENGTH, outer->self[INSTRUCTIONS]);
	EXPECT_GT(2100 * SPIN_LENGTH, outer->self[INSTRUCTIONS]);
}

static __attribute__((noinline)) int read_after(unsigned long rounds, uint64_t *count)
{
	spin(rounds);
	return upmc_region_read("outer", count, 1);
}

TEST(a_read_counts_from_the_begin)
{
	static const unsigned long rounds[] = { 100, 100, 1100 };
	const struct upmc_region *region;
	uint64_t counts[3], total;
	int err = 0;

	ASSERT_OK(regions_in_memory("instructions"));
	ASSERT_OK(upmc_region_begin("outer"));
	ASSERT_OK(upmc_region_begin("inner"));
	for (volatile int i = 0; i < 3; i++)
		err |= read_after(rounds[i], &counts[i]);
	ASSERT_OK(err);
	ASSERT_OK(upmc_region_end("inner"));
	ASSERT_OK(upmc_region_end_read("outer", &total, 1));

	EXPECT_COUNT((counts[2] - counts[1]) - (counts[1] - counts[0]), 1000 * SPIN_LENGTH);
	EXPECT_GT(200 * SPIN_LENGTH, counts[0]);
	region = region_at(snapshot()->threads, "outer");
	EXPECT_EQ(3, region->reads);
	EXPECT_EQ(counts[2], region->last_read[INSTRUCTIONS]);
	EXPECT_EQ(total, region->total[INSTRUCTIONS]);
}

static pthread_barrier_t finished;

/* The first exits at once, the second from within a region, and the last outlives the snapshot. */
static void *unequal_work(void *arg)
{
	unsigned long share = *(unsigned long *)arg;

	work("job", share * 8000);
	if (share == 2)
		upmc_region_begin("left open");
	if (share == 3) {
		pthread_barrier_wait(&finished);
		pthread_barrier_wait(&finished);
	}
	return NULL;
}

TEST(each_thread_keeps_its_own_counts)
{
	static unsigned long shares[] = { 1, 2, 3 };
	uint64_t counts[3] = { 0 };
	pthread_t threads[3];

	ASSERT_OK(regions_in_memory("instructions"));
	pthread_barrier_init(&finished, NULL, 2);
	for (int i = 0; i < 3; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, unequal_work, &shares[i]));
	pthread_join(threads[0], NULL);
	pthread_join(threads[1], NULL);
	pthread_barrier_wait(&finished);
	for (const struct upmc_thread *thread = snapshot()->threads; thread;
	     thread = thread->next) {
		uint64_t count = region_at(thread, "job")->total[INSTRUCTIONS];
		uint64_t share = count / (8000 * SPIN_LENGTH);

		ASSERT_TRUE(share >= 1 && share <= 3);
		counts[(share - 1) % 3] = count;
		if (share == 2)
			EXPECT_EQ(1, region_at(thread, "left open")->unfinished);
	}
	pthread_barrier_wait(&finished);
	pthread_join(threads[2], NULL);
	EXPECT_COUNT(counts[1] - counts[0], 8000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[2] - counts[1], 8000 * SPIN_LENGTH);
}

static int work_in_child(void *unused)
{
	const struct upmc_thread *thread;
	const struct upmc_region *region;

	if (work("child", 1000) || work("child", 20000))
		return 1;
	thread = snapshot()->threads;
	region = region_at(thread, "child");
	return thread->next || thread->nr_regions != 1 ||
	       !count_matches(region->max[INSTRUCTIONS] - region->min[INSTRUCTIONS],
			      19000 * SPIN_LENGTH);
}

TEST(a_child_counts_apart_from_its_parent)
{
	uint64_t count;

	ASSERT_OK(regions_in_memory("instructions"));
	ASSERT_OK(upmc_region_begin("parent"));
	EXPECT_EQ(0, reap(spawn(work_in_child, NULL)));
	spin(1000);
	ASSERT_OK(upmc_region_end_read("parent", &count, 1));
	EXPECT_LT(1000 * SPIN_LENGTH, count);
	EXPECT_GT(1200 * SPIN_LENGTH, count);
}

TEST(a_stop_frees_the_counters_and_a_begin_goes_on)
{
	const struct upmc_region *region;

	ASSERT_OK(regions_in_memory("instructions"));
	ASSERT_OK(work("spin", 1000));
	EXPECT_NE(NULL, upmc_region_set());
	ASSERT_OK(upmc_region_stop());
	EXPECT_EQ(NULL, upmc_region_set());
	ASSERT_OK(work("spin", 3000));
	region = region_at(snapshot()->threads, "spin");
	EXPECT_EQ(2, region->calls);
	EXPECT_COUNT(region->max[INSTRUCTIONS] - region->min[INSTRUCTIONS], 2000 * SPIN_LENGTH);
}

static uint64_t count_an_end(struct __test_metadata *_metadata)
{
	uint64_t before, after;

	ASSERT_OK(upmc_region_begin("inner"));
	/* The first read has functions of the C library bound. */
	for (int i = 0; i < 2; i++)
		ASSERT_OK(upmc_region_read("outer", &before, 1));
	ASSERT_OK(upmc_region_end("inner"));
	ASSERT_OK(upmc_region_read("outer", &after, 1));
	return after - before;
}

/* The first end writes the file, which takes over a hundred thousand instructions. */
TEST(no_region_counts_a_checkpoint)
{
	char folder[] = "/tmp/upmc-counts-XXXXXX";
	const struct upmc_region_opts opts = { .events = "instructions", .output = "." };
	uint64_t with, without;
	glob_t files;

	ASSERT_NE(NULL, mkdtemp(folder));
	ASSERT_EQ(0, chdir(folder));
	ASSERT_OK(upmc_region_configure(&opts));
	ASSERT_OK(upmc_region_begin("outer"));
	with = count_an_end(_metadata);
	without = count_an_end(_metadata);
	ASSERT_EQ(0, glob("*", 0, NULL, &files));
	unlink(files.gl_pathv[0]);
	globfree(&files);
	rmdir(folder);
	/* What remains is one more read, and changing the signal mask twice. */
	EXPECT_GT(2 * without + 500, with);
}

static jmp_buf handler;

static __attribute__((noinline)) void parse(bool fails)
{
	UPMC_REGION("parse");

	if (fails)
		longjmp(handler, 1);
}

TEST(a_jump_out_of_a_scope_spares_the_later_regions)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("instructions"));
	for (volatile int i = 0; i < 10; i++) {
		UPMC_REGION("request");

		if (!setjmp(handler))
			parse(i % 2);
		ASSERT_OK(work("answer", 1000));
	}
	thread = snapshot()->threads;
	EXPECT_EQ(3, thread->nr_regions);
	EXPECT_EQ(0, region_at(thread, "request")->unfinished);
	EXPECT_EQ(5, region_at(thread, "request/parse")->unfinished);
	EXPECT_EQ(10, region_at(thread, "request/answer")->calls);
}

#define FOUR "instructions,instructions,instructions,instructions,"

TEST(more_events_than_counters_are_refused)
{
	EXPECT_ERROR(regions_in_memory(FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR), ENOSPC,
		     "counters");
}

TEST_HARNESS_MAIN
