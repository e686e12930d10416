/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on 32-bit Arm. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_ARMV7_H
#define UPMC_ARCH_ARMV7_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_ARMV7)

UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__("isb" ::: "memory");
}

static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	return index;
}

/* An interrupt may let perf select another counter at any point, hence the second look. */
UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	uint32_t value, selected;

	__asm__ __volatile__("mcr p15, 0, %2, c9, c12, 5\n" /* PMSELR */
			     "isb\n" /* the selection takes effect before the read */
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

/* The base takes two loads here, so only the page's head shows that it did not tear. */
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
