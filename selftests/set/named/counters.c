// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * arm64's reads with a constant number of events, for every number and every position of "cycles".
 * The other events are software increments, so each can be given a count of its own.
 */
#include <kselftest_harness.h>

#include "workload.h"

#ifdef __aarch64__
#define STEP 50 /* in a KVM guest, each increment traps */

/* Event @i counts (i + 1) * STEP. */
static void work(const uint32_t *index, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++)
		for (unsigned int left = (i + 1) * STEP; left; left--)
			asm volatile("msr pmswinc_el0, %0" : : "r"(1UL << index[i] & 0x7fffffff));
}

struct counts {
	uint64_t before[UPMC_MAX_ROUTED], after[UPMC_MAX_ROUTED], sums[UPMC_MAX_ROUTED];
};

UPMC_ALWAYS_INLINE int count(struct upmc_set *set, struct counts *counts, unsigned int n)
{
	struct upmc_mark mark;

	if (upmc_read_relaxed(set, counts->before, n) || upmc_begin(set, &mark, n))
		return -1;
	work(set->page->index, n);
	return upmc_end(set, &mark, counts->sums, n) || upmc_read(set, counts->after, n);
}

static int count_first(struct upmc_set *set, struct counts *counts, unsigned int n)
{
	*counts = (struct counts){ 0 };
	switch (n) {
	case 1:
		return count(set, counts, 1);
	case 2:
		return count(set, counts, 2);
	case 3:
		return count(set, counts, 3);
	case 4:
		return count(set, counts, 4);
	case 5:
		return count(set, counts, 5);
	case 6:
		return count(set, counts, 6);
	default:
		return count(set, counts, 7);
	}
}

static int open_with_cycles_at(struct upmc_set **set, unsigned int nr, unsigned int cycles)
{
	char events[UPMC_MAX_ROUTED * sizeof("cycles,")], *end = events;

	for (unsigned int i = 0; i < nr; i++)
		end = stpcpy(end, i == cycles ? "cycles," : ORACLE_EVENT ",");
	return upmc_open(set, events, NULL);
}

static struct upmc_route *route_of(struct upmc_set *set, unsigned int n)
{
	return (struct upmc_route *)upmc_route(set, n);
}

/* From now on, a read that is not named crashes. */
static void forbid_stubs(struct upmc_set *set)
{
	for (unsigned int n = 1; n <= UPMC_MAX_ROUTED; n++) {
		if ((route_of(set, n)->key ^ upmc_route_key(0)) == UPMC_WAY_STUBS)
			route_of(set, n)->detail = 0;
		set->reader[n - 1] = 0;
	}
}

/* Reads the first @n events for each @n, and compares the last totals with the module's own. */
static void expect_counts(struct __test_metadata *_metadata, struct upmc_set *set,
			  unsigned int cycles)
{
	unsigned int nr = upmc_num_events(set);
	uint64_t totals[UPMC_MAX_ROUTED];
	struct counts counts;

	for (unsigned int n = 1; n <= nr; n++) {
		ASSERT_OK(count_first(set, &counts, n));
		for (unsigned int i = 0; i < n; i++) {
			uint64_t rise = counts.after[i] - counts.before[i];

			if (i == cycles) {
				EXPECT_LT(0, counts.sums[i]);
				EXPECT_LE(counts.sums[i], rise);
				continue;
			}
			EXPECT_EQ((i + 1) * STEP, counts.sums[i])
			TH_LOG("event %u of %u, with cycles at %u", i, n, cycles);
			EXPECT_EQ((i + 1) * STEP, rise);
		}
	}
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(count_first(set, &counts, nr));
	ASSERT_OK(upmc_read_slow(set, totals, nr));
	EXPECT_EQ(0, memcmp(totals, counts.after, nr * sizeof(*totals)));
}

/* A board may have fewer counters than can be named. */
static bool can_name_counters(void)
{
	struct upmc_set *set;

	if (open_with_cycles_at(&set, UPMC_ARM64_NAMED_COUNTERS, UPMC_NO_CYCLES))
		return false;
	upmc_close(set);
	return true;
}

TEST(a_first_set_needs_no_stub_wherever_cycles_is)
{
	if (!can_name_counters())
		SKIP(return, "too few counters are free");
	for (unsigned int cycles = 0; cycles <= UPMC_NO_CYCLES; cycles++) {
		unsigned int nr = UPMC_ARM64_NAMED_COUNTERS + (cycles != UPMC_NO_CYCLES);
		struct upmc_set *set;

		ASSERT_OK(open_with_cycles_at(&set, nr, cycles));
		forbid_stubs(set);
		expect_counts(_metadata, set, cycles);
		upmc_close(set);
	}
}

TEST(a_second_cycles_is_named_too)
{
	struct upmc_set *set;
	struct counts counts;

	if (!can_name_counters())
		SKIP(return, "too few counters are free");
	ASSERT_OK(upmc_open(&set, "cycles,cycles," ORACLE_EVENT, NULL));
	forbid_stubs(set);
	ASSERT_OK(count_first(set, &counts, 3));
	EXPECT_LT(0, counts.sums[1]);
	EXPECT_EQ(3 * STEP, counts.sums[2]);
}

/* The first set has PMCCNTR_EL0, the first named counter, or both. */
TEST(a_later_set_is_right_through_stubs)
{
	static const char *const firsts[] = { "cycles", "instructions", "cycles,instructions" };

	for (size_t i = 0; i < ARRAY_SIZE(firsts); i++) {
		for (unsigned int cycles = 0; cycles <= 3; cycles++) {
			struct upmc_set *first, *second;

			ASSERT_OK(upmc_open(&first, firsts[i], NULL));
			ASSERT_OK(open_with_cycles_at(&second, 3, cycles));
			expect_counts(_metadata, second, cycles);
			upmc_close(second);
			upmc_close(first);
		}
	}
}

/* Real bases take billions of events to arise, and are then much alike. */
TEST(each_counter_gets_its_own_base)
{
	for (unsigned int cycles = 0; cycles <= 4; cycles++) {
		struct upmc_abi_page page;
		struct upmc_set *set;
		struct counts real, based;

		ASSERT_OK(open_with_cycles_at(&set, 4, cycles));
		ASSERT_OK(upmc_stop(set));
		ASSERT_OK(count_first(set, &real, 4));
		page = *set->page;
		for (unsigned int i = 0; i < 4; i++)
			if (i != cycles)
				page.base[i] = (uint64_t)(i + 1) << 40;
		for (unsigned int n = 1; n <= 4; n++) {
			route_of(set, n)->source = &page;
			ASSERT_OK(count_first(set, &based, n));
			for (unsigned int i = 0; i < n; i++)
				EXPECT_EQ(real.after[i] + page.base[i], based.after[i]);
		}
		upmc_close(set);
	}
}

/* The tail of a lost set's page differs from its head. */
TEST(no_copy_of_a_read_passes_over_a_loss)
{
	for (unsigned int nr = 1; nr <= 4; nr += 3) {
		for (unsigned int cycles = 0; cycles <= nr; cycles++) {
			uint64_t values[4], way;
			struct upmc_abi_page page;
			struct upmc_mark mark;
			struct upmc_set *set;

			ASSERT_OK(open_with_cycles_at(&set, nr, cycles));
			page = *set->page;
			page.tail++;
			set->page = route_of(set, nr)->source = &page;
			if (nr == 1) {
				EXPECT_FALSE(upmc_read_routed(set, values, 1, &way));
				EXPECT_FALSE(upmc_begin_routed(set, &mark, 1, &way));
			} else {
				EXPECT_FALSE(upmc_read_routed(set, values, 4, &way));
				EXPECT_FALSE(upmc_begin_routed(set, &mark, 4, &way));
			}
			upmc_close(set);
		}
	}
}
#endif

TEST_HARNESS_MAIN
