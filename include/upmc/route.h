/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Routes: for each small number of events, the library notes the quickest way for a set's owner to
 * read that many. A call with a constant number follows its route. As with <upmc/inline.h>, all of
 * this is compiled into programs, and so is frozen.
 */
#ifndef UPMC_ROUTE_H
#define UPMC_ROUTE_H

#include <upmc/inline.h>

#define UPMC_MAX_ROUTED 7

/*
 * A route's way says how to read. With this one, the library has a function for just these events,
 * which need not check its caller. Lower numbers are the architecture's, and higher ones no way.
 */
#define UPMC_WAY_CALL 3
#define UPMC_WAY_NONE 4

/* Gives the totals of the first @n events of @source, and returns as upmc_read_relaxed(). */
typedef int upmc_quick_read(void *source, uint64_t *values, unsigned int n);

struct upmc_route {
	/* For the call, an upmc_quick_read. An architecture's ways have their own meanings. */
	uintptr_t detail;
	/* The owner's upmc_route_key() for the way, or 0 if there is no route. */
	uint64_t key;
	/* The set's page, or the first argument of the function. */
	void *source;
};

/* Whether a call for @n events is compiled to follow a route. */
UPMC_ALWAYS_INLINE bool upmc_is_routed(unsigned int n)
{
	return __builtin_constant_p(n) && n - 1 < UPMC_MAX_ROUTED;
}

/* The routes lie just before the set, where arm64 can load two words with one instruction. */
UPMC_ALWAYS_INLINE const struct upmc_route *upmc_route(const struct upmc_set *set, unsigned int n)
{
	return (const struct upmc_route *)(const void *)set - n;
}

/* An architecture with ways of its own has a header that stands in for the next six functions. */
#ifdef UPMC_ARCH_ROUTES
#include UPMC_ARCH_ROUTES
#else
/* The calling thread's key for a way. With the call as the only way, the token alone will do. */
UPMC_ALWAYS_INLINE uint64_t upmc_route_key(unsigned int way)
{
	(void)way;
	return upmc_arch_owner();
}

/* For the library: fills in the calling thread's route to the first @n events of a page, if any. */
static inline void upmc_route_page(struct upmc_route *route, const struct upmc_abi_page *page,
				   unsigned int n)
{
	(void)route;
	(void)page;
	(void)n;
}
#endif

#ifndef upmc_read_routed
/* Whether this thread's route is the call, after one of the next three functions gave @way. */
UPMC_ALWAYS_INLINE bool upmc_may_call(const struct upmc_set *set, unsigned int n, uint64_t way)
{
	(void)way;
	return upmc_is_routed(n) && upmc_route(set, n)->key == upmc_route_key(UPMC_WAY_CALL);
}

/* These three read inline, or return false. */
UPMC_ALWAYS_INLINE bool upmc_read_routed(const struct upmc_set *set, uint64_t *values,
					 unsigned int n, uint64_t *way)
{
	*way = UPMC_WAY_NONE;
	return upmc_read_inline(set, values, n);
}

UPMC_ALWAYS_INLINE bool upmc_begin_routed(const struct upmc_set *set, struct upmc_mark *mark,
					  unsigned int n, uint64_t *way)
{
	*way = UPMC_WAY_NONE;
	return upmc_begin_inline(set, mark, n);
}

UPMC_ALWAYS_INLINE bool upmc_capture_routed(const struct upmc_set *set, uint64_t *counts,
					    unsigned int n, uint64_t *way)
{
	*way = UPMC_WAY_NONE;
	return upmc_may_capture(set, n) && upmc_capture(set, counts, n);
}
#endif

UPMC_ALWAYS_INLINE int upmc_read_by_call(const struct upmc_set *set, uint64_t *values,
					 unsigned int n)
{
	const struct upmc_route *route = upmc_route(set, n);

	return ((upmc_quick_read *)route->detail)(route->source, values, n);
}

UPMC_ALWAYS_INLINE int upmc_begin_by_call(const struct upmc_set *set, struct upmc_mark *mark,
					  unsigned int n)
{
	int err;

	mark->head = 0;
	mark->stamp = set->epoch + UPMC_STAMP_TOTALS + n;
	upmc_arch_fence();
	err = upmc_read_by_call(set, mark->base, n);
	if (__builtin_expect(err, 0)) {
		mark->stamp = 0;
		return err;
	}
	upmc_arch_fence();
	return 0;
}

UPMC_ALWAYS_INLINE int upmc_end_by_call(struct upmc_set *set, struct upmc_mark *mark,
					uint64_t *sums, unsigned int n)
{
	unsigned int i;
	int err;

	upmc_arch_fence();
	err = upmc_read_by_call(set, mark->end, n);
	if (__builtin_expect(err, 0))
		return err;
	upmc_arch_fence();
	if (__builtin_expect(mark->stamp != set->epoch + UPMC_STAMP_TOTALS + n, 0))
		return upmc_end_slow(set, mark, sums, n, false);
#pragma GCC unroll 8
	for (i = 0; i < n; i++)
		sums[i] += mark->end[i] - mark->base[i];
	return 0;
}

#endif /* UPMC_ROUTE_H */
