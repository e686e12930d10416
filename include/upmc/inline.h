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
	/* Bit P says that protocol P can read "cycles", through the next two fields. */
	uint32_t cycles_mode;
	uintptr_t cycles_reader;
	const __u64 *cycles_base;
	/* The page's @steady while @cycles_mode has a bit, and else a word that is 0. */
	const volatile __u32 *cycles_steady;

	const struct upmc_abi_page *page;
	uintptr_t reader[UPMC_MAX_EVENTS];
	/*
	 * mode[i] equals upmc_owner if this thread may read events 0 to i inline. That one
	 * comparison covers the owner, the protocol, the back end and the number of events.
	 */
	uint64_t mode[UPMC_MAX_EVENTS];
};

/*
 * An architecture's header defines UPMC_ARCH_PROTOCOL and:
 *
 * upmc_arch_fence()	orders counter reads against the code around them
 * upmc_arch_reader()	turns a counter's index into the word that the next one takes
 * upmc_arch_read()	reads a counter, and returns whether the value is sound
 * upmc_arch_has_cycles() says whether the next one can read the counter of that index
 * upmc_arch_cycles()	reads "cycles" as cheaply as it can, or returns false
 *
 * It may also bring a quicker upmc_read_page() than the one below.
 */
#if defined(__AARCH64EL__) && defined(__LP64__)
#include <upmc/arch/arm64.h>
#elif defined(__arm__) && __ARM_ARCH >= 7
#include <upmc/arch/armv7.h>
#elif defined(__x86_64__) && defined(__LP64__)
#include <upmc/arch/x86.h>
#else
#include <upmc/arch/generic.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/*
 * This thread's token: a serial number that is never reused, over the protocol in the low byte.
 * A forked child gets a new one. Any further protocol would bring a variable of its own.
 */
extern __thread uint64_t upmc_owner __attribute__((__tls_model__("initial-exec")));

int upmc_read_slow(struct upmc_set *set, uint64_t *values, unsigned int n);
uint64_t upmc_cycles_slow(struct upmc_set *set);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifndef upmc_read_page
/* One attempt at the protocol that struct upmc_abi_page describes. */
UPMC_ALWAYS_INLINE bool upmc_read_page(const struct upmc_abi_page *page, const uintptr_t *reader,
				       uint64_t *values, unsigned int n)
{
	uint32_t head = page->head;
	uint64_t count;
	unsigned int i;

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
	if (__builtin_expect(n - 1 >= UPMC_MAX_EVENTS || set->mode[n - 1] != upmc_owner, 0))
		return false;
	return upmc_read_page(set->page, set->reader, values, n);
}

#endif /* UPMC_INLINE_H */
