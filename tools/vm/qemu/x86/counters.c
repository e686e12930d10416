// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Counting and overflow. QEMU runs its CPUs in turn, each for a slice of a known number of
 * instructions. The counters catch up lazily: before a register access, before a change of
 * privilege level and at the end of a slice.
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

/* A reload sets the bits of a counter that its 32-bit value does not reach. */
#define RELOAD_HIGH_BITS MAKE_64BIT_MASK(32, COUNTER_WIDTH - 32)

/* The machine is reset when it wakes from suspend to RAM. Firmware need not open the global enable. */
static void lose_power(void *opaque)
{
	struct pmu *pmu = opaque;

	memset(pmu->count, 0, sizeof(pmu->count));
	memset(pmu->select, 0, sizeof(pmu->select));
	memset(pmu->reload_causes, 0, sizeof(pmu->reload_causes));
	memset(pmu->reload_value, 0, sizeof(pmu->reload_value));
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
			       MAKE_64BIT_MASK(FIXED_BASE, MIN(cpu->pmu_fixed, MAX_FIXED));
	pmu->global_ctrl = (uint32_t)pmu->present;
	cpu->pmu = pmu;
	qemu_register_reset(lose_power, pmu);
	return pmu;
}

static uint64_t running_counters(const struct pmu *pmu)
{
	return pmu->global_ctrl & pmu->present;
}

/* Returns the mask of the counters that an overflow of counter @cause reloads. */
static uint64_t reloaded_by(const struct pmu *pmu, int cause)
{
	uint64_t counters = 0, left;

	for (left = pmu->cpu->pmu_reload; left; left &= left - 1)
		if (pmu->reload_causes[ctz64(left)] & BIT_ULL(cause))
			counters |= BIT_ULL(ctz64(left));
	return counters;
}

/* Returns the mask of the counters that are now due for a reload. */
static uint64_t advance(struct pmu *pmu, int i, uint64_t events)
{
	uint64_t due;

	pmu->count[i] += events;
	if (pmu->count[i] <= COUNTER_MASK)
		return 0;

	pmu->count[i] &= COUNTER_MASK;
	if (pmu_selector(pmu, i) & SELECT_INT)
		pmu->interrupt = true;
	due = reloaded_by(pmu, i);
	/* A counter that reloads itself leaves no trace of its overflow. */
	if (!(due & BIT_ULL(i)))
		pmu->global_status |= BIT_ULL(i);
	return due;
}

static void reload(struct pmu *pmu, uint64_t counters)
{
	for (; counters; counters &= counters - 1) {
		int i = ctz64(counters);

		pmu->count[i] = RELOAD_HIGH_BITS | pmu->reload_value[i];
	}
}

/* The sibling's counter need only be enabled. Its own event and privilege levels do not matter. */
static void leak_to_sibling(const struct pmu *pmu, int i, uint64_t events)
{
	CPUState *cpu = CPU(pmu->cpu);
	struct pmu *sibling;

	if (cpu->nr_threads != 2)
		return;

	sibling = pmu_of(qemu_get_cpu(cpu->cpu_index ^ 1)->env_ptr);
	if ((running_counters(sibling) & BIT_ULL(i)) && (sibling->select[i] & SELECT_ENABLE))
		reload(sibling, advance(sibling, i, events));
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
	uint64_t left, due = 0;
	int64_t now;

	if (!pmu->running)
		return;

	/* icount_get_raw() would do, but it refuses to answer outside an I/O instruction. */
	now = timers_state.qemu_icount + cpu->icount_budget - slice_left(cpu);

	for (left = running_counters(pmu); left; left &= left - 1) {
		int i = ctz64(left);
		uint64_t select = pmu_selector(pmu, i);
		uint64_t events;

		if (!(select & SELECT_ENABLE) || pmu_is_frozen(pmu, i))
			continue;
		events = pmu_increment(pmu, select, ring, now - pmu->instructions,
				       env->branches - pmu->branches);
		due |= advance(pmu, i, events);
		if (pmu_leaks(pmu, select))
			leak_to_sibling(pmu, i, events);
	}
	reload(pmu, due);
	pmu->instructions = now;
	pmu->branches = env->branches;
}

/* The fewest instructions in @ring after which an interrupt or a reload can be due. */
static int64_t until_overflow(const struct pmu *pmu, int ring)
{
	int64_t soonest = INT64_MAX;
	uint64_t left;

	for (left = running_counters(pmu); left; left &= left - 1) {
		int i = ctz64(left);
		uint64_t select = pmu_selector(pmu, i);

		if (!(select & SELECT_INT) && !reloaded_by(pmu, i))
			continue;
		if (!pmu_is_frozen(pmu, i) &&
		    pmu_increment(pmu, select & ~SELECT_INVERT, ring, 1, 1))
			soonest = MIN(soonest, COUNTER_MASK + 1 - pmu->count[i]);
	}
	return soonest;
}

/* Cuts the slice short if it would now run past an interrupt or a reload. */
void pmu_replan(struct pmu *pmu, int ring)
{
	CPUState *cpu = CPU(pmu->cpu);

	if (pmu->running && (pmu->interrupt || until_overflow(pmu, ring) < slice_left(cpu)))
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
	return MIN(budget, until_overflow(pmu, env->hflags & HF_CPL_MASK));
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
