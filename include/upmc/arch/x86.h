/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on x86-64. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_X86_H
#define UPMC_ARCH_X86_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_X86)

UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__("lfence" ::: "memory");
}

static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	return index;
}

/*
 * The module starts each counter at 2^46, so bits 47:46 are 01. They are something else in a
 * counter that perf took or wiped.
 */
UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	uint64_t low, high;
	bool sound;

	__asm__ __volatile__("rdpmc" : "=a"(low), "=d"(high) : "c"(reader));
	sound = (int16_t)high >= 0x4000;
	/*
	 * This keeps the test ahead of the shift, so that the compiler need not copy @high for it.
	 */
	if (__builtin_expect(sound, 1))
		__asm__ __volatile__("" : "+d"(high));
	*count = high << 32 | low;
	return sound;
}

/* Storing the halves takes one instruction less than joining them. */
#define upmc_arch_capture upmc_arch_capture
UPMC_ALWAYS_INLINE bool upmc_arch_capture(uintptr_t reader, uint64_t *count)
{
	typedef uint32_t __attribute__((__may_alias__)) half;
	volatile half *halves = (half *)count;
	uint32_t low, high;

	__asm__ __volatile__("rdpmc" : "=a"(low), "=d"(high) : "c"(reader));
	halves[0] = low;
	halves[1] = high;
	return true;
}

/* The same test of bits 47:32 as in upmc_arch_read(). */
UPMC_ALWAYS_INLINE bool upmc_arch_is_sound(const uint64_t *count)
{
	typedef int16_t __attribute__((__may_alias__)) quarter;

	return ((const quarter *)count)[2] >= 0x4000;
}

static inline bool upmc_arch_has_cycles(uint32_t index)
{
	(void)index;
	return true;
}

/*
 * The base does not change for the first 2^44 events after a reset, which is an hour or more. So
 * long, a difference needs only the counter. After that the library adds the base.
 */
UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	uint64_t low, high;
	bool steady;

	/*
	 * In C, this volatile load would not be folded into the comparison. The second spelling is
	 * for -masm=intel, where clang does not give the operand's size by itself.
	 */
	__asm__ __volatile__("{cmpl %2, %1|cmp dword ptr %1, %2}"
			     : "=@cce"(steady)
			     : "m"(*set->cycles_steady), "i"(UPMC_ARCH_PROTOCOL));
	if (!steady)
		return false;
	__asm__ __volatile__("rdpmc" : "=a"(low), "=d"(high) : "c"(set->cycles_reader));
	*cycles = high << 32 | low;
	return true;
}

#endif /* UPMC_ARCH_X86_H */
