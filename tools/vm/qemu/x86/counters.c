// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Counting and overflow. QEMU runs its CPUs in turn, each for a slice of a known number of
 * instructions. The counters catch up lazily: before a register access, before a change of
 * privilege level and at the end of a slice.
 *
 * Every instruction takes one cycle, and events other than instructions, cycles and branches never
 * happen.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/seqlock.h"
#include "cpu.h"
#include "hw/i386/apic.h"
#include "softmmu/timers-state.h"
#include "sysemu/reset.h"
#include "state.h"

/* A CPU that spins while it waits for another must let that one run. */
#define MAX_SLICE 50000
#define PAUSE_NS 1000

#define SELECT_USR BIT_ULL(16)
#define SELECT_OS BIT_ULL(17)
#define SELECT_INT BIT_ULL(20)
#define SELECT_ENABLE BIT_ULL(22)
#define SELECT_INVERT BIT_ULL(23)
#define SELECT_EVENT 0xf0000ffffULL /* with the unit mask and AMD's high bits */

#define EVENT_INSTRUCTIONS 0x00c0
#define INTEL_CYCLES 0x003c
#define INTEL_REF_CYCLES 0x013c
#define INTEL_BRANCHES 0x00c4
#define AMD_CYCLES 0x0076
#define AMD_BRANCHES 0x00c2

/* The machine is reset when it wakes from suspend to RAM. Firmware need not open the global enable. */
static void lose_power(void *opaque)
{
	struct pmu *pmu = opaque;

	memset(pmu->count, 0, sizeof(pmu->count));
	memset(pmu->select, 0, sizeof(pmu->select));
	pmu->fixed_ctrl = 0;
	pmu->global_status = 0;
	if (pmu_has_global_enable(pmu))
		pmu->global_ctrl = 0;
}

/* Returns NULL for a CPU without a PMU. Like hardware's, the state survives an INIT. */
struct pmu *pmu_of(CPUX86State *env)
{
	X86CPU *cpu = env_archcpu(env);
	struct pmu *pmu = cpu->pmu;

	if (pmu || !cpu->enable_pmu)
		return pmu;

	pmu = g_new0(struct pmu, 1);
	pmu->cpu = cpu;
	pmu->amd = IS_AMD_CPU(env);
	pmu->big_core = cpu->pmu_hybrid && CPU(cpu)->cpu_index % 2 == 0;
	if (pmu->amd)
		pmu->present = MAKE_64BIT_MASK(0, AMD_GENERAL);
	else if (pmu->big_core)
		pmu->present = MAKE_64BIT_MASK(0, BIG_CORE_GENERAL) |
			       MAKE_64BIT_MASK(FIXED_BASE, BIG_CORE_FIXED);
	else
		pmu->present = MAKE_64BIT_MASK(0, MIN(cpu->pmu_counters, MAX_GENERAL)) |
			       MAKE_64BIT_MASK(FIXED_BASE, INTEL_FIXED);
	pmu->global_ctrl = (uint32_t)pmu->present;
	cpu->pmu = pmu;
	qemu_register_reset(lose_power, pmu);
	return pmu;
}

/* Fixed counters are described by the selector that would make a general counter do the same. */
static uint64_t selector(const struct pmu *pmu, int i)
{
	static const uint64_t events[MAX_FIXED] = { EVENT_INSTRUCTIONS, INTEL_CYCLES,
						    INTEL_REF_CYCLES };
	uint64_t ctrl;

	if (i < FIXED_BASE)
		return pmu->select[i];

	ctrl = pmu->fixed_ctrl >> 4 * (i - FIXED_BASE);
	return events[i - FIXED_BASE] | SELECT_ENABLE | (ctrl & 1 ? SELECT_OS : 0) |
	       (ctrl & 2 ? SELECT_USR : 0) | (ctrl & 8 ? SELECT_INT : 0);
}

/* What a selector counts while @instructions run in @ring, @branches of them being branches. */
static uint64_t increment(const struct pmu *pmu, uint64_t select, int ring, uint64_t instructions,
			  uint64_t branches)
{
	uint64_t event = select & SELECT_EVENT;
	uint64_t threshold = extract64(select, 24, 8);
	uint64_t count = 0;

	if (!(select & SELECT_ENABLE) || !(select & (ring ? SELECT_USR : SELECT_OS)))
		return 0;

	if (event == EVENT_INSTRUCTIONS || event == (pmu->amd ? AMD_CYCLES : INTEL_CYCLES) ||
	    (!pmu->amd && event == INTEL_REF_CYCLES))
		count = instructions;
	else if (event == (pmu->amd ? AMD_BRANCHES : INTEL_BRANCHES))
		count = branches;

	/* Nothing happens twice in a cycle, so no threshold above one is ever reached. */
	if (threshold > 1)
		count = 0;
	if (threshold && (select & SELECT_INVERT))
		count = instructions - MIN(count, instructions);
	return count;
}

/* A frozen counter keeps what is written to it, as one does that KVM's host has no room for. */
static uint64_t running_counters(const struct pmu *pmu)
{
	return pmu->global_ctrl & pmu->present & ~(uint64_t)pmu->cpu->pmu_frozen;
}

static int64_t slice_left(CPUState *cpu)
{
	return cpu_neg(cpu)->icount_decr.u16.low + cpu->icount_extra;
}

void pmu_update(struct pmu *pmu)
{
	CPUState *cpu = CPU(pmu->cpu);
	CPUX86State *env = &pmu->cpu->env;
	int ring = env->hflags & HF_CPL_MASK;
	uint64_t left;
	int64_t now;

	if (!pmu->running)
		return;

	/* icount_get_raw() would do, but it refuses to answer outside an I/O instruction. */
	now = timers_state.qemu_icount + cpu->icount_budget - slice_left(cpu);

	for (left = running_counters(pmu); left; left &= left - 1) {
		int i = ctz64(left);
		uint64_t select = selector(pmu, i);

		pmu->count[i] += increment(pmu, select, ring, now - pmu->instructions,
					   env->branches - pmu->branches);
		if (pmu->count[i] > COUNTER_MASK) {
			pmu->count[i] &= COUNTER_MASK;
			pmu->global_status |= BIT_ULL(i);
			pmu->interrupt |= !!(select & SELECT_INT);
		}
	}
	pmu->instructions = now;
	pmu->branches = env->branches;
}

/* The fewest instructions in @ring after which an interrupt can be due. */
static int64_t until_interrupt(const struct pmu *pmu, int ring)
{
	int64_t soonest = INT64_MAX;
	uint64_t left;

	for (left = running_counters(pmu); left; left &= left - 1) {
		int i = ctz64(left);
		uint64_t select = selector(pmu, i);

		if ((select & SELECT_INT) && increment(pmu, select & ~SELECT_INVERT, ring, 1, 1))
			soonest = MIN(soonest, COUNTER_MASK + 1 - pmu->count[i]);
	}
	return soonest;
}

/* Cuts the slice short if it would now run past an interrupt. */
void pmu_replan(struct pmu *pmu, int ring)
{
	CPUState *cpu = CPU(pmu->cpu);

	if (pmu->running && (pmu->interrupt || until_interrupt(pmu, ring) < slice_left(cpu)))
		cpu_exit(cpu);
}

void pmu_enter_ring(CPUX86State *env, int ring)
{
	struct pmu *pmu = pmu_of(env);

	if (!pmu || ring == (env->hflags & HF_CPL_MASK))
		return;
	pmu_update(pmu);
	pmu_replan(pmu, ring);
}

/*
 * PAUSE ends a slice, which is slow to emulate, and Linux spins on it for a tenth of a second to
 * calibrate its timers. Letting it take time in the kernel halves the cost of a boot.
 */
void pmu_pause(CPUX86State *env)
{
	if (env->hflags & HF_CPL_MASK)
		return;

	seqlock_write_lock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
	qatomic_set_i64(&timers_state.qemu_icount_bias, timers_state.qemu_icount_bias + PAUSE_NS);
	seqlock_write_unlock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
}

/* Returns how many of the @budget instructions the CPU may run. */
int64_t pmu_slice_begin(CPUState *cpu, int64_t budget)
{
	CPUX86State *env = cpu->env_ptr;
	struct pmu *pmu = pmu_of(env);

	budget = MIN(budget, MAX_SLICE);
	if (!pmu)
		return budget;

	pmu->running = true;
	pmu->instructions = timers_state.qemu_icount;
	return MIN(budget, until_interrupt(pmu, env->hflags & HF_CPL_MASK));
}

/* The interrupt is raised here because QEMU aborts on one raised inside a translated block. */
void pmu_slice_end(CPUState *cpu)
{
	struct pmu *pmu = pmu_of(cpu->env_ptr);

	if (!pmu)
		return;

	pmu_update(pmu);
	pmu->running = false;
	if (!pmu->interrupt)
		return;

	pmu->interrupt = false;
	qemu_mutex_lock_iothread();
	apic_deliver_pmi(pmu->cpu->apic_state, !pmu->amd);
	qemu_mutex_unlock_iothread();
}
