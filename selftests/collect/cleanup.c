// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* However its owner leaves in mid-collection, no timer and no counter stays behind. */
#include <errno.h>
#include <pthread.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define AN_HOUR_US 3600000000ULL

static int scan_timers(void)
{
	FILE *list = fopen("/proc/timer_list", "re");
	char line[256];
	int nr = 0;

	if (!list)
		return -errno;
	/* Linux 5.10 does not name the module. */
	while (fgets(line, sizeof(line), list))
		nr += strstr(line, ", expire [upmc]") || strstr(line, ", expire, ");
	fclose(list);
	return nr;
}

/* The kernel lists timers by position, and so skips or repeats one if another comes or goes. */
static int count_timers(void)
{
	int last, nr = scan_timers();

	do {
		last = nr;
		nr = scan_timers();
	} while (nr != last);
	return nr;
}

static int count_counters(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	int err = upmc_module_info(&info);

	if (err)
		return err;
	return __builtin_popcount(info.thread_counters | info.cpu_counters);
}

FIXTURE(owner)
{
	struct upmc_set *set;
	uint32_t flags;
	void (*leave)(struct upmc_set * set);
};

FIXTURE_VARIANT(owner)
{
	uint32_t flags;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(owner, thread) { .flags = 0 };
FIXTURE_VARIANT_ADD(owner, cpu) { .flags = UPMC_CPU };
/* clang-format on */

static FIXTURE_SETUP(owner)
{
	self->flags = variant->flags;
}

static FIXTURE_TEARDOWN(owner)
{
	upmc_close(self->set);
}

/* Stops once the collection is under way, and leaves when it is continued. */
static int own(void *arg)
{
	FIXTURE_DATA(owner) *self = arg;
	struct upmc_opts opts = { .size = sizeof(opts), .flags = self->flags };

	if (upmc_open(&self->set, "cycles,instructions", &opts) ||
	    upmc_collect(self->set, AN_HOUR_US, NULL, NULL))
		return 1;
	raise(SIGSTOP);
	if (self->leave)
		self->leave(self->set);
	return 0;
}

static bool has_stopped(pid_t pid)
{
	int status;

	return waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status);
}

static pid_t start_owner(struct __test_metadata *_metadata, FIXTURE_DATA(owner) * self)
{
	pid_t pid = spawn(own, self);

	ASSERT_TRUE(has_stopped(pid));
	EXPECT_EQ(1, count_timers());
	EXPECT_EQ(2, count_counters());
	return pid;
}

static void expect_nothing_left(struct __test_metadata *_metadata)
{
	struct upmc_set *set;

	EXPECT_EQ(0, count_timers());
	EXPECT_EQ(0, count_counters());
	/* This takes the user's whole budget of expiries. */
	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	ASSERT_OK(upmc_collect(set, UPMC_MIN_COLLECT_US, NULL, NULL));
	upmc_close(set);
}

static void close_and_stay(struct upmc_set *set)
{
	upmc_close(set);
	raise(SIGSTOP);
}

static void exec_and_stay(struct upmc_set *set)
{
	execl("/bin/sh", "sh", "-c", "kill -STOP $$", NULL);
}

static void expect_nothing_left_after(struct __test_metadata *_metadata, FIXTURE_DATA(owner) * self,
				      void (*leave)(struct upmc_set *set))
{
	pid_t pid;

	self->leave = leave;
	pid = start_owner(_metadata, self);
	kill(pid, SIGCONT);
	ASSERT_TRUE(has_stopped(pid));
	expect_nothing_left(_metadata);
	kill_and_reap(pid);
}

TEST_F(owner, closes)
{
	expect_nothing_left_after(_metadata, self, close_and_stay);
}

TEST_F(owner, execs)
{
	expect_nothing_left_after(_metadata, self, exec_and_stay);
}

TEST_F(owner, exits)
{
	pid_t pid = start_owner(_metadata, self);

	kill(pid, SIGCONT);
	EXPECT_EQ(0, reap(pid));
	expect_nothing_left(_metadata);
}

TEST_F(owner, is_killed)
{
	EXPECT_EQ(-SIGKILL, kill_and_reap(start_owner(_metadata, self)));
	expect_nothing_left(_metadata);
}

static void *collect_and_return(void *kept)
{
	struct upmc_set *set;

	if (upmc_open(&set, "instructions", NULL) ||
	    upmc_collect(set, stretched(20000), keep_result, kept))
		return NULL;
	spin(4000);
	return set;
}

TEST(a_thread_that_ends_leaves_its_result_to_the_others)
{
	struct kept kept = {};
	pthread_t thread;
	void *set;

	ASSERT_EQ(0, pthread_create(&thread, NULL, collect_and_return, &kept));
	ASSERT_EQ(0, pthread_join(thread, &set));
	ASSERT_NE(NULL, set);
	ASSERT_OK(await_collection(set));
	EXPECT_EQ(0, kept.result.error);
	EXPECT_GE(kept.values[0], 4000 * SPIN_LENGTH);
	EXPECT_LE(kept.values[0], 4040 * SPIN_LENGTH * (getenv("UPMC_TEST_SANITIZED") ? 2 : 1));
	upmc_close(set);
	expect_nothing_left(_metadata);
}

TEST_HARNESS_MAIN
