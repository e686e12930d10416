/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A model of the x86 core PMU for QEMU's software emulation: the calls that hooks.patch adds to
 * QEMU. It is present with "-cpu ...,pmu=on" and counts with "-icount".
 *
 * The CPU's vendor picks the flavour. AMD's has the core counter extension, and PerfMonV2 if
 * "xlevel" reaches its CPUID leaf. Intel's is architectural perfmon. Of these properties, AMD's has
 * only "pmu-frozen":
 *
 * pmu-version			The version of perfmon: 2 or later, and 4 by default.
 * pmu-counters			The number of general counters: 4 by default, and at most 8.
 * pmu-fixed			The number of fixed counters: 3 by default, and at most 4.
 * pmu-full-width		Counters can be written in their full width. It is on by default.
 * pmu-hybrid			The even CPUs are big cores, with more counters than CPUID admits
 *				to, as on Alder Lake.
 * pmu-tsx-force-abort		CPUID advertises the workaround for that erratum.
 * pmu-frozen			A mask of general counters that a KVM host has no room for.
 * pmu-frozen-fixed		A mask of fixed counters that never count.
 * pmu-sibling-leak		The memory events also count on the other thread of the core.
 * pmu-reload			A mask of the general counters that have auto counter reload.
 * pmu-rdpmc-user-disable	Each counter has a bit that hides it from user mode.
 *
 * The last two need version 6, and a "level" that reaches CPUID leaf 0x23.
 */
#ifndef UPMC_QEMU_PMU_H
#define UPMC_QEMU_PMU_H

struct CPUArchState;

enum pmu_access {
	PMU_ACCESS_NOT_OURS,
	PMU_ACCESS_DONE,
	PMU_ACCESS_FAULT,
};

/* counters.c */
int64_t pmu_slice_begin(CPUState *cpu, int64_t budget);
void pmu_slice_end(CPUState *cpu);
void pmu_enter_ring(struct CPUArchState *env, int ring);
void pmu_pause(struct CPUArchState *env);

/* cpuid.c */
void pmu_cpuid(struct CPUArchState *env, uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx);

/* registers.c */
enum pmu_access pmu_rdmsr(struct CPUArchState *env, uint32_t msr, uint64_t *value);
enum pmu_access pmu_wrmsr(struct CPUArchState *env, uint32_t msr, uint64_t value);
enum pmu_access pmu_rdpmc(struct CPUArchState *env, uint32_t index, uint64_t *value);

/* The near jumps, calls and returns with an opcode of their own; 0x100 stands for the 0f prefix. */
static inline bool pmu_opcode_is_branch(int opcode)
{
	return (opcode >= 0x70 && opcode <= 0x7f) || (opcode >= 0x180 && opcode <= 0x18f) ||
	       (opcode >= 0xe0 && opcode <= 0xe3) || opcode == 0xc2 || opcode == 0xc3 ||
	       opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb;
}

#endif
