// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The inline reads leave whatever they do not know to the library. */
#include <signal.h>
#include <sys/time.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

TEST(an_unknown_mode_goes_through_the_library)
{
	uint64_t counts[2], raw;
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	ASSERT_TRUE(upmc_read_inline(set, counts, 2));

	/* What a later library would leave: its own protocol, with other meanings for the rest. */
	set->mode[0] = set->mode[1] = (upmc_owner & ~0xffULL) | 9;
	set->cycles_mode = 1U << 9;
	set->cycles_steady = &(const __u32){ 9 };
	set->reader[0] = set->reader[1] = set->cycles_reader = UINTPTR_MAX;
	set->cycles_base = NULL;
	set->page = NULL;

	ASSERT_OK(measure_spin(set, 1000, counts, 2));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
	raw = upmc_cycles_raw(set);
	spin(1000);
	EXPECT_GT(upmc_cycles_raw(set) - raw, counts[1] / GUEST_OR_BOARD(2, 8));
}

/* On arm64 only the first has PMCCNTR. */
TEST(raw_cycles_from_two_sets)
{
	struct upmc_set *first, *second;
	uint64_t outer, inner;

	ASSERT_OK(upmc_open(&first, "cycles", NULL));
	ASSERT_OK(upmc_open(&second, "instructions,cycles", NULL));
	EXPECT_STREQ("module", upmc_backend(second));
	outer = upmc_cycles_raw(first);
	inner = upmc_cycles_raw(second);
	spin(100000);
	inner = upmc_cycles_raw(second) - inner;
	outer = upmc_cycles_raw(first) - outer;
	EXPECT_GT(outer, inner);
	EXPECT_GT(inner, outer - outer / 100);
}

#define RESETS 100

static struct upmc_set *shared;
static volatile sig_atomic_t resets;

/* Each delay starts after the last reset, which under a hypervisor takes as long as a delay. */
static int interrupt_soon(void)
{
	const struct itimerval once = { .it_value.tv_usec = 100 + resets };

	/* NOLINTNEXTLINE(bugprone-signal-handler): one system call */
	return setitimer(ITIMER_REAL, &once, NULL);
}

static void reset_shared(int signal)
{
	upmc_reset(shared); /* NOLINT(bugprone-signal-handler): on a module set, one ioctl */
	resets++;
	if (resets < RESETS)
		interrupt_soon();
}

/* A reset between the two counters of a read would leave the second below the first. */
TEST(an_interrupted_read_is_never_torn)
{
	/* Silicon may make two relaxed reads out of order. */
	const uint64_t slack = GUEST_OR_BOARD(0, 1000);
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&shared, "instructions,instructions", NULL));
	signal(SIGALRM, reset_shared);
	ASSERT_EQ(0, interrupt_soon());
	while (resets < RESETS) {
		if (upmc_read_relaxed(shared, counts, 2) || counts[1] + slack < counts[0])
			break;
	}
	EXPECT_EQ(RESETS, resets)
	TH_LOG("read %llu and %llu", (unsigned long long)counts[0], (unsigned long long)counts[1]);
}

TEST_HARNESS_MAIN
