/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* One CPU's PMU, as the counting side and the register side of the model share it. */
#ifndef UPMC_QEMU_STATE_H
#define UPMC_QEMU_STATE_H

#define INTEL_FIXED 3
#define BIG_CORE_GENERAL 6
#define BIG_CORE_FIXED 4
#define AMD_GENERAL 6
#define MAX_GENERAL 8
#define MAX_FIXED 4

/* Counters are numbered by their bit in the global registers. */
#define FIXED_BASE 32
#define COUNTER_WIDTH 48
#define COUNTER_MASK MAKE_64BIT_MASK(0, COUNTER_WIDTH)

struct pmu {
	X86CPU *cpu;
	bool amd;
	bool big_core; /* of a hybrid CPU */
	uint64_t present; /* one bit for each counter */

	uint64_t count[FIXED_BASE + MAX_FIXED];
	uint64_t select[MAX_GENERAL];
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

struct pmu *pmu_of(CPUX86State *env);
bool pmu_has_global_enable(const struct pmu *pmu);
void pmu_update(struct pmu *pmu);
void pmu_replan(struct pmu *pmu, int ring);

#endif
