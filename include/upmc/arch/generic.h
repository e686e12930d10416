/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Architectures without an inline read: every read goes through the library. */
#ifndef UPMC_ARCH_GENERIC_H
#define UPMC_ARCH_GENERIC_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_NONE)

/* The system call behind each read is the fence. */
UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	upmc_barrier();
}

static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	return index;
}

UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	(void)reader;
	*count = 0;
	return false;
}

static inline bool upmc_arch_has_cycles(uint32_t index)
{
	(void)index;
	return false;
}

UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	return upmc_arch_read(set->cycles_reader, cycles);
}

#endif /* UPMC_ARCH_GENERIC_H */
