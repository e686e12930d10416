/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Reads that name their counters in the instructions, for the routes of arm64.
 *
 * The module gives a thread's first set the event counters from 5 downwards, in the order of its
 * events, except that "cycles" gets PMCCNTR_EL0. So the position of "cycles" decides all of such a
 * set's counters, and a call has one copy of the read for each position.
 */
#ifndef UPMC_ARCH_ARM64_NAMED_H
#define UPMC_ARCH_ARM64_NAMED_H

#define UPMC_NO_CYCLES UPMC_MAX_ROUTED /* as the position of "cycles" */

/*
 * A route's detail has two bits for the position of "cycles": one for that event, and one for the
 * pair of events that it belongs to. One instruction tests either and branches.
 */
#define UPMC_CYCLES_AT(i) (1U << (i))
#define UPMC_CYCLES_IN_PAIR(i) (1U << (8 + (i) / 2))

/* The counter of event @i in a thread's first set, if "cycles" is at the position @cycles. */
UPMC_ALWAYS_INLINE uint32_t upmc_named_index(unsigned int i, unsigned int cycles)
{
	if (i == cycles)
		return UPMC_CYCLE_COUNTER;
	if (i > cycles)
		return UPMC_ARM64_NAMED_COUNTERS - i;
	return UPMC_ARM64_NAMED_COUNTERS - 1 - i;
}

/*
 * The compiler would save space by jumping from one copy of a read into the tail of another. So the
 * assembly in this file has the position of "cycles" as an operand that it does not use.
 */
#define UPMC_NAMED_CASE(index, name)                                               \
	case index:                                                                \
		__asm__ __volatile__("mrs %0, " name : "=r"(count) : "X"(cycles)); \
		break

/* With constant arguments, this is one instruction. */
UPMC_ALWAYS_INLINE uint64_t upmc_named_counter(unsigned int i, unsigned int cycles)
{
	uint64_t count = 0;

	switch (upmc_named_index(i, cycles)) {
		UPMC_NAMED_CASE(0, "pmevcntr0_el0");
		UPMC_NAMED_CASE(1, "pmevcntr1_el0");
		UPMC_NAMED_CASE(2, "pmevcntr2_el0");
		UPMC_NAMED_CASE(3, "pmevcntr3_el0");
		UPMC_NAMED_CASE(4, "pmevcntr4_el0");
		UPMC_NAMED_CASE(5, "pmevcntr5_el0");
		UPMC_NAMED_CASE(UPMC_CYCLE_COUNTER, "pmccntr_el0");
	default:
		break;
	}
	return count;
}

/* Loads two words with one instruction, which the compiler cannot be relied on to do. */
UPMC_ALWAYS_INLINE void upmc_load_pair(const void *base, int offset, uint64_t *first,
				       uint64_t *second)
{
	if (!__builtin_constant_p(offset)) {
		base = (const char *)base + offset;
		__asm__ __volatile__("ldp %0, %1, [%2]"
				     : "=r"(*first), "=r"(*second)
				     : "r"(base)
				     : "memory");
		return;
	}
	__asm__ __volatile__("ldp %0, %1, [%2, %3]"
			     : "=r"(*first), "=r"(*second)
			     : "r"(base), "i"(offset)
			     : "memory");
}

/*
 * Goes to the label "holds" if the page's tail equals @head. In assembly, this one branch also takes
 * a copy of a read back to the caller's code, where the compiler would add a jump.
 */
#define UPMC_CHECK_TAIL(page, head, cycles, fence)               \
	__asm__ goto("ldr w17, %0\n"                             \
		     "cmp w17, %w1\n" fence "b.eq %l3"           \
		     :                                           \
		     : "m"((page)->tail), "r"(head), "X"(cycles) \
		     : "x17", "cc", "memory"                     \
		     : holds)

/* As upmc_read_page(). */
UPMC_ALWAYS_INLINE bool upmc_read_copy(const struct upmc_abi_page *page, uint64_t *values,
				       unsigned int n, unsigned int cycles)
{
	uint64_t head, base, totals[UPMC_MAX_ROUTED];
	unsigned int i;

	upmc_load_pair(page, __builtin_offsetof(struct upmc_abi_page, head), &head, &base);
	totals[0] = base;
#pragma GCC unroll 7
	for (i = 1; i < n; i++)
		totals[i] = page->base[i];
	upmc_barrier();
#pragma GCC unroll 7
	for (i = 0; i < n; i++) {
		uint64_t count = upmc_named_counter(i, cycles);

		/* PMCCNTR_EL0 has no base. In C, the sums would take a detour through vectors. */
		if (i != cycles)
			__asm__("add %0, %0, %1" : "+r"(count) : "r"(totals[i]));
		totals[i] = count;
	}
#pragma GCC unroll 7
	for (i = 0; i < n; i++)
		values[i] = totals[i];
	UPMC_CHECK_TAIL(page, head, cycles, "");
	return false;
holds:
	return true;
}

/* The last step of a beginning: the check of the page, and the fence. */
UPMC_ALWAYS_INLINE bool upmc_enter_interval(const struct upmc_abi_page *page, uint32_t head,
					    unsigned int cycles)
{
	UPMC_CHECK_TAIL(page, head, cycles, "isb\n");
	return false;
holds:
	return true;
}

/* Each pair is stored at once, so that its store is not inside the intervals of later events. */
UPMC_ALWAYS_INLINE bool upmc_begin_copy(const struct upmc_abi_page *page, uint32_t head,
					uint64_t *counts, unsigned int n, unsigned int cycles)
{
	unsigned int i;

	/* The store of a pair has a short reach, which may not be enough from the stack pointer. */
	if (n > 1)
		__asm__ __volatile__("" : "+r"(counts));
	upmc_arch_fence();
#pragma GCC unroll 3
	for (i = 0; i + 1 < n; i += 2) {
		uint64_t even = upmc_named_counter(i, cycles);
		uint64_t odd = upmc_named_counter(i + 1, cycles);

		counts[i] = even;
		counts[i + 1] = odd;
		upmc_barrier();
	}
	if (i < n)
		counts[i] = upmc_named_counter(i, cycles);
	return upmc_enter_interval(page, head, cycles);
}

/* Captures the counters of up to @most events, from event @first on. */
UPMC_ALWAYS_INLINE void upmc_end_copy(uint64_t *counts, unsigned int n, unsigned int first,
				      unsigned int most, unsigned int cycles)
{
	unsigned int i;

#pragma GCC unroll 7
	for (i = 0; i < UPMC_MAX_ROUTED; i++)
		if (i < n && i >= first && i < first + most)
			counts[i] = upmc_named_counter(i, cycles);
}

/*
 * The rest picks the copy. It has no loops, because the compiler would not unroll the code after
 * their exits, and the position of "cycles" would not be a constant there.
 */

/* Whether "cycles" is event @i or the next. Alone, it has a way of its own and needs no test. */
UPMC_ALWAYS_INLINE bool upmc_cycles_in_pair(uint64_t detail, unsigned int i, unsigned int n)
{
	return n > 1 && i < n && detail & UPMC_CYCLES_IN_PAIR(i);
}

UPMC_ALWAYS_INLINE bool upmc_cycles_at(uint64_t detail, unsigned int i, unsigned int n)
{
	return n > 1 && i < n && detail & UPMC_CYCLES_AT(i);
}

UPMC_ALWAYS_INLINE bool upmc_read_by_pair(const struct upmc_abi_page *page, uint64_t detail,
					  uint64_t *values, unsigned int n, unsigned int i)
{
	if (upmc_cycles_at(detail, i + 1, n))
		return upmc_read_copy(page, values, n, i + 1);
	return upmc_read_copy(page, values, n, i);
}

UPMC_ALWAYS_INLINE bool upmc_read_named(const struct upmc_abi_page *page, uint64_t detail,
					uint64_t *values, unsigned int n)
{
	if (upmc_cycles_in_pair(detail, 0, n))
		return upmc_read_by_pair(page, detail, values, n, 0);
	if (upmc_cycles_in_pair(detail, 2, n))
		return upmc_read_by_pair(page, detail, values, n, 2);
	if (upmc_cycles_in_pair(detail, 4, n))
		return upmc_read_by_pair(page, detail, values, n, 4);
	if (upmc_cycles_in_pair(detail, 6, n))
		return upmc_read_copy(page, values, n, 6);
	return upmc_read_copy(page, values, n, UPMC_NO_CYCLES);
}

UPMC_ALWAYS_INLINE bool upmc_begin_named(const struct upmc_abi_page *page, uint32_t head,
					 uint64_t detail, uint64_t *counts, unsigned int n)
{
	if (upmc_cycles_at(detail, 0, n))
		return upmc_begin_copy(page, head, counts, n, 0);
	if (upmc_cycles_at(detail, 1, n))
		return upmc_begin_copy(page, head, counts, n, 1);
	if (upmc_cycles_at(detail, 2, n))
		return upmc_begin_copy(page, head, counts, n, 2);
	if (upmc_cycles_at(detail, 3, n))
		return upmc_begin_copy(page, head, counts, n, 3);
	if (upmc_cycles_at(detail, 4, n))
		return upmc_begin_copy(page, head, counts, n, 4);
	if (upmc_cycles_at(detail, 5, n))
		return upmc_begin_copy(page, head, counts, n, 5);
	if (upmc_cycles_at(detail, 6, n))
		return upmc_begin_copy(page, head, counts, n, 6);
	return upmc_begin_copy(page, head, counts, n, UPMC_NO_CYCLES);
}

/* Captures event @i and the next, and if "cycles" is among them the rest too. Says if it was. */
UPMC_ALWAYS_INLINE bool upmc_end_pair(uint64_t detail, uint64_t *counts, unsigned int n,
				      unsigned int i)
{
	if (!upmc_cycles_in_pair(detail, i, n)) {
		upmc_end_copy(counts, n, i, 2, UPMC_NO_CYCLES);
		return false;
	}
	if (upmc_cycles_at(detail, i + 1, n))
		upmc_end_copy(counts, n, i, n, i + 1);
	else
		upmc_end_copy(counts, n, i, n, i);
	return true;
}

/* Each pair is captured as soon as it is known, so that later tests are not inside its intervals. */
UPMC_ALWAYS_INLINE void upmc_end_named(uint64_t detail, uint64_t *counts, unsigned int n)
{
	upmc_arch_fence();
	if (upmc_end_pair(detail, counts, n, 0))
		return;
	if (upmc_end_pair(detail, counts, n, 2))
		return;
	if (upmc_end_pair(detail, counts, n, 4))
		return;
	upmc_end_pair(detail, counts, n, 6);
}

#endif /* UPMC_ARCH_ARM64_NAMED_H */
