// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* In the open-cycles mode, every process can use RDCYCLE and RDINSTRET. */
#include <kselftest_harness.h>

#include "riscv.h"

FIXTURE(open){};

static FIXTURE_SETUP(open)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(-SIGILL, try_bare(0));
	ASSERT_OK(upmc_open_cycles(true));
}

static FIXTURE_TEARDOWN(open)
{
	EXPECT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	EXPECT_EQ(0, upmc_open_cycles(false));
}

/* Since @last, this thread's counter must have gone forward, and not by a leap. */
#define EXPECT_UNBROKEN(last)                                          \
	do {                                                           \
		uint64_t now_ = bare_instructions(NULL);               \
		EXPECT_BETWEEN((last) + 1, now_, (last) + 2000000000); \
		EXPECT_EQ(0, try_bare(0));                             \
		(last) = now_;                                         \
	} while (0)

TEST_F(open, through_the_use_of_perf)
{
	uint64_t last = bare_instructions(NULL);
	void *pages[8];
	int fds[8];

	for (int i = 0; i < 8; i++) {
		fds[i] = open_both_modes(0, -1);
		ASSERT_LE(0, fds[i]);
		pages[i] = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fds[i], 0);
		if (!i)
			EXPECT_COUNT(count_loop(perf_total, &fds[0]), LOOP);
		EXPECT_UNBROKEN(last);
	}
	for (int i = 8; i--;) {
		munmap(pages[i], getpagesize());
		EXPECT_UNBROKEN(last);
		close(fds[i]);
		EXPECT_UNBROKEN(last);
	}
}

TEST_F(open, through_the_use_of_sets)
{
	uint64_t last = bare_instructions(NULL);
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions:uk", &on_module));
	EXPECT_COUNT(count_loop(set_total, set), LOOP);
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_reset(set));
	EXPECT_UNBROKEN(last);
	upmc_close(set);
	EXPECT_UNBROKEN(last);
}

TEST_F(open, through_the_sysctl)
{
	static const int values[] = { 0, 2, 1, 2, 0, 1 };
	uint64_t last = bare_instructions(NULL);

	for (int i = 0; i < 6; i++) {
		ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, values[i]));
		EXPECT_UNBROKEN(last);
	}
}

static int read_once(void *unused)
{
	bare_cycles(NULL);
	bare_instructions(NULL);
	return 0;
}

/* The setting 2 grants the access too, although the counters then stand still. */
TEST_F(open, off_leaves_what_the_sysctl_grants)
{
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 2));
	ASSERT_OK(upmc_open_cycles(false));
	EXPECT_EQ(0, reap(spawn(read_once, NULL)));

	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	ASSERT_OK(upmc_open_cycles(false));
	EXPECT_EQ(-SIGILL, reap(spawn(read_once, NULL)));
}

TEST_F(open, is_never_writable)
{
	EXPECT_ERROR(upmc_open_cycles_mode(UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE),
		     EOPNOTSUPP, "only Arm");
	EXPECT_EQ(0, try_bare(0));
}

TEST_F(open, unloading_restores_the_machine)
{
	int fd = open_both_modes(-1, 0), err;

	/* The last references to the module are dropped a little after its users have gone. */
	for (int i = 0; (err = try_unload_module()) && i < 50; i++)
		usleep(100000);
	ASSERT_EQ(0, err);
	EXPECT_EQ(-SIGILL, try_bare(0));
	EXPECT_COUNT(count_loop(perf_total, &fd), LOOP);
	ASSERT_EQ(0, try_load_module());
	EXPECT_COUNT(count_loop(perf_total, &fd), LOOP);
}

TEST_HARNESS_MAIN
