// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's next set reuses the hook and the page of its last one, and nothing else of that. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define ROUNDS 40

static const struct upmc_opts from_module = { sizeof(from_module), .backend = UPMC_BACKEND_MODULE };

static int open_and_close(void)
{
	struct upmc_set *set;
	int err;

	err = upmc_open(&set, "instructions,cycles", &from_module);
	upmc_close(set);
	return err;
}

static int count_a_loop(void *unused)
{
	struct upmc_set *set;
	uint64_t count;
	bool right;

	if (upmc_open(&set, "instructions", &from_module))
		return 1;
	usleep(1000);
	right = !measure_spin(set, 1000, &count, 1) && count_matches(count, 1000 * SPIN_LENGTH);
	upmc_close(set);
	return !right;
}

/* Perf numbers all events in the order of their making, the module's hooks too. */
static uint64_t next_perf_id(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = 1 };
	int fd = open_perf_event(&attr, 0, -1, -1);
	uint64_t id;

	if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_ID, &id))
		abort();
	close(fd);
	return id;
}

TEST(a_thread_that_stays_on_its_cpu_keeps_its_hook)
{
	uint64_t before;

	run_first();
	before = next_perf_id();
	for (int i = 0; i < ROUNDS; i++)
		ASSERT_OK(open_and_close());
	EXPECT_LT(next_perf_id() - before, ROUNDS / 2);
}

TEST(a_thread_that_sleeps_without_a_set_loses_its_hook)
{
	uint64_t before = next_perf_id();

	for (int i = 0; i < ROUNDS; i++) {
		ASSERT_OK(open_and_close());
		usleep(20000);
	}
	EXPECT_GT(next_perf_id() - before, ROUNDS);
}

/* The yield asks the worker to free the hook, but the thread may be the first to run again. */
TEST(the_next_set_counts_across_switches)
{
	for (int i = 0; i < ROUNDS; i++) {
		ASSERT_OK(open_and_close());
		if (i % 2)
			sched_yield();
		ASSERT_EQ(0, count_a_loop(NULL));
	}
}

static int close_and_exec(void *unused)
{
	if (open_and_close())
		return 1;
	execl("helpers/after_exec", "after_exec", "count", NULL);
	return 2;
}

static void *close_and_end(void *unused)
{
	return (void *)(intptr_t)open_and_close();
}

TEST(a_thread_may_fork_exec_or_end_right_after_its_last_set)
{
	pthread_t thread;
	void *result;

	ASSERT_OK(open_and_close());
	EXPECT_EQ(0, reap(spawn(count_a_loop, NULL)));
	EXPECT_EQ(0, reap(spawn(close_and_exec, NULL)));
	ASSERT_EQ(0, pthread_create(&thread, NULL, close_and_end, NULL));
	ASSERT_EQ(0, pthread_join(thread, &result));
	EXPECT_EQ(NULL, result);
}

/* A hook that the module had left behind would crash the kernel at the switch. */
TEST(the_module_unloads_right_after_the_last_set)
{
	run_first();
	ASSERT_OK(open_and_close());
	ASSERT_EQ(0, syscall(SYS_delete_module, "upmc", O_NONBLOCK));
	usleep(20000);
	ASSERT_EQ(0, try_load_module());
}

/* Gives the page of a new set of @nr events, which lasts until that is unmapped. */
static struct upmc_abi_page *map_new_set(unsigned int nr)
{
	const struct upmc_abi_event event = { .config = UPMC_GENERIC_INSTRUCTIONS,
					      .flags = UPMC_EVENT_USER };
	const struct upmc_abi_event events[] = { event, event };
	struct upmc_abi_create request = { .size = sizeof(request),
					   .events = (uintptr_t)events,
					   .event_size = sizeof(event),
					   .nr_events = nr };
	int fd = open(UPMC_DEVICE, O_RDONLY);
	struct upmc_abi_page *page;

	if (ioctl(fd, UPMC_IOC_CREATE, &request))
		abort();
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, fd, 0);
	if (page == MAP_FAILED)
		abort();
	close(fd);
	return page;
}

TEST(a_page_shows_nothing_of_the_last_set)
{
	struct upmc_abi_page *page = map_new_set(2);

	EXPECT_NE(0, page->index[1]);
	munmap(page, sizeof(*page));
	page = map_new_set(1);
	EXPECT_EQ(0, page->index[1]);
	EXPECT_EQ(0, page->base[1]);
}

TEST(a_page_that_a_pipe_holds_is_not_reused)
{
	struct upmc_abi_page *page = map_new_set(1), piped;
	struct iovec whole = { page, sizeof(*page) };
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	/* Where the page is mapped as a bare frame, nothing else can come to hold it. */
	if (vmsplice(ends[1], &whole, 1, 0) < 0) {
		EXPECT_EQ(EFAULT, errno);
		return;
	}
	munmap(page, sizeof(*page));
	map_new_set(2);
	ASSERT_EQ(sizeof(piped), read(ends[0], &piped, sizeof(piped)));
	EXPECT_NE(piped.head, piped.tail);
	EXPECT_EQ(0, piped.index[1]);
}

TEST_HARNESS_MAIN
