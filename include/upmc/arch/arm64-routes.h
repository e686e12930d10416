/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The routes of arm64, which lead to reads with named counters or to stubs. See <upmc/route.h>. */
#ifndef UPMC_ARCH_ARM64_ROUTES_H
#define UPMC_ARCH_ARM64_ROUTES_H

#include <upmc/arch/arm64-named.h>

/*
 * With these numbers, one instruction tests for the first way, and one comparison serves all the
 * others. The route's detail is as in <upmc/arch/arm64-named.h>, or for stubs the first reader.
 */
#define UPMC_WAY_NAMED 0
#define UPMC_WAY_CYCLES 1 /* the one event is on PMCCNTR_EL0 */
#define UPMC_WAY_STUBS 2

/*
 * A key has the thread pointer, which takes one load less than the token. The library withdraws a
 * thread's routes before another thread can get that pointer. It is fetched anew each time, since a
 * coroutine may change threads.
 */
UPMC_ALWAYS_INLINE uint64_t upmc_route_key(unsigned int way)
{
	uint64_t thread;

	__asm__ __volatile__("mrs %0, tpidr_el0" : "=r"(thread));
	return thread ^ way;
}

static inline void upmc_route_page(struct upmc_route *route, const struct upmc_abi_page *page,
				   unsigned int n)
{
	unsigned int i, cycles = UPMC_NO_CYCLES, way = UPMC_WAY_NAMED;

	for (i = 0; i < n; i++) {
		if (page->index[i] == UPMC_CYCLE_COUNTER)
			cycles = i;
		/* Seven events without "cycles" run out of names, and the last matches no counter. */
		if (page->index[i] != upmc_named_index(i, cycles))
			way = UPMC_WAY_STUBS;
	}
	if (n == 1 && cycles == 0)
		way = UPMC_WAY_CYCLES;

	route->detail = 0;
	if (way == UPMC_WAY_STUBS)
		route->detail = upmc_arch_reader(page->index[0]);
	else if (cycles != UPMC_NO_CYCLES)
		route->detail = UPMC_CYCLES_AT(cycles) | UPMC_CYCLES_IN_PAIR(cycles);
	route->source = (void *)(uintptr_t)page;
	route->key = upmc_route_key(way);
}

/* Without optimisation no number is a constant, and the compiler would keep all the unused code. */
#ifdef __OPTIMIZE__

/* Where a member of the route for @n events is, from the set. */
#define UPMC_ROUTE_AT(n, member)                              \
	((int)__builtin_offsetof(struct upmc_route, member) - \
	 (int)((n) * sizeof(struct upmc_route)))

/* Thread pointers are aligned, so for any thread but the owner this is higher than all ways. */
UPMC_ALWAYS_INLINE uint64_t upmc_way_of(uint64_t key)
{
	uint64_t way = key ^ upmc_route_key(0);

	/* Otherwise the compiler would compare the key as well. */
	__asm__("" : "+r"(way));
	return way;
}

UPMC_ALWAYS_INLINE bool upmc_may_call(const struct upmc_set *set, unsigned int n, uint64_t way)
{
	(void)set;
	return upmc_is_routed(n) && way == UPMC_WAY_CALL;
}

#define upmc_read_routed upmc_read_routed
UPMC_ALWAYS_INLINE bool upmc_read_routed(const struct upmc_set *set, uint64_t *values,
					 unsigned int n, uint64_t *way)
{
	const struct upmc_abi_page *page;
	uint64_t key, source;

	*way = UPMC_WAY_NONE;
	if (!upmc_is_routed(n))
		return upmc_read_inline(set, values, n);
	upmc_load_pair(set, UPMC_ROUTE_AT(n, key), &key, &source);
	page = (const struct upmc_abi_page *)source;
	*way = upmc_way_of(key);

	/* A named read of one event has instructions to spare, so there the stub is tried first. */
	if (n == 1 && *way == UPMC_WAY_STUBS)
		return upmc_read_page(page, set->reader, values, n);
	if (__builtin_expect(*way == UPMC_WAY_NAMED, 1))
		return upmc_read_named(page, upmc_route(set, n)->detail, values, n);
	if (n > 1 && *way == UPMC_WAY_STUBS)
		return upmc_read_page(page, set->reader, values, n);
	if (n > 1 || *way > UPMC_WAY_STUBS)
		return false;
	return upmc_read_copy(page, values, n, 0);
}

UPMC_ALWAYS_INLINE void upmc_capture_stubs(const struct upmc_set *set, uint64_t first_reader,
					   uint64_t *counts, unsigned int n)
{
	if (n > 1) {
		upmc_capture(set, counts, n);
		return;
	}
	upmc_arch_fence();
	upmc_arch_read(first_reader, counts);
}

/* PMCCNTR_EL0 is never rebased, so the page can be checked before the interval. */
UPMC_ALWAYS_INLINE bool upmc_begin_cycles(const struct upmc_abi_page *page, uint32_t head,
					  uint64_t *count)
{
	if (__builtin_expect(page->tail != head, 0))
		return false;
	upmc_arch_fence();
	*count = upmc_named_counter(0, 0);
	upmc_arch_fence();
	return true;
}

UPMC_ALWAYS_INLINE bool upmc_begin_routed(const struct upmc_set *set, struct upmc_mark *mark,
					  unsigned int n, uint64_t *way)
{
	const struct upmc_abi_page *page = set->page;
	unsigned int attempts = UPMC_BEGIN_ATTEMPTS;
	uint64_t detail, key;

	*way = UPMC_WAY_NONE;
	if (!upmc_is_routed(n))
		return upmc_begin_inline(set, mark, n);
	upmc_load_pair(set, UPMC_ROUTE_AT(n, detail), &detail, &key);
	*way = upmc_way_of(key);
	if (__builtin_expect(*way > UPMC_WAY_STUBS, 0))
		return false;
#pragma GCC unroll 1
	do {
		uint32_t head = upmc_prepare_mark(set, page, mark, n);

		/* This alone does not end in a branch, so it is to lie just before the interval. */
		if (n == 1 && __builtin_expect(*way == UPMC_WAY_CYCLES, 1))
			return upmc_begin_cycles(page, head, mark->begin);
		if (__builtin_expect(*way == UPMC_WAY_NAMED, 1)) {
			if (upmc_begin_named(page, head, detail, mark->begin, n))
				return true;
		} else {
			upmc_capture_stubs(set, detail, mark->begin, n);
			if (upmc_enter_interval(page, head, UPMC_NO_CYCLES + 1))
				return true;
		}
	} while (--attempts);
	return false;
}

UPMC_ALWAYS_INLINE bool upmc_capture_routed(const struct upmc_set *set, uint64_t *counts,
					    unsigned int n, uint64_t *way)
{
	uint64_t detail, key, captured[UPMC_MAX_ROUTED];
	unsigned int i;

	*way = UPMC_WAY_NONE;
	if (!upmc_is_routed(n))
		return upmc_may_capture(set, n) && upmc_capture(set, counts, n);
	upmc_load_pair(set, UPMC_ROUTE_AT(n, detail), &detail, &key);
	*way = upmc_way_of(key);

	if (__builtin_expect(*way == UPMC_WAY_NAMED, 1)) {
		upmc_end_named(detail, captured, n);
		/* The counters wait in registers, which keeps their stores outside the interval. */
#pragma GCC unroll 7
		for (i = 0; i < n; i++)
			counts[i] = captured[i];
		return true;
	}
	if (*way == UPMC_WAY_STUBS) {
		upmc_capture_stubs(set, detail, counts, n);
		return true;
	}
	if (n > 1 || *way > UPMC_WAY_STUBS)
		return false;
	upmc_arch_fence();
	counts[0] = upmc_named_counter(0, 0);
	return true;
}

#endif /* __OPTIMIZE__ */
#endif /* UPMC_ARCH_ARM64_ROUTES_H */
