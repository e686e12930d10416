// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A thread that is moved to the other core type in the middle of a read of its perf set. CPU 0 is
 * of the type with more counters.
 *
 * A timer's signal handler makes the moves. To the interrupted read that is the same as a move from
 * outside, and the emulator need not run a second busy CPU.
 */
#include <sched.h>
#include <signal.h>
#include <time.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#ifdef __x86_64__
/*
 * The small core lacks the fixed counter for slots. The emulator leaves that at zero, so it is not
 * the first event, and newer kernels do not offer it there.
 */
#define SLOTS "/sys/bus/event_source/devices/cpu_core/events/slots"
#define OWN_EVENT (access(SLOTS, F_OK) ? "r00c0" : "instructions,slots")
#define SMALL_CORE_COUNTERS 5 /* that can count instructions */
#else
#define OWN_EVENT "rc2" /* the emulator counts cycles for it */
#define SMALL_CORE_COUNTERS 4
#endif

#define MANY_MOVES 10000
#define MOVES 1000 /* enough for several to come between the index and the register */
#define LEAST_PER_READ 10 /* no read has fewer instructions */
#define MOST_PER_NS 2 /* the emulator runs one instruction, or one cycle, in that time */
#define PLENTY 10 /* more than a small core has counters */
#define TIME_LIMIT 600 /* the suite's own, which grows with the load, should come first */

static const struct upmc_opts perf = { .backend = UPMC_BACKEND_PERF };

static volatile sig_atomic_t cpu;

static void move(int unused)
{
	int saved_errno = errno;

	if (pin_thread(0, !cpu))
		abort();
	cpu = !cpu;
	errno = saved_errno;
}

static bool boot_is(const char *name)
{
	return !strcmp(getenv("UPMC_TEST_BOOT") ?: "", name);
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

FIXTURE(reader)
{
	timer_t timer;
	struct upmc_set *set;
	uint64_t zero_ns; /* a time before the set was last reset */
	uint64_t count; /* of the last read */
	unsigned int losses;
};

static FIXTURE_SETUP(reader)
{
	const struct sigaction action = { .sa_handler = move };
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };

	if (!access(SYSCTL_USER_ACCESS, F_OK))
		ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	ASSERT_EQ(0, set_cpu_online(1, true));
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, sigaction(SIGUSR1, &action, NULL));
	ASSERT_EQ(0, timer_create(CLOCK_MONOTONIC, &event, &self->timer));
	self->zero_ns = now_ns();
}

static FIXTURE_TEARDOWN(reader)
{
	write_setting(SYSCTL_USER_ACCESS, 0);
}

/* Reads until the set is lost, or a whole read has come after the move. */
static int read_across_move(struct __test_metadata *_metadata, FIXTURE_DATA(reader) * self,
			    long delay_ns)
{
	const struct itimerspec delay = { .it_value.tv_nsec = delay_ns };
	int origin = cpu, err;
	bool moved;

	ASSERT_EQ(0, timer_settime(self->timer, 0, &delay, NULL));
	do {
		uint64_t count;

		moved = cpu != origin;
		err = upmc_read(self->set, &count, 1);
		if (err)
			break;
		ASSERT_LE(self->count + LEAST_PER_READ, count);
		self->count = count;
	} while (!moved);
	ASSERT_NE(origin, cpu) TH_LOG("%s", upmc_errmsg());
	/* Counts only rise, so this bounds those of all the reads. */
	ASSERT_GE(MOST_PER_NS * (now_ns() - self->zero_ns), self->count);
	return err;
}

static void read_across_moves(struct __test_metadata *_metadata, FIXTURE_DATA(reader) * self,
			      unsigned int moves)
{
	for (unsigned int i = 0; i < moves; i++) {
		/* The delays differ, so that a move comes at every instruction of a read. */
		int err = read_across_move(_metadata, self, 6000 + i * 7 % 997);

		if (!err)
			continue;
		ASSERT_EQ(-ESTALE, err) TH_LOG("%s", upmc_errmsg());
		ASSERT_EQ(1, cpu);
		self->losses++;
		move(0);
		i++;
		self->zero_ns = now_ns();
		self->count = 0;
		ASSERT_OK(upmc_reset(self->set));
	}
}

TEST_F_TIMEOUT(reader, of_a_cores_own_event, TIME_LIMIT)
{
	unsigned int moves = MOVES;

	/* Moves are slow to emulate, so each guest has one long run. */
	if (boot_is("hybrid") || boot_is("clusters"))
		moves = MANY_MOVES;
	ASSERT_OK(upmc_open(&self->set, OWN_EVENT, &perf));
	read_across_moves(_metadata, self, moves);
	EXPECT_EQ(moves / 2, self->losses);
}

TEST_F_TIMEOUT(reader, of_a_counter_that_the_other_type_lacks, TIME_LIMIT)
{
	bool counts_on_both = boot_is("clusters") || boot_is("one-pmu");
	struct neighbour_count count;
	int one_more;

	for (int i = 0; i < SMALL_CORE_COUNTERS; i++)
		ASSERT_LE(0, neighbour_open(NEIGHBOUR_PINNED, -1, 0));
	one_more = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	ASSERT_EQ(0, neighbour_read(one_more, &count));
	close(one_more);
	if (!count.running_ns)
		SKIP(return, "perf uses no more counters on the big core than on the small one");

	ASSERT_OK(upmc_open(&self->set, "instructions", &perf));
	read_across_moves(_metadata, self, MOVES);
	EXPECT_EQ(counts_on_both ? 0 : MOVES / 2, self->losses);
}

TEST_F_TIMEOUT(reader, that_finds_no_counter_on_the_other_cpu, TIME_LIMIT)
{
	/* These fail where perf has no PMU for that CPU, which has the same effect. */
	for (int i = 0; i < PLENTY; i++)
		neighbour_open(NEIGHBOUR_PINNED, -1, 1);
	ASSERT_OK(upmc_open(&self->set, "instructions", &perf));
	read_across_moves(_metadata, self, MOVES);
	EXPECT_EQ(MOVES / 2, self->losses);
}

TEST_F_TIMEOUT(reader, whose_other_type_was_offline_at_open, TIME_LIMIT)
{
	int err;

	ASSERT_EQ(0, set_cpu_online(1, false));
	err = upmc_open(&self->set, "instructions", &perf);
	ASSERT_EQ(0, set_cpu_online(1, true));
	ASSERT_OK(err);
	read_across_moves(_metadata, self, MOVES);
}

TEST_HARNESS_MAIN
