// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Open cycles with a PMU that every process may write. Nobody else may get a wrong count. */
#include <signal.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define WRITABLE (UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE)
#define ROUNDS 20000
#define MOST_PER_CYCLE GUEST_OR_BOARD(8, MOST_INSTRUCTIONS_PER_CYCLE)

#ifdef __aarch64__
#define WRITE(name, cp15, value) \
	asm volatile("msr " name "_el0, %0\nisb" : : "r"((unsigned long)(value)))
#else
#define WRITE(name, cp15, value) \
	asm volatile("mcr p15, 0, %0, c9, " cp15 "\nisb" : : "r"((unsigned long)(value)))
#endif

enum deed {
	RESET,
	SWITCH_OFF,
	DIVIDE,
	DISABLE,
	REPROGRAM,
	NR_DEEDS
};

/* The one that a set gets first. Selecting one that the core lacks may fault. */
static unsigned long highest_counter(void)
{
	unsigned long pmcr;

#ifdef __aarch64__
	asm volatile("mrs %0, pmcr_el0" : "=r"(pmcr));
#else
	asm volatile("mrc p15, 0, %0, c9, c12, 0" : "=r"(pmcr));
#endif
	return (pmcr >> 11 & 0x1f) - 1;
}

static void commit(enum deed deed)
{
	if (deed == RESET)
		WRITE("pmcr", "c12, 0", 7);
	if (deed == SWITCH_OFF)
		WRITE("pmcr", "c12, 0", 0);
	if (deed == DIVIDE)
		WRITE("pmcr", "c12, 0", 9);
	if (deed == DISABLE)
		WRITE("pmcntenclr", "c12, 2", 0xffffffff);
	if (deed != REPROGRAM)
		return;
	WRITE("pmselr", "c12, 5", highest_counter());
	WRITE("pmxevtyper", "c13, 1", 0x11);
	WRITE("pmxevcntr", "c13, 2", 0x12345678);
	WRITE("pmselr", "c12, 5", 31);
	WRITE("pmxevtyper", "c13, 1", 0xc0000000);
	WRITE("pmcntenset", "c12, 1", 0xffffffff);
}

static int commit_once(void *deed)
{
	commit(*(enum deed *)deed);
	return 0;
}

static int commit_often(void *deed)
{
	for (drop_privileges();; usleep(300))
		commit(*(enum deed *)deed);
	return 0;
}

static int read_bare(void *unused)
{
	uint32_t before = bare_read(), cycles;

	spin(ROUNDS);
	cycles = (uint32_t)bare_read() - before;
	return cycles < ROUNDS * SPIN_LENGTH / MOST_PER_CYCLE;
}

/* As a benchmark that was written for an enabler module does. */
static int enable_and_read(void *unused)
{
	drop_privileges();
	WRITE("pmcr", "c12, 0", 1);
	WRITE("pmcntenset", "c12, 1", 0x80000000);
	return read_bare(NULL);
}

FIXTURE(writable){};

static FIXTURE_SETUP(writable)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open_cycles_mode(WRITABLE));
}

static FIXTURE_TEARDOWN(writable)
{
	EXPECT_EQ(0, upmc_open_cycles(false));
}

TEST_F(writable, a_program_may_enable_the_counter_only_if_asked_for)
{
	EXPECT_EQ(0, reap(spawn(enable_and_read, NULL)));
	ASSERT_OK(upmc_open_cycles(true));
	EXPECT_EQ(sizeof(long) == 8 ? -SIGILL : 0, reap(spawn(enable_and_read, NULL)));
	EXPECT_ERROR(upmc_open_cycles_mode(UPMC_OPEN_CYCLES_WRITABLE), EINVAL, "no mode");
}

TEST_F(writable, thread_sets_stay_exact)
{
	unsigned long rounds = rounds_lasting(GUEST_OR_BOARD(25000000, 100000000));

	for (enum deed deed = 0; deed < NR_DEEDS; deed++) {
		pid_t writer = spawn(commit_often, &deed);
		struct upmc_set *set;
		uint64_t counts[2];

		ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
		ASSERT_OK(measure_spin(set, rounds, counts, 2));
		EXPECT_COUNT(counts[0], rounds * SPIN_LENGTH);
		EXPECT_GT(counts[1], counts[0] / MOST_PER_CYCLE);
		EXPECT_GT(upmc_switches(set), 0);
		upmc_close(set);
		EXPECT_EQ(-SIGKILL, kill_and_reap(writer));
	}
}

TEST_F(writable, the_next_program_finds_the_counter_running)
{
	for (enum deed deed = 0; deed < NR_DEEDS; deed++) {
		ASSERT_EQ(0, reap(spawn(commit_once, &deed)));
		EXPECT_EQ(0, reap(spawn(read_bare, NULL))) TH_LOG("after deed %d", deed);
	}
}

TEST_F(writable, cpu_sets_and_the_mode_exclude_each_other)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_CPU };
	struct upmc_set *set;

	for (; opts.backend <= UPMC_BACKEND_PERF; opts.backend++)
		EXPECT_ERROR(upmc_open(&set, "instructions", &opts), EBUSY, "open-cycles off");
	ASSERT_OK(upmc_open_cycles(false));
	ASSERT_OK(open_cpu_set(&set, "instructions", 0, 0));
	EXPECT_ERROR(upmc_open_cycles_mode(WRITABLE), EBUSY, "CPU set");
	upmc_close(set);
}

TEST_HARNESS_MAIN
