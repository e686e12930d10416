// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Nothing is left behind, however a set ends. */
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>

#include <upmc/module.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

static struct upmc_abi_info info(void)
{
	struct upmc_abi_info result = { .size = sizeof(result) };

	if (upmc_module_info(&result))
		abort();
	return result;
}

static int unload(void)
{
	return syscall(SYS_delete_module, "upmc", O_NONBLOCK) ? errno : 0;
}

static int load(void)
{
	int fd = open(getenv("UPMC_TEST_MODULE") ?: "", O_RDONLY);
	int err = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;

	close(fd);
	return err;
}

static int count_until_killed(void *ready)
{
	struct upmc_set *set;
	uint64_t count;

	if (upmc_open(&set, "instructions,cycles", NULL) || write(*(int *)ready, "", 1) != 1)
		return 1;
	while (!measure_spin(set, 100, &count, 1))
		;
	return 2;
}

TEST(kill_9_frees_the_counters)
{
	int ready[2];
	pid_t child;
	char byte;

	ASSERT_EQ(0, pipe(ready));
	child = spawn(count_until_killed, &ready[1]);
	ASSERT_EQ(1, read(ready[0], &byte, 1));
	EXPECT_EQ(1, info().nr_sets);
	EXPECT_EQ(EWOULDBLOCK, unload());
	EXPECT_EQ(-SIGKILL, kill_and_reap(child));
	EXPECT_EQ(0, info().nr_sets);
	EXPECT_EQ(0, info().thread_counters);
}

/* Such a child has run no fork handler, like one between vfork() and exec(). */
TEST(closing_frees_the_counters_while_a_child_holds_the_file)
{
	struct upmc_set *set;
	pid_t child;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	child = _Fork();
	if (!child)
		_exit(pause());
	upmc_close(set);
	EXPECT_EQ(0, info().thread_counters);
	kill_and_reap(child);
}

/* The thread that used the module lives on, is switched, forks and uses perf's contexts again. */
TEST(rmmod_after_use)
{
	struct upmc_opts opts = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	uint64_t count;
	int round, tries;

	for (round = 0; round < 2; round++) {
		ASSERT_OK(upmc_open(&set, "instructions", &opts));
		ASSERT_OK(measure_spin(set, 1000, &count, 1));
		EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
		upmc_close(set);

		/* Perf drops its reference to the module after a grace period. */
		for (tries = 0; tries < 100 && unload() == EWOULDBLOCK; tries++)
			usleep(10000);
		EXPECT_ERROR(upmc_open(&set, "instructions", &opts), ENODEV, "not loaded");
		ASSERT_OK(upmc_open(&set, "task-clock", NULL));
		usleep(50000);
		upmc_close(set);
		ASSERT_EQ(0, load());
	}
}

TEST_HARNESS_MAIN
