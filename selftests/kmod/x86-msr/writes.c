// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A tool such as LIKWID writes single MSRs, also from the very thread that is counting. */
#include <fcntl.h>

#include "collect/fixed-counters/fixed.h"

#define FIRST_SELECTOR 0x186
#define FIRST_FIXED 0x309
#define FIXED_CONTROL 0x38d
#define GLOBAL_ENABLE 0x38f
#define ALL_ENABLED 0x70000000fULL
#define USER_BRANCHES 0x4100c4

static int write_msr(const char *way, int cpu, unsigned int msr, uint64_t value)
{
	char path[64];
	int fd, written;

	snprintf(path, sizeof(path), "/sys/module/write_msr/parameters/%s", way);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	written = dprintf(fd, "%d %x %llx", cpu, msr, (unsigned long long)value);
	close(fd);
	return written < 0;
}

TEST_F(x86, a_thread_that_stops_its_own_set_loses_it_at_once)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, write_msr("device", 0, GLOBAL_ENABLE, 0));
	EXPECT_LOST(self->set, "another tool");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_thread_that_reprograms_its_own_set_loses_it_at_once)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, write_msr("device", 0, FIRST_SELECTOR + self->set->page->index[0],
			       USER_BRANCHES));
	EXPECT_LOST(self->set, "another tool");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_pause_that_has_ended_is_a_loss)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS(.flags = UPMC_CPU, .cpu = 1)));
	ASSERT_EQ(0, write_msr("device", 1, GLOBAL_ENABLE, 0));
	ASSERT_EQ(0, write_msr("device", 1, GLOBAL_ENABLE, ALL_ENABLED));
	EXPECT_LOST(self->set, "another tool");
}

TEST_F(x86, perf_does_not_hide_a_pause_by_ending_it)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS(.flags = UPMC_CPU)));
	ASSERT_EQ(0, write_msr("bare", 0, GLOBAL_ENABLE, 0));
	close(neighbour_open(0, -1, 0));
	EXPECT_LOST(self->set, "another tool");
}

TEST_F(x86, a_write_that_spares_the_set_loses_nothing)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, write_msr("device", 0, FIRST_SELECTOR, 0));
	ASSERT_EQ(0, write_msr("device", 0, GLOBAL_ENABLE, ALL_ENABLED & ~1));
	EXPECT_EXACT(self->set);
}

/* What LIKWID does to a CPU as it exits. */
static int leave_as_likwid(const char *way, int cpu)
{
	int failed = write_msr(way, cpu, GLOBAL_ENABLE, 0) || write_msr(way, cpu, FIXED_CONTROL, 0);

	for (int counter = 0; counter < NR_FIXED; counter++)
		failed |= write_msr(way, cpu, FIRST_FIXED + counter, 0);
	return failed;
}

TEST_F(fixed, open_cycles_outlasts_a_tool)
{
	struct moment last = {};

	ASSERT_EQ(0, leave_as_likwid("device", 0));
	for (int counter = 0; counter < NR_FIXED; counter++)
		EXPECT_TRUE(counts_the_loop(counter));
	ASSERT_EQ(0, leave_as_likwid("device", 1));
	EXPECT_OPEN();

	/* A pinned event makes perf load the counters again, which must show no more of it. */
	went_on(&last);
	close(neighbour_open(NEIGHBOUR_PINNED, -1, 0));
	EXPECT_TRUE(went_on(&last));
}

static int leave_through_a_driver(void *unused)
{
	return leave_as_likwid("bare", 0);
}

TEST_F(fixed, open_cycles_outlasts_a_tool_with_a_driver_of_its_own)
{
	ASSERT_EQ(0, reap(spawn(leave_through_a_driver, NULL)));
	for (int counter = 0; counter < NR_FIXED; counter++)
		EXPECT_TRUE(counts_the_loop(counter));
}

TEST_F(fixed, open_cycles_starts_after_a_tool)
{
	ASSERT_OK(upmc_open_cycles(false));
	ASSERT_EQ(0, leave_as_likwid("device", 0));
	ASSERT_EQ(0, leave_as_likwid("device", 1));
	ASSERT_OK(upmc_open_cycles(true));
	EXPECT_OPEN();
}

int main(int argc, char **argv)
{
	int status;

	insert_module("write_msr.ko");
	status = test_harness_run(argc, argv);
	remove_module("write_msr");
	return status;
}
