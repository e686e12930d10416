// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which raw events the module programs, and on which counters. */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "pmu.h"

/* Returns 0, the refusal, or -1 for any other failure. */
static int try_raw(uint64_t config)
{
	struct upmc_abi_event event = { config, UPMC_EVENT_USER | UPMC_EVENT_RAW, 0 };
	struct upmc_abi_create create = {
		.size = sizeof(create),
		.events = (uintptr_t)&event,
		.event_size = sizeof(event),
		.nr_events = 1,
	};
	int fd = open(UPMC_DEVICE, O_RDWR | O_CLOEXEC);
	int result = 0;

	if (ioctl(fd, UPMC_IOC_CREATE, &create))
		result = create.refusal ? (int)create.refusal : -1;
	close(fd);
	return result;
}

TEST(only_event_umask_edge_invert_and_cmask_are_allowed)
{
	uint64_t allowed = 0xff84ffff | (is_amd() ? 0xfULL << 32 : 0);

	for (int bit = 0; bit < 64; bit++) {
		EXPECT_EQ(allowed >> bit & 1 ? 0 : UPMC_REFUSAL_SELECTOR,
			  try_raw(0xc0 | 1ULL << bit))
		TH_LOG("bit %d", bit);
	}
}

TEST(the_fields_reach_the_selector)
{
	struct upmc_set *set;
	uint64_t counts[3];

	/* In the guests no cycle retires two instructions, so with inversion every cycle counts. */
	ASSERT_OK(upmc_open(&set, "r00c0,r020000c0,r028000c0", MODULE_OPTS()));
	ASSERT_OK(measure_spin(set, 100, counts, 3));
	EXPECT_COUNT(counts[0], 100 * SPIN_LENGTH);
	EXPECT_NE(counts[0], counts[1]);
	EXPECT_NE(counts[1], counts[2]);
}

TEST(events_that_need_more_than_a_selector_are_left_to_perf)
{
	/* Offcore response, load latency, front end, a fixed counter; FLOPs, merge. */
	static const uint64_t intel[] = { 0x01b7, 0x01cd, 0x01c6, 0x0300, 0 };
	static const uint64_t amd[] = { 0xff03, 0xf000000ff, 0 };

	for (const uint64_t *config = is_amd() ? amd : intel; *config; config++) {
		EXPECT_EQ(UPMC_REFUSAL_SELECTOR, try_raw(*config))
		TH_LOG("r%llx", (unsigned long long)*config);
	}
}

TEST(an_event_that_is_tied_to_a_counter_gets_it)
{
	struct upmc_set *set;

	/* Some of Intel's cores count pending L1D misses on counter 2 alone. */
	ASSERT_OK(upmc_open(&set, "instructions,instructions,r0148", MODULE_OPTS()));
	EXPECT_EQ(is_amd() ? 4 : 1, set->page->index[1]);
	EXPECT_EQ(is_amd() ? 3 : 2, set->page->index[2]);
}

TEST_HARNESS_MAIN
