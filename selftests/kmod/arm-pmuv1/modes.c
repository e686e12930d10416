// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A PMU that counts user and kernel mode only together, on both back ends. */
#include <signal.h>

#include <kselftest_harness.h>

#include <upmc/module.h>
#include <yepLibrary.h>

#include "machine.h"
#include "workload.h"

#define ROUNDS 40000

static bool has_module(void)
{
	return !getenv("UPMC_BACKEND");
}

/* Interrupts are counted too. */
static bool is_near(uint64_t counted, uint64_t expected)
{
	return counted >= expected - expected / 100 && counted < expected + expected / 20;
}

TEST(user_mode_alone_is_refused_with_the_remedy)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "cycles", NULL), EOPNOTSUPP, "add :uk");
	EXPECT_ERROR(upmc_open(&set, "cycles:uk,instructions:k", NULL), EOPNOTSUPP, "add :uk");
	ASSERT_EQ(0, drop_privileges());
	EXPECT_NE(0, upmc_open(&set, "cycles:uk", NULL));
}

TEST(both_modes_count_beside_other_processes)
{
	struct upmc_set *set;
	uint64_t counts[2];
	pid_t rival = spawn(hog, NULL);

	ASSERT_OK(upmc_open(&set, "instructions:uk,cycles:uk", NULL));
	EXPECT_STREQ(has_module() ? "module" : "perf", upmc_backend(set));
	ASSERT_OK(measure_spin(set, ROUNDS, counts, 2));
	EXPECT_TRUE(is_near(counts[0], ROUNDS * SPIN_LENGTH));
	EXPECT_TRUE(is_near(counts[1], ROUNDS * SPIN_LENGTH));
	kill_and_reap(rival);
}

TEST(an_event_that_the_core_lacks_is_refused)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "r08:uk", NULL), EOPNOTSUPP, "cannot count");
}

TEST(yeppp_counts_cycles)
{
	Yep64u state, cycles;

	ASSERT_EQ(YepStatusOk, yepLibrary_GetCpuCyclesAcquire(&state));
	spin(ROUNDS);
	ASSERT_EQ(YepStatusOk, yepLibrary_GetCpuCyclesRelease(&state, &cycles));
	EXPECT_TRUE(is_near(cycles, ROUNDS * SPIN_LENGTH));
}

TEST(the_module_is_exact_in_software_increments)
{
	struct upmc_set *set;
	uint64_t count;
	pid_t rival;

	if (!has_module())
		SKIP(return, "this needs the module");
	rival = spawn(hog, NULL);
	ASSERT_OK(upmc_open(&set, ORACLE_EVENT ":uk", NULL));
	ASSERT_OK(measure_oracle(set, 3000000, &count, 1));
	EXPECT_COUNT(count, 3000000);
	kill_and_reap(rival);
}

static int read_bare(void *unused)
{
	uint32_t before = bare_read();

	spin(ROUNDS);
	return !is_near((uint32_t)bare_read() - before, ROUNDS * SPIN_LENGTH);
}

TEST(the_module_opens_cycles)
{
	if (!has_module())
		SKIP(return, "this needs the module");
	ASSERT_OK(upmc_open_cycles(true));
	EXPECT_EQ(0, reap(spawn(read_bare, NULL)));
	ASSERT_OK(upmc_open_cycles(false));
	EXPECT_EQ(-SIGILL, reap(spawn(read_bare, NULL)));
}

TEST_HARNESS_MAIN
