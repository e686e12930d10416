// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf keeps the fixed counters beside a set that has all the general ones. */
#include <sys/ioctl.h>

#include "shares.h"

static const uint64_t configs[] = { 0x0100, 0x0200, 0x0300, 0x013c, INSTRUCTIONS, CYCLES, 0x019c };

TEST_F(x86, an_event_runs_if_perf_puts_it_on_a_fixed_counter)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		bool fixed = counter_for(configs[i]) >= 1 << 30;

		ASSERT_OK(open_set_of(&self->set, nr_counters()));
		EXPECT_EQ(fixed ? 100 : 0, share_of_raw(configs[i]))
		TH_LOG("r%04llx", (unsigned long long)configs[i]);
		EXPECT_EXACT(self->set);
		upmc_close(self->set);
	}
	self->set = NULL;
}

TEST_F(x86, two_events_for_one_fixed_counter_take_turns)
{
	static const uint64_t pairs[][2] = {
		{ 0x0100, INSTRUCTIONS }, { INSTRUCTIONS, 0x0100 }, { 0x0200, CYCLES },
		{ CYCLES, 0x0200 },	  { 0x013c, REF_CYCLES },   { REF_CYCLES, 0x013c },
	};

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(open_set_of(&self->set, nr_counters()));
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		int first = open_raw(pairs[i][0], -1), second = open_raw(pairs[i][1], -1);

		EXPECT_LT(0, share_of(first) + share_of(second)) TH_LOG("pair %zu", i);
		EXPECT_EXACT(self->set);
		close(first);
		close(second);
	}
}

TEST_F(x86, a_threads_own_event_keeps_only_the_counter_that_it_needs)
{
	struct neighbour_count count;
	int own;

	ASSERT_OK(open_set_of(&self->set, nr_counters()));
	own = open_own(INSTRUCTIONS);
	EXPECT_EQ(100, share_of_raw(REF_CYCLES));
	EXPECT_EQ(0, share_of_raw(INSTRUCTIONS));
	ASSERT_EQ(0, neighbour_read(own, &count));
	EXPECT_EQ(count.enabled_ns, count.running_ns);
	EXPECT_EXACT(self->set);
}

static int exit_with_an_event(void *unused)
{
	return open_own(INSTRUCTIONS) < 0;
}

/* The module looks at the threads' events at most ten times a second. */
#define EXPECT_INSTRUCTIONS_RUN()                          \
	do {                                               \
		usleep(110000);                            \
		EXPECT_LE(90, share_of_raw(INSTRUCTIONS)); \
	} while (0)

TEST_F(x86, an_own_event_that_has_gone_keeps_nothing)
{
	int own;

	ASSERT_OK(open_set_of(&self->set, nr_counters()));
	close(open_own(INSTRUCTIONS));
	EXPECT_INSTRUCTIONS_RUN();

	own = open_own(INSTRUCTIONS);
	ASSERT_EQ(0, ioctl(own, PERF_EVENT_IOC_DISABLE, 0));
	close(own);
	EXPECT_INSTRUCTIONS_RUN();

	ASSERT_EQ(0, reap(spawn(exit_with_an_event, NULL)));
	EXPECT_INSTRUCTIONS_RUN();
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
