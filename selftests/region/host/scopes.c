// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Regions that end with their scope or are jumped out of, names in a buffer, and the switch. */
#include <sys/mman.h>

#include <kselftest_harness.h>

#include "results.h"
#include "workload.h"

static int find(int wanted)
{
	UPMC_REGION("find");

	for (int i = 0;; i++) {
		char name[8];

		snprintf(name, sizeof(name), "%s", i % 2 ? "odd" : "even");
		UPMC_REGION(name);
		*name = '\0';
		if (i == wanted)
			return i;
	}
}

TEST(a_scope_ends_its_region_on_every_way_out)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("ticks"));
	find(4);
	find(0);
	thread = snapshot()->threads;
	EXPECT_EQ(2, region_at(thread, "find")->calls);
	EXPECT_EQ(4, region_at(thread, "find/even")->calls);
	EXPECT_EQ(2, region_at(thread, "find/odd")->calls);
	EXPECT_EQ(0, thread->errors);
}

TEST(a_scope_ends_what_was_left_open_within_it)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("ticks"));
	for (int i = 0; i < 3; i++) {
		UPMC_REGION("outer");
		upmc_region_begin("forgotten");
	}
	thread = snapshot()->threads;
	EXPECT_EQ(2, thread->nr_regions);
	EXPECT_EQ(3, region_at(thread, "outer")->calls);
	EXPECT_EQ(0, region_at(thread, "outer")->unfinished);
	EXPECT_EQ(3, region_at(thread, "outer/forgotten")->unfinished);
}

static void descend(int depth)
{
	UPMC_REGION("deep");

	if (depth > 1)
		descend(depth - 1);
}

TEST(a_refused_scope_leaves_the_others_alone)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("ticks"));
	descend(UPMC_REGION_MAX_DEPTH + 2);
	thread = snapshot()->threads;
	EXPECT_EQ(2, thread->errors);
	for (const struct upmc_region *region = thread->regions; region; region = region->next)
		EXPECT_EQ(1, region->calls + region->open + region->unfinished);
}

TEST(a_jump_out_of_an_inner_region_spoils_no_later_call)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("ticks"));
	for (int i = 1; i <= 1000; i++) {
		ASSERT_OK(upmc_region_begin("request"));
		ASSERT_OK(upmc_region_begin("parse"));
		if (i % 3)
			ASSERT_OK(upmc_region_end("parse"));
		EXPECT_EQ(i % 3 ? 0 : -EINVAL, upmc_region_end("request"));
	}
	thread = snapshot()->threads;
	EXPECT_EQ(2, thread->nr_regions);
	EXPECT_EQ(1000, region_at(thread, "request/parse")->calls);
	EXPECT_EQ(333, region_at(thread, "request/parse")->unfinished);
	EXPECT_EQ(333, thread->errors);
}

/* The buffer ends where the page does, so that a read past the name would fault. */
TEST(a_name_is_told_from_each_other_in_its_buffer)
{
	size_t size = sysconf(_SC_PAGESIZE);
	char *page =
		mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ASSERT_OK(regions_in_memory(""));
	for (size_t before = 2; before < 12; before++) {
		for (size_t length = 1; length < 20; length++) {
			char *name = page + size - before;

			mprotect(page + size, size, PROT_READ | PROT_WRITE);
			memset(name, (int)('a' + before), length + 1);
			name[length] = '\0';
			ASSERT_OK(upmc_region_begin(name));
			for (size_t i = 0; i <= length; i++) {
				name[i] ^= 1;
				EXPECT_EQ(-EINVAL, upmc_region_end(name));
				name[i] ^= 1;
			}
			name[0] = '\0';
			mprotect(page + size, size, PROT_NONE);
			EXPECT_EQ(-EINVAL, upmc_region_end(name));
			mprotect(page + size, size, PROT_READ | PROT_WRITE);
			name[0] = (char)('a' + before);
			name[-1]++;
			ASSERT_OK(upmc_region_end(name));
		}
	}
}

TEST(the_environment_switches_regions_off)
{
	uint64_t count;
	int evaluated = 0;

	setenv("UPMC_REGIONS", " Off\r", 1);
	setenv("UPMC_EVENTS", "misspelt", 1);
	for (int i = 0; i < 2; i++) {
		UPMC_REGION("scope");
		ASSERT_OK(upmc_region_begin(evaluated++ ? "a" : "b"));
		EXPECT_ERROR(upmc_region_read("a", &count, 1), ENODATA, "UPMC_REGIONS");
		ASSERT_OK(upmc_region_end("c"));
		ASSERT_OK((upmc_region_end)("d"));
		ASSERT_OK((upmc_region_begin)("e"));
	}
	ASSERT_OK(upmc_region_stop());
	EXPECT_EQ(2, evaluated);
	EXPECT_EQ(NULL, snapshot()->threads);
}

TEST(a_value_that_is_not_understood_leaves_them_on)
{
	setenv("UPMC_REGIONS", "of", 1);
	ASSERT_OK(regions_in_memory(""));
	ASSERT_OK(upmc_region_begin("a"));
	ASSERT_OK(upmc_region_end("a"));
	EXPECT_EQ(1, region_at(snapshot()->threads, "a")->calls);
}

TEST_HARNESS_MAIN
