// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A set of the whole process, opened while threads start and end. Each live thread then takes a
 * known number of page faults, so the total shows one that was missed or counted twice.
 */
#include <kselftest_harness.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "machine.h"
#include "workload.h"

#define PAGES 64
#define MAX_WORKERS 8

static const struct upmc_opts whole = { .size = sizeof(whole), .flags = UPMC_PROCESS };
static atomic_bool done;
static atomic_ulong faults; /* that the threads took in touch(), as getrusage() has them */

static long faults_so_far(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

static void touch(void)
{
	size_t page = getpagesize();
	volatile char *memory = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	long before = faults_so_far();

	madvise((void *)memory, PAGES * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < PAGES; i++)
		memory[i * page] = 1;
	faults += faults_so_far() - before;
	munmap((void *)memory, PAGES * page);
}

/* Whether the set has each call of touch() once. It says why not. */
static bool is_whole(struct upmc_set *set)
{
	uint64_t count, expected = atomic_exchange(&faults, 0);

	if (upmc_read(set, &count, 1)) {
		printf("# %s\n", upmc_errmsg());
		return false;
	}
	if (expected >= PAGES && count + PAGES / 2 > expected && count < expected + PAGES)
		return true;
	printf("# %llu page faults for %llu\n", (unsigned long long)count,
	       (unsigned long long)expected);
	return false;
}

static void *end_at_once(void *arg)
{
	return NULL;
}

TEST(it_opens_right_after_a_join)
{
	/* On one CPU, the joiner preempts a thread that is still on its way out. */
	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	for (int round = 0; round < 50; round++) {
		struct upmc_set *set;
		pthread_t threads[4];

		for (int i = 0; i < 4; i++)
			ASSERT_EQ(0, pthread_create(&threads[i], NULL, end_at_once, NULL));
		for (int i = 0; i < 4; i++)
			ASSERT_EQ(0, pthread_join(threads[i], NULL));
		ASSERT_OK(upmc_open(&set, "page-faults", &whole));
		touch();
		ASSERT_TRUE(is_whole(set));
		upmc_close(set);
	}
}

static void *outlive(void *main_thread)
{
	struct upmc_set *set;

	/* A careless reader of /proc would take this thread for a zombie. */
	prctl(PR_SET_NAME, ") Z 1\n(");
	pthread_join(*(pthread_t *)main_thread, NULL);
	if (upmc_open(&set, "page-faults", &whole)) {
		dprintf(STDOUT_FILENO, "# %s\n", upmc_errmsg());
		_exit(1);
	}
	touch();
	if (!is_whole(set))
		_exit(1);
	_exit(42);
}

TEST(it_opens_after_the_main_thread_has_exited)
{
	static pthread_t main_thread, other;
	pid_t child = fork();
	int status;

	if (!child) {
		main_thread = pthread_self();
		pthread_create(&other, NULL, outlive, &main_thread);
		pthread_exit(NULL);
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(W_EXITCODE(42, 0), status);
}

static void *start_brief_threads(void *arg)
{
	pthread_t thread;

	while (!done)
		if (!pthread_create(&thread, NULL, end_at_once, NULL))
			pthread_join(thread, NULL);
	return NULL;
}

static void open_beside_brief_threads(struct __test_metadata *_metadata, int nr_starters)
{
	pthread_t starters[nr_starters];

	for (int i = 0; i < nr_starters; i++)
		ASSERT_EQ(0, pthread_create(&starters[i], NULL, start_brief_threads, NULL));
	for (int round = 0; round < 10; round++) {
		struct upmc_set *set;

		ASSERT_OK(upmc_open(&set, "page-faults,task-clock", &whole));
		upmc_close(set);
	}
	done = true;
	for (int i = 0; i < nr_starters; i++)
		pthread_join(starters[i], NULL);
}

TEST(it_opens_while_brief_threads_come_and_go)
{
	open_beside_brief_threads(_metadata, 2);
}

/* On one CPU, some brief thread is always waiting for its turn. */
TEST(it_opens_though_brief_threads_always_overlap)
{
	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	open_beside_brief_threads(_metadata, 4);
}

static sem_t go;
static pthread_t workers[MAX_WORKERS];
static int nr_workers;

static void *work(void *arg)
{
	sem_wait(&go);
	touch();
	return NULL;
}

static void *start_worker(void *arg)
{
	pthread_create(&workers[nr_workers++], NULL, work, NULL);
	return NULL;
}

/* The opener may preempt such a thread, and neither it nor its workers preempt the opener. */
static void give_way(void)
{
	const struct sched_param none = { 0 };

	sched_setscheduler(0, SCHED_BATCH, &none);
	nice(5);
}

static void *start_workers(void *arg)
{
	give_way();
	while (nr_workers < MAX_WORKERS)
		start_worker(NULL);
	return NULL;
}

static void *start_workers_through_brief_threads(void *arg)
{
	pthread_t thread;

	give_way();
	while (nr_workers < MAX_WORKERS)
		if (!pthread_create(&thread, NULL, start_worker, NULL))
			pthread_join(thread, NULL);
	return NULL;
}

static void count_workers(struct __test_metadata *_metadata, void *(*start)(void *))
{
	unsigned int seed = 1;

	sem_init(&go, 0, 0);
	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	prctl(PR_SET_TIMERSLACK, 1);
	for (int round = 0; round < 40; round++) {
		struct upmc_set *set;
		pthread_t starter;

		nr_workers = 0;
		ASSERT_EQ(0, pthread_create(&starter, NULL, start, NULL));
		usleep(rand_r(&seed) % 200);
		ASSERT_OK(upmc_open(&set, "page-faults", &whole));
		pthread_join(starter, NULL);
		ASSERT_OK(upmc_reset(set));
		for (int i = 0; i < MAX_WORKERS; i++)
			sem_post(&go);
		for (int i = 0; i < MAX_WORKERS; i++)
			pthread_join(workers[i], NULL);
		ASSERT_TRUE(is_whole(set));
		upmc_close(set);
	}
}

TEST(a_thread_that_starts_meanwhile_is_counted_once)
{
	count_workers(_metadata, start_workers);
}

TEST(a_thread_whose_starter_ends_meanwhile_is_counted_once)
{
	count_workers(_metadata, start_workers_through_brief_threads);
}

static void *touch_once(void *unused)
{
	touch();
	return NULL;
}

/* It waits until the counted threads have done their work, and are asleep. */
static void *touch_and_read(void *arg)
{
	struct upmc_set *_Atomic *set = arg;
	uint64_t expected;

	while (!*set)
		usleep(1000);
	usleep(20000);
	expected = faults;
	touch();
	faults = expected;
	return (void *)(uintptr_t)is_whole(*set);
}

TEST(an_inheriting_set_has_only_later_threads_and_an_earlier_one_may_read_it)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_INHERIT };
	struct upmc_set *set, *_Atomic published = NULL;
	pthread_t earlier, later;
	void *was_whole;

	ASSERT_EQ(0, pthread_create(&earlier, NULL, touch_and_read, &published));
	ASSERT_OK(upmc_open(&set, "page-faults", &opts));
	ASSERT_EQ(0, pthread_create(&later, NULL, touch_once, NULL));
	ASSERT_EQ(0, pthread_join(later, NULL));
	touch();
	published = set;
	ASSERT_EQ(0, pthread_join(earlier, &was_whole));
	EXPECT_TRUE(was_whole);
	upmc_close(set);
}

TEST_HARNESS_MAIN
