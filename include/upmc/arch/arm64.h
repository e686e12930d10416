/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on arm64. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_ARM64_H
#define UPMC_ARCH_ARM64_H

#define UPMC_ARCH_PROTOCOL UPMC_PROTOCOL_ARM64

UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__("isb" ::: "memory");
}

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define UPMC_STUB_ENTRY "bti c\n"
#define UPMC_STUB_SIZE 12
#else
#define UPMC_STUB_ENTRY ""
#define UPMC_STUB_SIZE 8
#endif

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
		"1:\n"
		".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"
		"16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n" UPMC_STUB_ENTRY
		"mrs x17, pmevcntr\\n\\()_el0\n"
		"ret\n"
		".endr\n" UPMC_STUB_ENTRY "mrs x17, pmccntr_el0\n"
		"ret\n"
		"2:"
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

static inline bool upmc_arch_has_cycles(uint32_t index)
{
	return index == 31;
}

UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	uint64_t count;

	(void)set;
	__asm__ __volatile__("mrs %0, pmccntr_el0" : "=r"(count));
	*cycles = count;
	return true;
}

#endif /* UPMC_ARCH_ARM64_H */
