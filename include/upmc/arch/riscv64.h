/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counter reads on 64-bit RISC-V. See <upmc/inline.h>. */
#ifndef UPMC_ARCH_RISCV64_H
#define UPMC_ARCH_RISCV64_H

#define UPMC_ARCH_PROTOCOL ((__u32)UPMC_PROTOCOL_RISCV64)

/*
 * A CSR's number is part of the instruction, so each counter has a stub of eight bytes. It reads
 * the counter into t1, and then leaves by @leave.
 */
#define UPMC_STUBS(leave)                                                          \
	".option push\n"                                                           \
	".option norvc\n"                                                          \
	".option norelax\n"                                                        \
	".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24," \
	"25,26,27,28,29,30,31\n"                                                   \
	"csrr t1, 0xc00 + \\n\n" leave "\n"                                        \
	".endr\n"                                                                  \
	".option pop\n"

/*
 * RISC-V has no instruction that waits for all earlier ones. This orders a CSR read, which counts
 * as device input, against the memory accesses around it.
 */
UPMC_ALWAYS_INLINE void upmc_arch_fence(void)
{
	__asm__ __volatile__("fence iorw, iorw" ::: "memory");
}

/* Adds the thread pointer anew each time, since a coroutine may change threads. */
#define upmc_arch_owner upmc_arch_owner
UPMC_ALWAYS_INLINE uint64_t upmc_arch_owner(void)
{
	const uint64_t *owner;
	uintptr_t offset;

	__asm__("la.tls.ie %0, upmc_owner" : "=r"(offset));
	__asm__ __volatile__("add %0, %1, tp" : "=r"(owner) : "r"(offset));
	return *owner;
}

static inline uintptr_t upmc_arch_reader(uint32_t index)
{
	uintptr_t stubs;

	__asm__("lla %0, 1f\n"
		"j 2f\n"
		"1:\n" UPMC_STUBS("jr t0") "2:"
		: "=r"(stubs));
	return stubs + (uintptr_t)index * 8;
}

/*
 * Linking through t0 leaves the return address alone, and is predicted as a call. A jump through t2
 * needs no landing pad.
 */
UPMC_ALWAYS_INLINE bool upmc_arch_read(uintptr_t reader, uint64_t *count)
{
	register uintptr_t t2 __asm__("t2") = reader;
	register uint64_t t1 __asm__("t1");

	__asm__ __volatile__("jalr t0, 0(%1)" : "=r"(t1) : "r"(t2) : "t0");
	*count = t1;
	return true;
}

static inline bool upmc_arch_has_cycles(uint32_t index)
{
	(void)index;
	return true;
}

/* The base may change at any switch, so this is a whole read of the one event. */
UPMC_ALWAYS_INLINE bool upmc_arch_cycles(const struct upmc_set *set, uint64_t *cycles)
{
	const struct upmc_abi_page *page = set->page;
	uint32_t head;

	if (!(set->cycles_mode & 1U << UPMC_ARCH_PROTOCOL))
		return false;
	head = page->head;
	/* The two barriers keep the base and the counter between the head and the tail. */
	upmc_barrier();
	upmc_arch_read(set->cycles_reader, cycles);
	*cycles += *set->cycles_base;
	upmc_barrier();
	return page->tail == head;
}

#endif /* UPMC_ARCH_RISCV64_H */
