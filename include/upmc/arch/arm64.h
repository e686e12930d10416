/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on arm64. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_ARM64_H
#define UPMC_ARCH_ARM64_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_ARM64)
#define UPMC_ARCH_ROUTES "arch/arm64-routes.h"
#define UPMC_CYCLE_COUNTER 31 /* the index of PMCCNTR_EL0 */

UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__("isb" ::: "memory");
}

/* The variable's offset is the same in every thread, so the compiler may keep that. */
UPMC_ALWAYS_INLINE uint64_t upmc_owner_offset(void)
{
	uint64_t offset;

	__asm__("adrp %0, :gottprel:upmc_owner\n"
		"ldr %0, [%0, #:gottprel_lo12:upmc_owner]"
		: "=r"(offset));
	return offset;
}

/* This is volatile, so that the thread pointer is fetched anew: a coroutine may change threads. */
UPMC_ALWAYS_INLINE uint64_t upmc_owner_at(uint64_t offset)
{
	uint64_t owner;

	__asm__ __volatile__("mrs %0, tpidr_el0\n"
			     "ldr %0, [%0, %1]"
			     : "=&r"(owner)
			     : "r"(offset));
	return owner;
}

#define upmc_arch_owner() upmc_owner_at(upmc_owner_offset())

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define UPMC_STUB_ENTRY "bti c\n"
#define UPMC_STUB_SIZE 12
#else
#define UPMC_STUB_ENTRY ""
#define UPMC_STUB_SIZE 8
#endif

/* Assembles a stub for each counter, in the order of their indices, that ends with @leave. */
#define UPMC_STUBS(leave)                                                \
	".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"                  \
	"16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n" UPMC_STUB_ENTRY \
	"mrs x17, pmevcntr\\n\\()_el0\n" leave "\n"                      \
	".endr\n" UPMC_STUB_ENTRY "mrs x17, pmccntr_el0\n" leave "\n"

/*
 * An MRS instruction names its counter, and selecting one through PMSELR_EL0 would flush the
 * pipeline. So a reader is the address of a stub that leaves one counter in x17. Only the library
 * calls this function, so only the library holds the stubs.
 */
static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	uintptr_t stubs;

	__asm__("adr %0, 1f\n"
		"b 2f\n"
		"1:\n" UPMC_STUBS("ret") "2:"
		: "=r"(stubs));
	return stubs + (uintptr_t)index * UPMC_STUB_SIZE;
}

UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	register uint64_t x17 __asm__("x17");

	__asm__ __volatile__("blr %1" : "=r"(x17) : "r"(reader) : "x30");
	*count = x17;
	return true;
}

/*
 * As the one in <upmc/inline.h>, but for two events at a time. That keeps the loads of their bases
 * next to each other, and the stores of their totals, so that the compiler can pair them.
 */
#define upmc_read_page upmc_read_page
UPMC_ALWAYS_INLINE bool upmc_read_page(const struct upmc_abi_page *page, const uintptr_t *reader,
				       uint64_t *values, unsigned int n)
{
	uint64_t head, even, odd;
	unsigned int i;

	if (__builtin_constant_p(n) && n == 1) {
		/*
		 * One instruction loads the head and the first base, so no interrupt comes between.
		 */
		__asm__ __volatile__("ldp %0, %1, [%2, %4]\n"
				     "blr %3\n"
				     "add %1, %1, x17"
				     : "=&r"(head), "=&r"(even)
				     : "r"(page), "r"(reader[0]),
				       "i"(__builtin_offsetof(struct upmc_abi_page, head))
				     : "x17", "x30", "memory");
		values[0] = even;
		return page->tail == (uint32_t)head;
	}

	head = page->head;
	upmc_barrier();
#pragma GCC unroll 4
	for (i = 0; i + 1 < n; i += 2) {
		even = page->base[i];
		odd = page->base[i + 1];
		__asm__ __volatile__("blr %2\n"
				     "add %0, %0, x17\n"
				     "blr %3\n"
				     "add %1, %1, x17"
				     : "+&r"(even), "+&r"(odd)
				     : "r"(reader[i]), "r"(reader[i + 1])
				     : "x17", "x30");
		values[i] = even;
		values[i + 1] = odd;
		upmc_barrier();
	}
	if (i < n) {
		upmc_arch_read(reader[i], &even);
		values[i] = page->base[i] + even;
	}
	upmc_barrier();
	return page->tail == (uint32_t)head;
}

/*
 * The compiler keeps the result of a const function in a register from upmc_begin() to upmc_end().
 * It would repeat the assembly itself, inside the interval.
 */
static __attribute__((__const__, __noinline__, __unused__)) uint64_t upmc_kept_owner_offset(void)
{
	return upmc_owner_offset();
}

#define upmc_capture upmc_capture
UPMC_ALWAYS_INLINE bool upmc_may_capture(const struct upmc_set *set, unsigned int n)
{
	uint64_t owner = upmc_owner_at(upmc_kept_owner_offset());

	return n - 1 < UPMC_MAX_EVENTS && __builtin_expect(set->mode[n - 1] == owner, 1);
}

UPMC_ALWAYS_INLINE bool upmc_capture(const struct upmc_set *set, uint64_t *counts, unsigned int n)
{
	unsigned int i;

	upmc_arch_fence();
#pragma GCC unroll 4
	for (i = 0; i + 1 < n; i += 2) {
		uintptr_t even = set->reader[i], odd = set->reader[i + 1];

		/*
		 * Both readers are loaded before the first call, so that one instruction can do it.
		 */
		__asm__ __volatile__("" : "+r"(even), "+r"(odd) : : "memory");
		upmc_arch_read(even, &counts[i]);
		upmc_arch_read(odd, &counts[i + 1]);
		upmc_barrier();
	}
	if (i < n)
		upmc_arch_read(set->reader[i], &counts[i]);
	return true;
}

/* upmc_arch_cycles() reads PMCCNTR_EL0, without a stub. */
static inline bool upmc_arch_has_cycles(uint32_t index)
{
	return index == UPMC_CYCLE_COUNTER;
}

UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	uint64_t count;

	if (!(set->cycles_mode & 1U << UPMC_ARCH_PROTOCOL))
		return false;
	__asm__ __volatile__("mrs %0, pmccntr_el0" : "=r"(count));
	*cycles = count;
	return true;
}

#endif /* UPMC_ARCH_ARM64_H */
