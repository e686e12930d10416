// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Programs that read PMCCNTR themselves, and CPU sets, through all that resets an Arm PMU. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "watch.h"
#include "workload.h"

#define DEEP_IDLE "/sys/module/deep_idle/parameters/"
#define POWER_DOWN 1
#define VETO 2
#define ROUNDS 1000ULL
#define MAX_READERS 8

/* An old program: it reads the register, and nothing else of the PMU. */
struct reader {
	int cpu;
	pid_t pid;
	atomic_uint reads;
	atomic_bool suspended; /* it is to stay away from the register */
};

/* On ARMv7 the register wraps, so a step of more than half its range is one backwards. */
static bool advanced(uint64_t before, uint64_t after)
{
	return (long)(after - before) > 0;
}

static int read_forever(void *arg)
{
	struct reader *reader = arg;
	uint64_t last;

	if (pin_thread(0, reader->cpu))
		return 2;
	for (last = bare_read();; reader->reads++) {
		uint64_t now;

		usleep(500);
		if (reader->suspended)
			continue;
		spin(10);
		now = bare_read();
		if (!advanced(last, now))
			return 1;
		last = now;
	}
}

static int read_once(void *cpu)
{
	return pin_thread(0, *(int *)cpu) || !bare_read();
}

static long pmu_state(const char *path)
{
	long value = -1;
	int err = read_setting(path, &value);

	if (err)
		return err;
	return value;
}

static bool has_perf(void)
{
	const char *boot = getenv("UPMC_TEST_BOOT") ?: "";

	return strcmp(boot, "nodriver") != 0 && strcmp(boot, "armv8") != 0;
}

/* Not every driver of a real machine recovers from a veto. Older GICv3 drivers stay switched off. */
static bool may_veto(void)
{
	return !on_board();
}

FIXTURE(open)
{
	struct reader *readers;
	int nr_cpus;
	long user_access;
};

static FIXTURE_SETUP(open)
{
	self->nr_cpus = get_nprocs() < MAX_READERS ? get_nprocs() : MAX_READERS;
	self->readers = mmap(NULL, MAX_READERS * sizeof(*self->readers), PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->readers);
	read_setting(SYSCTL_USER_ACCESS, &self->user_access);
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open_cycles(true));
}

static FIXTURE_TEARDOWN(open)
{
	for (int cpu = 0; cpu < self->nr_cpus; cpu++)
		if (self->readers[cpu].pid)
			EXPECT_EQ(-SIGKILL, kill_and_reap(self->readers[cpu].pid));
	if (self->nr_cpus > 1)
		set_cpu_online(1, true);
	write_setting(SYSCTL_USER_ACCESS, self->user_access);
	EXPECT_EQ(0, upmc_open_cycles(false));
}

static bool is_alive(pid_t pid)
{
	siginfo_t info = {};

	return !waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) && !info.si_pid;
}

/* Starts a reader on each CPU if need be, and has each go through one whole read more. */
static bool readers_go_on(FIXTURE_DATA(open) * self)
{
	for (int cpu = 0; cpu < self->nr_cpus; cpu++) {
		struct reader *reader = &self->readers[cpu];
		unsigned int reads = reader->reads;

		reader->cpu = cpu;
		if (!reader->pid)
			reader->pid = spawn(read_forever, reader);
		for (; reader->reads < reads + 2; usleep(500))
			if (!is_alive(reader->pid))
				return false;
	}
	return true;
}

TEST_F(open, beside_perf)
{
	/* With two CPUs, QEMU cannot count instructions, and sampling corrupts its counters. */
	bool limited = self->nr_cpus > 1 && !on_board();
	unsigned int sampling = limited ? 0 : NEIGHBOUR_SAMPLING;
	const unsigned int kinds[] = { 0, NEIGHBOUR_PINNED, NEIGHBOUR_USER_READ, sampling };

	if (!has_perf())
		SKIP(return, "perf has no driver");
	ASSERT_TRUE(readers_go_on(self));
	for (int i = 0; i < 2 * 4; i++) {
		/* ARMv7's perf needs PMCCNTR for cycles. */
		unsigned int kind = kinds[i / 2] | (limited ? NEIGHBOUR_CYCLES : 0);
		struct reader *reader = &self->readers[i % self->nr_cpus];
		struct neighbour_count count;
		int fd;

		write_setting(SYSCTL_USER_ACCESS, !!(kind & NEIGHBOUR_USER_READ));
		fd = i % 2 ? neighbour_open(kind, reader->pid, reader->cpu) :
			     neighbour_open(kind & ~NEIGHBOUR_USER_READ, -1, i / 2 % self->nr_cpus);
		ASSERT_LE(0, fd);
		spin(ROUNDS);
		ASSERT_TRUE(readers_go_on(self));
		ASSERT_EQ(0, neighbour_read(fd, &count));
		EXPECT_EQ(count.running_ns > 0, count.value > 0);
		if (sizeof(long) == 8 || !(kind & NEIGHBOUR_CYCLES))
			EXPECT_GT(count.value, 0);
		close(fd);
		ASSERT_TRUE(readers_go_on(self));
	}
}

TEST_F(open, beside_thread_sets)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_TRUE(readers_go_on(self));
	ASSERT_OK(upmc_open(&set, ORACLE_EVENT ",cycles", NULL));
	for (int cpu = 0; cpu < self->nr_cpus; cpu++) {
		uint64_t before;

		ASSERT_EQ(0, pin_thread(0, cpu));
		before = bare_read();
		ASSERT_OK(upmc_reset(set));
		ASSERT_TRUE(readers_go_on(self));
		ASSERT_OK(measure_oracle(set, ROUNDS, counts, 1));
		EXPECT_COUNT(counts[0], ROUNDS * ORACLE_STEP);
		ASSERT_OK(upmc_read(set, counts, 2));
		EXPECT_GT(counts[1], 0);
		EXPECT_TRUE(advanced(before, bare_read()));
	}
	upmc_close(set);
	ASSERT_TRUE(readers_go_on(self));
}

TEST_F(open, through_hotplug)
{
	struct reader *reader = &self->readers[1];

	if (self->nr_cpus == 1)
		SKIP(return, "there is one CPU");
	NEED_HOTPLUG();
	ASSERT_TRUE(readers_go_on(self));

	/* Meanwhile its reader is on another CPU, whose register has another value. */
	reader->suspended = true;
	ASSERT_TRUE(readers_go_on(self));
	ASSERT_EQ(0, set_cpu_online(1, false));
	ASSERT_TRUE(readers_go_on(self));
	ASSERT_EQ(0, set_cpu_online(1, true));
	ASSERT_EQ(0, pin_thread(reader->pid, 1));
	reader->suspended = false;
	ASSERT_TRUE(readers_go_on(self));
}

TEST_F(open, a_cpu_that_comes_online_follows_the_mode)
{
	int cpu = 1;

	if (self->nr_cpus == 1)
		SKIP(return, "there is one CPU");
	NEED_HOTPLUG();
	for (int on = 0; on <= 1; on++) {
		ASSERT_EQ(0, set_cpu_online(cpu, false));
		ASSERT_OK(upmc_open_cycles(on));
		ASSERT_EQ(0, set_cpu_online(cpu, true));
		EXPECT_EQ(on ? 0 : -SIGILL, reap(spawn(read_once, &cpu)));
	}
}

TEST_F(open, through_deep_idle)
{
	ASSERT_TRUE(readers_go_on(self));
	for (int cpu = 0; cpu < self->nr_cpus; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_EQ(0, write_setting(DEEP_IDLE "enter", POWER_DOWN));
		ASSERT_TRUE(readers_go_on(self));
		EXPECT_EQ(0, pmu_state(DEEP_IDLE "divider"));
		if (!may_veto())
			continue;
		ASSERT_NE(0, write_setting(DEEP_IDLE "enter", VETO));
		ASSERT_TRUE(readers_go_on(self));
	}
}

TEST(cpu_set_through_deep_idle)
{
	struct upmc_set *oracle, *cycles;
	uint64_t counted, before[2], after[2];
	int cpu = get_nprocs() - 1;
	struct kept kept = {};

	ASSERT_EQ(0, pin_thread(0, cpu));
	ASSERT_OK(open_cpu_oracle(&oracle, cpu));
	ASSERT_OK(open_cpu_set(&cycles, "cycles", cpu, UPMC_KERNEL));
	ASSERT_OK(upmc_collect(cycles, 100000, keep_result, &kept));
	for (int i = 0; i < 4; i++) {
		bool veto = i == 1 && may_veto();

		ASSERT_OK(measure_oracle(oracle, ROUNDS, &counted, 1));
		EXPECT_COUNT(counted, ROUNDS * ORACLE_STEP);
		ASSERT_OK(upmc_read(oracle, &before[0], 1));
		ASSERT_OK(upmc_read(cycles, &before[1], 1));
		EXPECT_EQ(veto, !!write_setting(DEEP_IDLE "enter", veto ? VETO : POWER_DOWN));
		ASSERT_OK(upmc_read(oracle, &after[0], 1));
		ASSERT_OK(upmc_read(cycles, &after[1], 1));
		EXPECT_EQ(before[0], after[0]);
		EXPECT_GE(after[1], before[1]);
	}
	ASSERT_OK(await_collection(cycles));
	EXPECT_EQ(0, kept.result.error);
	EXPECT_GE(kept.values[0], after[1]);

	/* A stopped set stays so. */
	ASSERT_EQ(0, write_setting(DEEP_IDLE "enter", POWER_DOWN));
	ASSERT_OK(upmc_read(cycles, &counted, 1));
	EXPECT_EQ(kept.values[0], counted);
	upmc_close(cycles);
	upmc_close(oracle);
}

/* As programs for the old enabler modules do, where ARMv7 lets them. */
static void set_divider(void)
{
#ifdef __arm__
	asm volatile("mcr p15, 0, %0, c9, c12, 0" : : "r"(9));
#endif
}

TEST_F(open, off_restores_the_machine)
{
	struct neighbour_count count;
	int fd;

	EXPECT_EQ(1, pmu_state(DEEP_IDLE "enabled"));
	EXPECT_LT(0, pmu_state(DEEP_IDLE "access"));
	set_divider();
	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_OK(upmc_open_cycles(false));
	for (int cpu = 0; cpu < self->nr_cpus; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		EXPECT_EQ(0, pmu_state(DEEP_IDLE "enabled"));
		EXPECT_EQ(0, pmu_state(DEEP_IDLE "access"));
		EXPECT_EQ(0, pmu_state(DEEP_IDLE "divider"));
		EXPECT_EQ(-SIGILL, reap(spawn(read_once, &cpu)));
	}
	if (!has_perf())
		return;

	/* Perf gives PMCCNTR to its first event of cycles, if it has that counter back. */
	fd = neighbour_open(NEIGHBOUR_CYCLES | NEIGHBOUR_PINNED, -1, self->nr_cpus - 1);
	ASSERT_LE(0, fd);
	spin(ROUNDS);
	ASSERT_EQ(0, neighbour_read(fd, &count));
	EXPECT_GT(count.value, 0);
	EXPECT_ERROR(upmc_open_cycles(true), EBUSY, "pinned perf event");
	close(fd);
}

TEST(a_set_on_pmccntr_keeps_the_mode_off)
{
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	/* Sets on ARMv7 count cycles elsewhere. */
	if (sizeof(long) == 8)
		EXPECT_ERROR(upmc_open_cycles(true), EBUSY, "upmc ps");
	else
		EXPECT_EQ(0, upmc_open_cycles(true));
	upmc_close(set);
	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_OK(upmc_open_cycles(false));
}

int main(int argc, char **argv)
{
	int status, err = insert_module("deep_idle.ko");

	if (err)
		ksft_exit_fail_msg("cannot load deep_idle.ko: %s\n", strerror(-err));
	status = test_harness_run(argc, argv);
	return remove_module("deep_idle") ? KSFT_FAIL : status;
}
