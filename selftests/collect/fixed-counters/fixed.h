/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A program that reads Intel's fixed counters itself, and a fixture with open cycles on. */
#ifndef UPMC_TEST_FIXED_H
#define UPMC_TEST_FIXED_H

#include <signal.h>
#include <sys/sysinfo.h>

#include "kmod/x86/pmu.h"

#define NR_FIXED 3
#define FIXED_ROUNDS 100

static inline uint64_t read_fixed(int counter)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdpmc((1 << 30) + counter);
}

/* The counters include the kernel, so this takes the least of several tries. */
static __attribute__((noinline, unused)) uint64_t least_for(int counter, unsigned long rounds)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < 5; i++) {
		uint64_t before = read_fixed(counter), count;

		spin(rounds);
		count = read_fixed(counter) - before;
		if (count < least)
			least = count;
	}
	return least;
}

/* In the guests a cycle is an instruction. A real core needs at least one for a round. */
static inline bool counts_the_loop(int counter)
{
	uint64_t count = least_for(counter, 1 + FIXED_ROUNDS) - least_for(counter, 1);

	if (counter > 0 && on_board())
		return count > FIXED_ROUNDS && count < 100 * FIXED_ROUNDS * SPIN_LENGTH;
	return count_matches(count, FIXED_ROUNDS * SPIN_LENGTH);
}

/* For spawn(): returns a mask of the counters that are wrong on one of the CPUs. */
static inline int count_as_nobody(void *unused)
{
	int wrong = 0;

	if (drop_privileges())
		return 100;
	for (int cpu = 0; cpu < get_nprocs(); cpu++) {
		if (pin_thread(0, cpu))
			return 101;
		for (int counter = 0; counter < NR_FIXED; counter++)
			if (!counts_the_loop(counter))
				wrong |= 1 << counter;
	}
	return wrong;
}

#define EXPECT_OPEN() EXPECT_EQ(0, reap(spawn(count_as_nobody, NULL)))
#define EXPECT_CLOSED() EXPECT_EQ(-SIGSEGV, reap(spawn(count_as_nobody, NULL)))

/* The counters on the calling thread's CPU, at some time. */
struct moment {
	uint64_t counts[NR_FIXED];
};

/* Whether each counter has gone on since @last, by less than any reload would make it jump. */
static inline bool went_on(struct moment *last)
{
	bool smoothly = true;

	for (int counter = 0; counter < NR_FIXED; counter++) {
		uint64_t now = read_fixed(counter), step = now - last->counts[counter];

		smoothly &= step > 0 && step < 1ULL << 36;
		last->counts[counter] = now;
	}
	return smoothly;
}

static inline const char *rdpmc_knob(void)
{
	if (access(RDPMC_KNOB, F_OK))
		return "/sys/bus/event_source/devices/cpu_core/rdpmc";
	return RDPMC_KNOB;
}

FIXTURE(fixed)
{
	long knob, watchdog;
};

static inline FIXTURE_SETUP(fixed)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, read_setting(rdpmc_knob(), &self->knob));
	ASSERT_EQ(0, read_setting(SYSCTL_WATCHDOG, &self->watchdog));
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open_cycles(true));
}

static inline FIXTURE_TEARDOWN(fixed)
{
	upmc_open_cycles(false);
	write_setting(rdpmc_knob(), self->knob);
	write_setting(SYSCTL_WATCHDOG, self->watchdog);
}

#endif /* UPMC_TEST_FIXED_H */
