// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set beside the perf events that its thread has opened on itself. */
#include <sys/mman.h>

#include "kmod/x86/pmu.h"

#define ROUNDS 400

static bool is_hybrid(void)
{
	return !strcmp(getenv("UPMC_TEST_BOOT"), "hybrid");
}

static __attribute__((noinline)) uint64_t count_with_read(int fd, unsigned long rounds)
{
	struct neighbour_count before, after;

	neighbour_read(fd, &before);
	spin(rounds);
	neighbour_read(fd, &after);
	return after.value - before.value;
}

/* As libcpucycles does, this takes for granted that the event has a counter, and faults if not. */
static uint64_t read_page(const volatile struct perf_event_mmap_page *page)
{
	uint64_t value;
	uint32_t lock;

	do {
		lock = page->lock;
		value = page->offset +
			((int64_t)(__builtin_ia32_rdpmc((int)page->index - 1) << 16) >> 16);
	} while (lock != page->lock);
	return value;
}

static __attribute__((noinline)) uint64_t count_with_page(const void *page, unsigned long rounds)
{
	uint64_t before = read_page(page);

	spin(rounds);
	return read_page(page) - before;
}

#define EXPECT_COUNTS(how, event)                                                           \
	do {                                                                                \
		how(event, 1);                                                              \
		EXPECT_COUNT(how(event, 1 + ROUNDS) - how(event, 1), ROUNDS * SPIN_LENGTH); \
	} while (0)

FIXTURE(own)
{
	struct upmc_set *set;
};

FIXTURE_VARIANT(own)
{
	unsigned int kind;
	bool set_first;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(own, flexible_first) { 0, false };
FIXTURE_VARIANT_ADD(own, flexible_last) { 0, true };
FIXTURE_VARIANT_ADD(own, pinned_first) { NEIGHBOUR_PINNED, false };
FIXTURE_VARIANT_ADD(own, pinned_last) { NEIGHBOUR_PINNED, true };
/* clang-format on */

static FIXTURE_SETUP(own)
{
	ASSERT_EQ(0, pin_thread(0, 0));
}

static FIXTURE_TEARDOWN(own)
{
	upmc_close(self->set);
}

/* Opens the set and @nr events in the variant's order. Returns what upmc_open() does. */
static int open_both(FIXTURE_DATA(own) * self, const FIXTURE_VARIANT(own) * variant,
		     const char *events, int *fds, int nr)
{
	int err = variant->set_first ? upmc_open(&self->set, events, NULL) : 0;

	for (int i = 0; i < nr; i++)
		fds[i] = neighbour_open(variant->kind, 0, -1);
	return variant->set_first ? err : upmc_open(&self->set, events, NULL);
}

/* A plain perf event counts on the big core alone. */
static int move_on(int round)
{
	usleep(3000);
	return pin_thread(0, is_hybrid() ? 0 : round % 2);
}

TEST_F(own, both_count_exactly)
{
	int fds[2];

	ASSERT_OK(open_both(self, variant, "instructions,branches,cycles", fds, 2));
	EXPECT_STREQ("module", upmc_backend(self->set));
	for (int round = 0; round < 6; round++) {
		EXPECT_EXACT(self->set);
		EXPECT_COUNTS(count_with_read, fds[0]);
		EXPECT_COUNTS(count_with_read, fds[1]);
		ASSERT_EQ(0, move_on(round));
	}
}

TEST_F(own, a_reader_of_the_page_keeps_its_counter_beside_an_agent)
{
	const void *page;
	int fd;

	ASSERT_LE(0, start_agent());
	ASSERT_OK(open_both(self, variant, FULL_SET, &fd, 1));
	EXPECT_STREQ("module", upmc_backend(self->set));
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	for (int round = 0; round < 12; round++) {
		EXPECT_COUNTS(count_with_page, page);
		EXPECT_EXACT(self->set);
		ASSERT_EQ(0, move_on(round));
	}
}

TEST_F(own, where_both_cannot_fit_the_events_win_and_the_set_says_so)
{
	int fds[4], err = open_both(self, variant, FULL_SET, fds, 4);
	uint64_t count;

	usleep(1000);
	for (int i = 0; i < 4; i++)
		EXPECT_COUNTS(count_with_read, fds[i]);
	if (variant->set_first) {
		ASSERT_OK(err);
		EXPECT_LOST(self->set, "upmc_reset");
	} else if (err) {
		EXPECT_ERROR(err, ENOSPC, "only");
	} else {
		/* The big core has counters for perf that the module does not use. */
		EXPECT_STREQ("perf", upmc_backend(self->set));
		ASSERT_OK(measure_spin(self->set, ROUNDS, &count, 1));
		EXPECT_COUNT(count, ROUNDS * SPIN_LENGTH);
	}
}

/* Intel's module set would need the reader's counter, but perf has a fixed one for instructions. */
TEST(a_set_falls_back_if_that_leaves_a_reader_its_counter)
{
	int fd = neighbour_open(NEIGHBOUR_CYCLES, 0, -1);
	const void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	struct upmc_set *set;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_NE(MAP_FAILED, page);
	ASSERT_OK(upmc_open(&set, "instructions,cycles,branches,branch-misses", NULL));
	EXPECT_STREQ(is_amd() ? "module" : "perf", upmc_backend(set));
	for (int round = 0; round < 4; round++) {
		EXPECT_COUNTS(count_with_page, page);
		EXPECT_EXACT(set);
		ASSERT_EQ(0, move_on(round));
	}
}

TEST(a_set_on_the_perf_back_end_takes_nothing_from_one_on_the_module)
{
	const struct upmc_opts perf = { sizeof(perf), .backend = UPMC_BACKEND_PERF };
	struct upmc_set *first, *second, *third;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open(&first, "instructions,branches", MODULE_OPTS()));
	EXPECT_ERROR(upmc_open(&third, FULL_SET, NULL), ENOSPC, "only");
	EXPECT_ERROR(upmc_open(&third, FULL_SET, &perf), ENOSPC, "only");
	ASSERT_OK(upmc_open(&second, "instructions,branches", &perf));
	usleep(1000);
	EXPECT_EXACT(first);
	EXPECT_EXACT(second);
}

TEST_HARNESS_MAIN
