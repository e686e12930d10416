// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Who may read the registers, and that those who may need no system call. */
#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

/* An event that opens the counter of bare_read() to its thread. */
#define BARE_EVENT (ON_RISCV ? "cycles:uk" : "cycles")

static bool faulted(int status)
{
	return status == -SIGILL || status == -SIGSEGV;
}

/* Strict mode kills the process at any system call but read, write and exit. */
static int measure_confined(void *unused)
{
	uint64_t counts[2], raw;
	struct upmc_set *set;
	bool right;

	if (upmc_open(&set, "instructions,cycles", NULL) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
		return 2;
	raw = upmc_cycles_raw(set);
	right = !measure_spin(set, 5000000, counts, 2) &&
		count_matches(counts[0], 5000000 * SPIN_LENGTH) &&
		!upmc_read_relaxed(set, counts, 2) && upmc_cycles_raw(set) > raw;

	/* The library's retry, too. */
	right = right && !upmc_read_slow(set, counts, 2) && counts[0] > 5000000 * SPIN_LENGTH;
	return (int)syscall(SYS_exit, !right);
}

TEST(reads_succeed_under_strict_seccomp)
{
	EXPECT_EQ(0, reap(spawn(measure_confined, NULL)));
}

static int read_bare_when_told(void *arg)
{
	char byte;

	if (arg && read(*(int *)arg, &byte, 1) != 1)
		return 1;
	bare_read();
	return 0;
}

TEST(an_unrelated_process_cannot_read)
{
	struct upmc_set *set;
	pid_t other;
	int go[2];

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, pipe(go));
	other = spawn(read_bare_when_told, &go[0]);
	ASSERT_OK(upmc_open(&set, BARE_EVENT, NULL));
	bare_read();
	ASSERT_EQ(1, write(go[1], "", 1));
	EXPECT_TRUE(faulted(reap(other)));
	bare_read();
}

static int open_and_exec(void *keep_descriptors)
{
	struct upmc_set *set;
	int fd;

	if (upmc_open(&set, BARE_EVENT, NULL))
		return 1;
	bare_read();
	for (fd = 3; keep_descriptors && fd < 16; fd++)
		fcntl(fd, F_SETFD, 0);
	execl("helpers/after_exec", "after_exec", keep_descriptors, NULL);
	return 2;
}

TEST(exec_ends_the_access)
{
	EXPECT_TRUE(faulted(reap(spawn(open_and_exec, NULL))));
	EXPECT_TRUE(faulted(reap(spawn(open_and_exec, "bare"))));
}

TEST(a_program_counts_beside_a_set_from_before_its_exec)
{
	EXPECT_EQ(0, reap(spawn(open_and_exec, "count")));
}

static int open_close_and_read(void *unused)
{
	struct upmc_set *set;

	if (upmc_open(&set, BARE_EVENT, NULL))
		return 1;
	upmc_close(set);
	return read_bare_when_told(NULL);
}

TEST(closing_ends_the_access)
{
	EXPECT_TRUE(faulted(reap(spawn(open_close_and_read, NULL))));
}

TEST(the_node_is_private)
{
	struct upmc_opts opts = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	struct stat node;

	ASSERT_EQ(0, stat(UPMC_DEVICE, &node));
	EXPECT_EQ(0, node.st_mode & S_IRWXO);
	ASSERT_EQ(0, drop_privileges());
	EXPECT_ERROR(upmc_open(&set, "cycles", &opts), EACCES, "group upmc");
}

TEST_HARNESS_MAIN
