/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on 32-bit Arm. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_ARMV7_H
#define UPMC_ARCH_ARMV7_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_ARMV7)

#if __ARM_ARCH >= 7
#define UPMC_ARM_ISB "isb\n"
#else
/*
 * ARMv6 has no ISB, but code built for it may run on a later core. A set has a page only on such a
 * core, so the instruction is executed only for a set with a page.
 */
#define UPMC_ARM_ISB ".inst 0xf57ff06f\n"
#define upmc_arch_can_fence(set) ((set)->page)
#endif

#ifdef __thumb__
#define UPMC_ARM_PC_AHEAD 4
#else
#define UPMC_ARM_PC_AHEAD 8
#endif

UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__(UPMC_ARM_ISB ::: "memory");
}

/*
 * Loads upmc_owner through a thread pointer that is fetched anew, since a coroutine may change
 * threads. Cores before ARMv6K lack that register, and Linux then emulates the read.
 */
#define upmc_arch_owner upmc_arch_owner
UPMC_ALWAYS_INLINE uint64_t upmc_arch_owner(void)
{
	uintptr_t offset, thread;

	__asm__("ldr %0, 1f\n"
		"2: add %0, pc\n"
		"ldr %0, [%0]\n"
		"b 3f\n"
		".balign 4\n"
		"1: .word upmc_owner(gottpoff) + (1b - 2b - %c1)\n"
		"3:"
		: "=l"(offset)
		: "i"(UPMC_ARM_PC_AHEAD));
	__asm__ __volatile__("mrc p15, 0, %0, c13, c0, 3" : "=r"(thread));
	return *(const uint64_t *)(thread + offset);
}

static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	return index;
}

/* In an interrupt, perf may select another counter. So the selection is checked after the read. */
UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	uint32_t value, selected;

	__asm__ __volatile__("mcr p15, 0, %2, c9, c12, 5\n" /* PMSELR */
			     UPMC_ARM_ISB /* the selection takes effect before the read */
			     "mrc p15, 0, %0, c9, c13, 2\n" /* PMXEVCNTR */
			     "mrc p15, 0, %1, c9, c12, 5"
			     : "=&r"(value), "=&r"(selected)
			     : "r"(reader));
	*count = value;
	return selected == reader;
}

static inline bool upmc_arch_has_cycles(uint32_t index)
{
	(void)index;
	return true;
}

/*
 * The base takes two loads here, and may change between them. The page's head would show that, so
 * the barriers keep the base and the counter between two loads of the head.
 */
UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	const struct upmc_abi_page *page = set->page;
	uint32_t head;
	bool sound;

	if (!(set->cycles_mode & 1U << UPMC_ARCH_PROTOCOL))
		return false;
	head = page->head;
	upmc_barrier();
	sound = upmc_arch_read(set->cycles_reader, cycles);
	*cycles += *set->cycles_base;
	upmc_barrier();
	return sound && page->head == head;
}

#endif /* UPMC_ARCH_ARMV7_H */
