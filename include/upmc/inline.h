/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What the inline reads of <upmc.h> are made of. Programs use none of it by name, but it is
 * compiled into them, so the layout and the meaning of everything here are frozen.
 */
#ifndef UPMC_INLINE_H
#define UPMC_INLINE_H

#include <stdbool.h>
#include <stdint.h>

#include <upmc/abi.h>

#define UPMC_ALWAYS_INLINE static inline __attribute__((__always_inline__))

/* The library defines this away once, to export the reads for other languages. */
#ifndef UPMC_INLINE
#define UPMC_INLINE UPMC_ALWAYS_INLINE
#endif

#define upmc_barrier() __asm__ __volatile__("" ::: "memory")

/* The start of a set. Only the library makes sets, and it keeps more behind these fields. */
struct upmc_set {
	/*
	 * Bit P is set if code for protocol P can read "cycles", through @cycles_reader and
	 * @cycles_base.
	 */
	uint32_t cycles_mode;
	uintptr_t cycles_reader;
	const __u64 *cycles_base;
	/* Points to the page's @steady, or to a word that is 0 if @cycles_mode is 0. */
	const volatile __u32 *cycles_steady;

	const struct upmc_abi_page *page;
	uintptr_t reader[UPMC_MAX_EVENTS];
	/*
	 * mode[i] equals upmc_owner if this thread may read events 0 to i inline. That one
	 * comparison covers the owner, the protocol, the back end and the number of events.
	 */
	uint64_t mode[UPMC_MAX_EVENTS];

	/* A copy of mode[0] and reader[0], which programs built with 1.0 and 1.1 load together. */
	struct {
		uint64_t mode;
		uintptr_t reader;
	} first;
	/*
	 * A multiple of 256 that no other set has, and that is replaced whenever the totals are
	 * zeroed.
	 */
	uintptr_t epoch;
};

#define UPMC_STAMP_TOTALS 128

/* Where an interval began. The caller provides it, and upmc_begin() fills it in. */
struct upmc_mark {
	/*
	 * The set's epoch plus the number of events. With UPMC_STAMP_TOTALS added, @base holds whole
	 * totals and @begin is not used.
	 */
	uintptr_t stamp;
	uint32_t head; /* the page's, when the bases were copied */
	/* @begin and @end are the counters as they were read. Each total was @base plus @begin. */
	uint64_t begin[UPMC_MAX_EVENTS];
	uint64_t end[UPMC_MAX_EVENTS];
	uint64_t base[UPMC_MAX_EVENTS];
};

/*
 * An architecture's header defines UPMC_ARCH_PROTOCOL and:
 *
 * upmc_arch_fence()	orders counter reads against the code around them
 * upmc_arch_reader()	turns a counter's index into the word that upmc_arch_read() takes
 * upmc_arch_read()	reads a counter, and returns whether the value is sound
 * upmc_arch_has_cycles() says whether upmc_arch_cycles() can read the counter of an index
 * upmc_arch_cycles()	reads "cycles" as cheaply as it can, or returns false
 *
 * It may also bring its own upmc_arch_can_fence(), and a quicker upmc_read_page(), upmc_capture()
 * or upmc_arch_capture(). It must bring upmc_arch_owner() if the compiler could keep the thread
 * pointer in a register, since a coroutine may go on in another thread.
 */
#if defined(__AARCH64EL__) && defined(__LP64__)
#include <upmc/arch/arm64.h>
#elif defined(__arm__) && (__ARM_ARCH >= 7 || (__ARM_ARCH == 6 && !defined(__thumb__)))
#include <upmc/arch/armv7.h>
#elif defined(__x86_64__) && defined(__LP64__)
#include <upmc/arch/x86.h>
#elif defined(__riscv) && __riscv_xlen == 64
#include <upmc/arch/riscv64.h>
#else
#include <upmc/arch/generic.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/*
 * This thread's token. Its low byte is the protocol of the inline reads, and the rest is a number
 * that no other thread ever gets, not even from another copy of the library. A forked child gets a
 * new one. If an architecture ever has a second protocol, that needs a variable of its own.
 */
extern __thread uint64_t upmc_owner __attribute__((__tls_model__("initial-exec")));

int upmc_read_slow(struct upmc_set *set, uint64_t *values, unsigned int n);
uint64_t upmc_cycles_slow(struct upmc_set *set);
__attribute__((__cold__)) int upmc_begin_slow(struct upmc_set *set, struct upmc_mark *mark,
					      unsigned int n);
/* @captured says that mark->end holds the counters. */
__attribute__((__cold__)) int upmc_end_slow(struct upmc_set *set, struct upmc_mark *mark,
					    uint64_t *sums, unsigned int n, bool captured);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifndef upmc_arch_owner
#define upmc_arch_owner() upmc_owner
#endif

#ifndef upmc_arch_can_fence
#define upmc_arch_can_fence(set) ((void)(set), true)
#endif

UPMC_ALWAYS_INLINE void upmc_fence(const struct upmc_set *set)
{
	if (upmc_arch_can_fence(set))
		upmc_arch_fence();
}

#ifndef upmc_read_page
/* One attempt at the protocol that struct upmc_abi_page describes. */
UPMC_ALWAYS_INLINE bool upmc_read_page(const struct upmc_abi_page *page, const uintptr_t *reader,
				       uint64_t *values, unsigned int n)
{
	uint32_t head = page->head;
	uint64_t count;
	unsigned int i;

	/* The two barriers keep the bases and the counters between the head and the tail. */
	upmc_barrier();
#pragma GCC unroll 8
	for (i = 0; i < n; i++) {
		if (__builtin_expect(!upmc_arch_read(reader[i], &count), 0))
			return false;
		values[i] = page->base[i] + count;
	}
	upmc_barrier();
	return page->tail == head;
}
#endif

UPMC_ALWAYS_INLINE bool upmc_read_inline(const struct upmc_set *set, uint64_t *values,
					 unsigned int n)
{
	/* For 0 events, n - 1 wraps around and is out of range too. */
	if (n - 1 >= UPMC_MAX_EVENTS || __builtin_expect(set->mode[n - 1] != upmc_arch_owner(), 0))
		return false;
	return upmc_read_page(set->page, set->reader, values, n);
}

/*
 * To capture a counter is to read it at either end of an interval. An architecture may leave the
 * check of the value to upmc_arch_is_sound(), which runs after the interval.
 */
#ifndef upmc_arch_capture
#define upmc_arch_capture upmc_arch_read

UPMC_ALWAYS_INLINE bool upmc_arch_is_sound(const uint64_t *count)
{
	(void)count;
	return true;
}
#endif

#ifndef upmc_capture
/* Whether this thread may read @n events inline. */
UPMC_ALWAYS_INLINE bool upmc_may_capture(const struct upmc_set *set, unsigned int n)
{
	return n - 1 < UPMC_MAX_EVENTS &&
	       __builtin_expect(set->mode[n - 1] == upmc_arch_owner(), 1);
}

UPMC_ALWAYS_INLINE bool upmc_capture(const struct upmc_set *set, uint64_t *counts, unsigned int n)
{
	unsigned int i;

	upmc_arch_fence();
#pragma GCC unroll 8
	for (i = 0; i < n; i++)
		if (__builtin_expect(!upmc_arch_capture(set->reader[i], &counts[i]), 0))
			return false;
	return true;
}
#endif

/*
 * If the module changes a base as an interval begins, the inline code tries again. Going to the
 * library at once would put the library's instructions into that one interval.
 */
#define UPMC_BEGIN_ATTEMPTS 4

/* Fills in all of a mark but the counters, and returns the head that the bases belong to. */
UPMC_ALWAYS_INLINE uint32_t upmc_prepare_mark(const struct upmc_set *set,
					      const struct upmc_abi_page *page,
					      struct upmc_mark *mark, unsigned int n)
{
	uint32_t head = page->head;
	unsigned int i;

	/* As in upmc_read_page(), barriers keep the rest between the head and the tail. */
	upmc_barrier();
	mark->head = head;
	mark->stamp = set->epoch + n;
#pragma GCC unroll 8
	for (i = 0; i < n; i++)
		mark->base[i] = page->base[i];
	return head;
}

UPMC_ALWAYS_INLINE bool upmc_begin_inline(const struct upmc_set *set, struct upmc_mark *mark,
					  unsigned int n)
{
	const struct upmc_abi_page *page = set->page;
	unsigned int attempts = UPMC_BEGIN_ATTEMPTS;
	uint32_t head;
	bool sound;

	if (__builtin_expect(!upmc_may_capture(set, n), 0))
		return false;
#pragma GCC unroll 1
	do {
		head = upmc_prepare_mark(set, page, mark, n);
		sound = upmc_capture(set, mark->begin, n);
		upmc_barrier();
		if (__builtin_expect(sound && page->tail == head, 1)) {
			upmc_arch_fence();
			return true;
		}
	} while (--attempts);
	return false;
}

/*
 * Whether the bases are still those of the mark, so that the counters alone give the differences.
 */
UPMC_ALWAYS_INLINE bool upmc_mark_holds(const struct upmc_set *set, const struct upmc_mark *mark,
					unsigned int n)
{
	unsigned int i;

	if (set->page->tail != mark->head || mark->stamp != set->epoch + n)
		return false;
#pragma GCC unroll 8
	for (i = 0; i < n; i++)
		if (!upmc_arch_is_sound(&mark->begin[i]) || !upmc_arch_is_sound(&mark->end[i]))
			return false;
	return true;
}

#include <upmc/route.h>

#endif /* UPMC_INLINE_H */
