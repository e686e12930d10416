// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What programs do to their own perf events, descriptors and stacks. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "results.h"
#include "valgrind.h"
#include "workload.h"

static bool is_module(const struct upmc_set *set)
{
	return !strcmp(upmc_backend(set), "module");
}

FIXTURE(perf)
{
	long user_access;
};

FIXTURE_VARIANT(perf)
{
	long user_access;
};

FIXTURE_VARIANT_ADD(perf, system_calls){ 0 };
FIXTURE_VARIANT_ADD(perf, user_reads){ 1 };

static FIXTURE_SETUP(perf)
{
	read_setting(SYSCTL_USER_ACCESS, &self->user_access);
	write_setting(SYSCTL_USER_ACCESS, variant->user_access);
}

static FIXTURE_TEARDOWN(perf)
{
	write_setting(SYSCTL_USER_ACCESS, self->user_access);
}

static void expect_exact(struct __test_metadata *_metadata, struct upmc_set *set)
{
	uint64_t counts[2];

	ASSERT_OK(measure_spin(set, 1000, counts, 2));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[1], 1000 * SPIN_LENGTH);
}

TEST_F(perf, prctl_changes_nothing_or_is_reported)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, "instructions,instructions", NULL));
	for (int enable_again = 0; enable_again < 2; enable_again++) {
		ASSERT_OK(upmc_read(set, counts, 2));
		prctl(PR_TASK_PERF_EVENTS_DISABLE);
		spin(1000);
		if (enable_again)
			prctl(PR_TASK_PERF_EVENTS_ENABLE);
		if (!is_module(set)) {
			EXPECT_ERROR(upmc_read(set, counts, 2), ESTALE, "prctl");
			ASSERT_OK(upmc_reset(set));
		}
		expect_exact(_metadata, set);
	}
}

TEST_F(perf, prctl_before_a_stop_is_reported_and_during_one_is_harmless)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, "instructions,instructions", NULL));
	ASSERT_OK(upmc_stop(set));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	ASSERT_OK(upmc_start(set));
	expect_exact(_metadata, set);
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	ASSERT_OK(upmc_stop(set));
	EXPECT_EQ(is_module(set) ? 0 : -ESTALE, upmc_read(set, counts, 2));
}

TEST(prctl_is_reported_for_software_events)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_OK(upmc_open(&set, "page-faults", NULL));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "prctl");
}

static int lowest_free_descriptor(void)
{
	int fd = dup(0);

	close(fd);
	return fd;
}

static int close_set(void *set)
{
	upmc_close(set);
	return fcntl(lowest_free_descriptor() - 1, F_GETFD) < 0;
}

static int has_descriptor(void *fd)
{
	return fcntl(*(int *)fd, F_GETFD) < 0;
}

TEST(the_programs_own_files_are_left_alone)
{
	int first = lowest_free_descriptor(), fds[5];
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, "instructions,page-faults", NULL));
	closefrom(first);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = open("/proc/self/exe", O_RDONLY);
	EXPECT_ERROR(upmc_read(set, counts, 2), EBADF, "closed");
	EXPECT_ERROR(upmc_stop(set), EBADF, "closed");
	EXPECT_ERROR(upmc_reset(set), EBADF, "closed");
	EXPECT_EQ(0, reap(spawn(has_descriptor, &fds[0])));
	EXPECT_EQ(0, reap(spawn(has_descriptor, &fds[2])));
	upmc_close(set);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		EXPECT_EQ(0, lseek(fds[i], 0, SEEK_CUR));
}

TEST(another_set_under_the_same_number_is_left_alone)
{
	int first = lowest_free_descriptor();
	struct upmc_set *old, *set;
	uint64_t count;

	ASSERT_OK(upmc_open(&old, "instructions", NULL));
	closefrom(first);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	EXPECT_ERROR(upmc_stop(old), EBADF, "closed");
	if (is_module(old)) {
		ASSERT_OK(measure_spin(old, 1000, &count, 1));
		EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
	}
	upmc_close(old);
	ASSERT_OK(measure_spin(set, 1000, &count, 1));
	EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
}

TEST(a_child_without_fork_handlers_may_close_the_set)
{
	struct upmc_set *set;
	uint64_t count;
	pid_t child;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	child = _Fork();
	if (!child)
		_exit(close_set(set));
	EXPECT_EQ(0, reap(child));
	ASSERT_OK(measure_spin(set, 1000, &count, 1));
	EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
}

static int read_without_access(void *unused)
{
	struct upmc_set *set;
	uint64_t count;

	/* Valgrind would raise SIGILL at the instruction that reads. */
	pretend_valgrind();
	if (upmc_open(&set, "instructions", NULL) || measure_spin(set, 1000, &count, 1))
		return 1;
	if (!count_matches(count, 1000 * SPIN_LENGTH))
		return 2;
	closefrom(3);
	return upmc_read(set, &count, 1) != -EBADF;
}

TEST_F(perf, under_valgrind_each_read_is_a_system_call)
{
	EXPECT_EQ(0, reap(spawn(read_without_access, NULL)));
}

static void *first_region(void *unused)
{
	int err = upmc_region_begin("a");

	if (!err)
		err = upmc_region_end("a");
	if (!err)
		err = upmc_region_flush();
	return (void *)(intptr_t)err;
}

TEST(the_first_region_and_a_flush_fit_a_small_stack)
{
	const size_t page = getpagesize(), size = 1 << 20;
	char *stack = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	pthread_attr_t attr;
	pthread_t thread;
	void *result;

	setenv("UPMC_OUTPUT", "small-stack", 1);
	/* arm64's C library allows no stack as small, so the rest of a larger one is barred. */
	ASSERT_EQ(0, mprotect(stack, (size - 16384) / page * page, PROT_NONE));
	pthread_attr_init(&attr);
	pthread_attr_setstack(&attr, stack, size);
	ASSERT_EQ(0, pthread_create(&thread, &attr, first_region, NULL));
	pthread_join(thread, &result);
	EXPECT_EQ(NULL, result);
}

TEST(calls_refused_for_want_of_counters_are_counted)
{
	const struct upmc_thread *thread;
	struct upmc_set *sets[32];
	int nr = 0;

	ASSERT_OK(regions_in_memory("instructions,instructions,instructions"));
	while (!upmc_open(&sets[nr], "instructions", NULL))
		nr++;
	upmc_close(sets[--nr]);
	for (int i = 0; i < 3; i++) {
		EXPECT_EQ(-ENOSPC, upmc_region_begin("step"));
		EXPECT_EQ(-ENOENT, upmc_region_end("step"));
	}
	while (nr)
		upmc_close(sets[--nr]);
	ASSERT_OK(upmc_region_begin("step"));
	ASSERT_OK(upmc_region_end("step"));
	thread = snapshot()->threads;
	EXPECT_EQ(6, thread->errors);
	EXPECT_EQ(4, thread->nr_metrics);
	EXPECT_EQ(1, region_at(thread, "step")->calls);
}

TEST_HARNESS_MAIN
