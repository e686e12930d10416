/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Perf's user read on RISC-V. generic.h describes each definition.
 *
 * Perf grants user mode only the counter that an event is on, and an event may come back from a
 * context switch on another one. A read of the old counter would be SIGILL. So the steps from the
 * load of the index to the read are a restartable sequence, which the kernel aborts at a switch.
 */
#ifndef UPMC_ARCH_RISCV_PERF_H
#define UPMC_ARCH_RISCV_PERF_H

#include <linux/membarrier.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/sysfs.h"

#define UPMC_ARCH_PERF_USER_CONFIG1 0
#define UPMC_ARCH_PERF_USUAL_WIDTH 64
#define UPMC_ARCH_PERF_FILLS_PAGE_LATE true

/* The C library must have registered the thread for restartable sequences. */
#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>

#define UPMC_ARCH_PERF_USER_READ true

/* With the setting at 2, perf's page names counters that user mode is not granted. */
static inline bool upmc_arch_allows_perf_reads(void)
{
	char setting[4];

	if (!__rseq_size)
		return false;
	if (!upmc_read_line(setting, sizeof(setting), "/proc/sys/kernel/perf_user_access"))
		return false;
	return setting[0] == '1';
}

/* An event can move between counters of two widths, so this goes by the page's. */
UPMC_ALWAYS_INLINE bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
						    struct upmc_perf_access access, int64_t *count)
{
	struct rseq *rseq = (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
	register int64_t t1 __asm__("t1");

	__asm__ __volatile__ goto(
		".pushsection .data.rel.ro, \"aw\"\n"
		".balign 32\n"
		"0: .quad 0, 1f, 2f - 1f, 3f\n" /* struct rseq_cs */
		".popsection\n"
		"lla t1, 0b\n"
		"sd t1, %[sequence]\n"
		"1: lw t1, %[phase]\n"
		"andi t1, t1, 1\n"
		"beqz t1, 3f\n"
		"lwu t1, %[index]\n"
		"slli t1, t1, 3\n"
		".option push\n"
		".option norvc\n"
		".option norelax\n"
		"auipc t2, 0\n"
		"add t2, t2, t1\n"
		"jr 12(t2)\n"
		"j 3f\n" /* the stub of the index 0 */
		"nop\n"
		".option pop\n" UPMC_STUBS(
			"j 4f") "2: .word %[signature]\n"
				"3: sd zero, %[sequence]\n"
				"j %l[aborted]\n"
				"4: sd zero, %[sequence]\n"
				/* A shift uses six bits of its amount, so this one is by 64 - width. */
				"lhu t2, %[width]\n"
				"neg t2, t2\n"
				"sll t1, t1, t2\n"
				"sra t1, t1, t2"
		: "=&r"(t1), [sequence] "=m"(rseq->rseq_cs)
		: [phase] "m"(*access.phase), [index] "m"(page->index),
		  [width] "m"(page->pmc_width), [signature] "i"(RSEQ_SIG)
		: "t2"
		: aborted);
	*count = t1;
	return true;
aborted:
	return false;
}
#else
#define UPMC_ARCH_PERF_USER_READ false

static inline bool upmc_arch_allows_perf_reads(void)
{
	return false;
}

static inline bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
					       struct upmc_perf_access access, int64_t *count)
{
	return false;
}
#endif

/* Aborts the sequences that are under way. One that begins later sees the group's new phase. */
static inline void upmc_arch_end_perf_reads(pid_t owner)
{
	if (owner == gettid())
		return;
	syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ, 0, 0);
	syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, 0, 0);
}

static inline struct upmc_counter_range upmc_arch_readable_anywhere(void)
{
	return (struct upmc_counter_range){ 0 };
}

#endif /* UPMC_ARCH_RISCV_PERF_H */
