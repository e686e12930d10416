// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * When the file is written, and what that does to the program. suite.mk gives the library a clock
 * that only these tests move, and routes its checkpoints through here.
 */
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "result/file.h"
#include "results.h"
#include "workload.h"

#define MS 1000000ULL
#define SECOND (1000 * MS)

static _Atomic uint64_t clock_ns = SECOND;
static uint64_t write_ns; /* how long a checkpoint seems to take */
static unsigned int nr_writes;
static void (*during_write)(void);

uint64_t fake_now(void) __asm__("__wrap_upmc_ticks_now");
uint64_t fake_hz(void) __asm__("__wrap_upmc_ticks_hz");
int real_write(const struct upmc_result *result,
	       const char *path) __asm__("__real_upmc_result_write_unsynced");
int watched_write(const struct upmc_result *result,
		  const char *path) __asm__("__wrap_upmc_result_write_unsynced");

uint64_t fake_now(void)
{
	return clock_ns;
}

uint64_t fake_hz(void)
{
	return SECOND;
}

int watched_write(const struct upmc_result *result, const char *path)
{
	nr_writes++;
	clock_ns += write_ns;
	if (during_write)
		during_write();
	return real_write(result, path);
}

static void work(const char *name, uint64_t ns)
{
	if (upmc_region_begin(name))
		abort();
	clock_ns += ns;
	if (upmc_region_end(name))
		abort();
}

/* Gives the one file that is not hidden, until the next call; or NULL. */
static const struct upmc_result *the_file(void)
{
	static struct upmc_result *result;
	glob_t files;

	upmc_result_free(result);
	result = NULL;
	if (glob("*", 0, NULL, &files))
		return NULL;
	if (files.gl_pathc != 1 || read_result(&result, files.gl_pathv[0]))
		abort();
	globfree(&files);
	return result;
}

static uint64_t calls_kept(const char *path)
{
	return region_at(the_file()->threads, path)->calls;
}

FIXTURE(job)
{
	char folder[32];
};

FIXTURE_SETUP(job)
{
	strcpy(self->folder, "/tmp/upmc-job-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->folder));
	ASSERT_EQ(0, chdir(self->folder));
	setenv("UPMC_OUTPUT", ".", 1);
	ASSERT_OK(upmc_region_configure(
		&(struct upmc_region_opts){ .events = "", .flags = UPMC_REGION_QUIET }));
}

/* This also shows that no temporary file was left. */
FIXTURE_TEARDOWN(job)
{
	glob_t files;

	if (glob("*", 0, NULL, &files) == 0) {
		unlink(files.gl_pathv[0]);
		globfree(&files);
	}
	EXPECT_EQ(0, rmdir(self->folder));
}

TEST_F(job, the_first_call_and_the_first_outermost_one_are_kept_at_once)
{
	ASSERT_OK(upmc_region_begin("task"));
	EXPECT_EQ(NULL, the_file());
	work("step", MS);
	EXPECT_EQ(1, calls_kept("task/step"));
	EXPECT_EQ(1, region_at(the_file()->threads, "task")->open);
	EXPECT_NE(NULL, upmc_pair_find(the_file()->conditions, "flaw"));
	work("step", MS);
	ASSERT_OK(upmc_region_end("task"));
	EXPECT_EQ(1, calls_kept("task"));
	for (int i = 0; i < 100; i++)
		work("task", MS);
	EXPECT_EQ(2, nr_writes);
}

TEST_F(job, the_file_never_lacks_a_second_of_calls)
{
	static uint64_t began[2000];
	unsigned int seed = 1;
	uint64_t start;

	/* This pays for the writes however slow the machine is. */
	work("set-up", 10000 * SECOND);
	start = clock_ns;
	for (size_t i = 0; i < ARRAY_SIZE(began); i++) {
		uint64_t most = rand_r(&seed) % 20 ? 40 * MS : 1500 * MS, kept = 0;

		began[i] = clock_ns;
		work("step", 1 + rand_r(&seed) % most);
		if (the_file()->threads->nr_regions == 2)
			kept = calls_kept("step");
		if (kept <= i)
			ASSERT_GT(SECOND, clock_ns - began[kept]);
	}
	EXPECT_GT((clock_ns - start) / (800 * MS), nr_writes);
}

TEST_F(job, a_long_call_is_kept_though_the_file_was_just_written)
{
	work("set-up", MS);
	ASSERT_OK(upmc_region_begin("phase"));
	work("step", 3600 * SECOND);
	clock_ns += MS;
	ASSERT_OK(upmc_region_end("phase"));
	EXPECT_EQ(1, calls_kept("phase"));
}

TEST_F(job, so_is_one_that_is_cut_short)
{
	work("set-up", MS);
	ASSERT_OK(upmc_region_begin("phase"));
	clock_ns += 3600 * SECOND;
	ASSERT_OK(upmc_region_stop());
	EXPECT_EQ(1, region_at(the_file()->threads, "phase")->unfinished);
}

TEST_F(job, a_slow_disk_does_not_stretch_the_second_of_a_small_tree)
{
	write_ns = 300 * MS;
	for (int i = 1; i <= 10; i++) {
		work("step", SECOND);
		ASSERT_EQ(i, calls_kept("step"));
	}
}

TEST_F(job, writing_a_large_tree_stays_under_one_percent)
{
	uint64_t start = clock_ns;
	char name[16];

	for (int i = 0; i < 5000; i++) {
		snprintf(name, sizeof(name), "%d", i);
		work(name, 1000);
	}
	ASSERT_EQ(1, nr_writes);
	write_ns = 40 * MS;
	for (int i = 0; i < 6000; i++) {
		work("step", 10 * MS);
		ASSERT_GT((clock_ns - start) / 100, (nr_writes - 1) * write_ns);
	}
	EXPECT_LT((clock_ns - start) / 150, (nr_writes - 1) * write_ns);
	EXPECT_LT(5000, calls_kept("step"));
}

TEST_F(job, no_region_counts_the_writing)
{
	const struct upmc_thread *thread;

	write_ns = 3600 * SECOND;
	ASSERT_OK(upmc_region_begin("outer"));
	ASSERT_OK(upmc_region_begin("middle"));
	for (int i = 0; i < 5; i++)
		work("step", SECOND);
	ASSERT_OK(upmc_region_end("middle"));
	ASSERT_OK(upmc_region_end("outer"));
	ASSERT_LE(5, nr_writes);
	thread = snapshot()->threads;
	EXPECT_EQ(5 * SECOND, region_at(thread, "outer")->total[0]);
	EXPECT_EQ(0, region_at(thread, "outer")->self[0]);
	EXPECT_EQ(5 * SECOND, region_at(thread, "outer/middle")->total[0]);
	EXPECT_EQ(SECOND, region_at(thread, "outer/middle/step")->max[0]);
}

static sem_t writing;

static void announce(void)
{
	sem_post(&writing);
}

static void *work_and_stay(void *unused)
{
	upmc_region_begin("outer");
	work("step", SECOND);
	for (;;)
		pause();
	return NULL;
}

static int exit_during_a_write(void *unused)
{
	pthread_t thread;

	write_ns = 3600 * SECOND;
	during_write = announce;
	sem_init(&writing, 0, 0);
	pthread_create(&thread, NULL, work_and_stay, NULL);
	pthread_detach(thread);
	sem_wait(&writing);
	exit(0);
}

TEST_F(job, nor_does_one_that_another_threads_exit_ends)
{
	ASSERT_EQ(0, reap(spawn(exit_during_a_write, NULL)));
	EXPECT_EQ(NULL, upmc_pair_find(the_file()->conditions, "flaw"));
	EXPECT_EQ(SECOND, region_at(the_file()->threads, "outer")->total[0]);
}

static void limit_files(rlim_t bytes)
{
	struct rlimit limit;

	getrlimit(RLIMIT_FSIZE, &limit);
	limit.rlim_cur = MIN(bytes, limit.rlim_max);
	setrlimit(RLIMIT_FSIZE, &limit);
}

TEST_F(job, a_write_that_fails_changes_nothing_and_is_tried_again)
{
	struct upmc_set *set;
	int found_errno;

	work("step", SECOND);
	upmc_open(&set, "misspelt", NULL);
	limit_files(100);
	errno = EDOM;
	work("step", SECOND);
	found_errno = errno;
	limit_files(RLIM_INFINITY);
	EXPECT_EQ(EDOM, found_errno);
	EXPECT_NE(NULL, strstr(upmc_errmsg(), "misspelt"));
	EXPECT_EQ(2, nr_writes);
	EXPECT_EQ(1, calls_kept("step"));
	work("step", SECOND);
	EXPECT_EQ(3, calls_kept("step"));
}

TEST_F(job, the_programs_own_pending_signal_stays)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	raise(SIGPIPE);
	work("step", SECOND);
	EXPECT_EQ(SIGPIPE, sigtimedwait(&signals, NULL, &(struct timespec){ 0 }));
}

static void end_a_region(void)
{
	work("write", 2 * SECOND);
}

TEST_F(job, a_region_in_a_function_that_the_write_calls_starts_no_second_one)
{
	during_write = end_a_region;
	work("step", SECOND);
	EXPECT_EQ(1, nr_writes);
}

static int exit_normally(void *unused)
{
	exit(0);
}

static int fill_and_fork(FILE *file, const void *unused)
{
	fputs("once", file);
	return reap(spawn(exit_normally, NULL));
}

TEST_F(job, a_child_that_is_forked_during_a_write_adds_nothing_to_the_file)
{
	struct stat status;

	ASSERT_OK(upmc_write_output("file", &(struct upmc_content){ .fill = fill_and_fork }));
	ASSERT_EQ(0, stat("file", &status));
	EXPECT_EQ(strlen("once"), status.st_size);
}

TEST_F(job, the_environment_switches_checkpoints_off)
{
	setenv("UPMC_CHECKPOINTS", "off", 1);
	work("step", SECOND);
	work("step", SECOND);
	EXPECT_EQ(NULL, the_file());
}

TEST_F(job, so_does_a_flag)
{
	ASSERT_OK(upmc_region_configure(
		&(struct upmc_region_opts){ .events = "", .flags = UPMC_REGION_NO_CHECKPOINTS }));
	work("step", SECOND);
	EXPECT_EQ(NULL, the_file());
}

TEST_HARNESS_MAIN
