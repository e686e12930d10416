/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* One CPU's PMU, as the files of the model share it. */
#ifndef UPMC_QEMU_STATE_H
#define UPMC_QEMU_STATE_H

#define BIG_CORE_GENERAL 6
#define BIG_CORE_FIXED 4
#define AMD_GENERAL 6
#define MAX_GENERAL 8
#define MAX_FIXED 4

/* Counters are numbered by their bit in the global registers. */
#define FIXED_BASE 32
#define COUNTER_WIDTH 48
#define COUNTER_MASK MAKE_64BIT_MASK(0, COUNTER_WIDTH)

#define SELECT_USR BIT_ULL(16)
#define SELECT_OS BIT_ULL(17)
#define SELECT_INT BIT_ULL(20)
#define SELECT_ENABLE BIT_ULL(22)
#define SELECT_INVERT BIT_ULL(23)
#define SELECT_RDPMC_USER_DISABLE BIT_ULL(37)

/* The first fixed counter's bits in their control register. Each next one's are four higher. */
#define FIXED_OS BIT_ULL(0)
#define FIXED_USR BIT_ULL(1)
#define FIXED_ANY_THREAD BIT_ULL(2)
#define FIXED_INT BIT_ULL(3)
#define FIXED_RDPMC_USER_DISABLE BIT_ULL(33)
#define FIXED_STRIDE 4

#define AMD_PERFMON_LEAF 0x80000022

struct pmu {
	X86CPU *cpu;
	bool amd;
	bool big_core; /* of a hybrid CPU */
	uint64_t present; /* one bit for each counter */

	uint64_t count[FIXED_BASE + MAX_FIXED];
	uint64_t select[MAX_GENERAL];
	uint64_t reload_causes[MAX_GENERAL]; /* the counters whose overflow reloads this one */
	uint64_t reload_value[MAX_GENERAL];
	uint64_t fixed_ctrl;
	uint64_t global_ctrl;
	uint64_t global_status;

	bool running; /* between pmu_slice_begin() and pmu_slice_end() */
	bool interrupt; /* an overflow waits for the end of the slice */
	int64_t instructions; /* the two event sources, as of the last pmu_update() */
	uint64_t branches;

	uint32_t msr_reads;
	uint32_t msr_writes;
};

/* counters.c */
struct pmu *pmu_of(CPUX86State *env);
void pmu_update(struct pmu *pmu);
void pmu_replan(struct pmu *pmu, int ring);

/* cpuid.c */
bool pmu_has_perfmon_v2(const X86CPU *cpu);
bool pmu_has_global_enable(const struct pmu *pmu);

/* events.c */
uint64_t pmu_selector(const struct pmu *pmu, int i);
uint64_t pmu_increment(const struct pmu *pmu, uint64_t select, int ring, uint64_t instructions,
		       uint64_t branches);
bool pmu_is_frozen(const struct pmu *pmu, int i);
bool pmu_leaks(const struct pmu *pmu, uint64_t select);

#endif
