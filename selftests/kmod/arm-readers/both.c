// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set and perf's own user reader on one thread. On PMUv3p9 perf grants its reads counter by counter. */
#include <sys/mman.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define ROUNDS 4000

static uint64_t read_page(const volatile struct perf_event_mmap_page *page)
{
	uint64_t raw, total;
	uint32_t sequence;

	do {
		sequence = page->lock;
		upmc_arch_read(upmc_arch_reader(page->index - 1), &raw);
		total = page->offset + (int32_t)raw;
	} while (page->lock != sequence);
	return total;
}

static __attribute__((noinline)) uint64_t perf_counts(const void *page, unsigned long rounds)
{
	uint64_t before = read_page(page);

	spin(rounds);
	return read_page(page) - before;
}

TEST(both_count_exactly_whichever_is_opened_first)
{
	if (write_setting(SYSCTL_USER_ACCESS, 1))
		SKIP(return, "this kernel has no user reads");
	for (int set_first = 0; set_first < 2; set_first++) {
		struct perf_event_mmap_page *page;
		struct upmc_set *set = NULL;
		uint64_t counts[2];
		int fd;

		if (set_first)
			ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
		ASSERT_LE(0, fd = neighbour_open(NEIGHBOUR_USER_READ, 0, -1));
		page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
		ASSERT_TRUE(page != MAP_FAILED && page->cap_user_rdpmc);
		if (!set_first)
			ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
		ASSERT_STREQ("module", upmc_backend(set));

		for (int i = 0; i < 3; i++, usleep(1000)) {
			ASSERT_OK(measure_spin(set, ROUNDS, counts, 2));
			EXPECT_COUNT(counts[0], ROUNDS * SPIN_LENGTH);
			EXPECT_GT(counts[1], 0);
			ASSERT_NE(0, page->index);
			EXPECT_COUNT(perf_counts(page, ROUNDS + 1) - perf_counts(page, 1),
				     ROUNDS * SPIN_LENGTH);
		}
		upmc_close(set);
		EXPECT_COUNT(perf_counts(page, ROUNDS + 1) - perf_counts(page, 1),
			     ROUNDS * SPIN_LENGTH);
	}
	write_setting(SYSCTL_USER_ACCESS, 0);
}

TEST_HARNESS_MAIN
