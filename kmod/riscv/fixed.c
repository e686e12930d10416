// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The fixed counters, cycle and instret.
 *
 * On most cores nothing else counts those two events, so keeping them from perf would starve it.
 * Instead, while a set or open cycles needs one, it is shared: it runs in both modes, nobody writes
 * or stops it, and each user takes differences. perf.c makes perf's driver do so too.
 */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "riscv.h"

/* Why counters are to be shared. These change under the core's lock and the hotplug lock. */
static u32 for_sets, for_open_cycles;
/* Those that have a mode filter. */
static u32 can_filter;

struct fixed {
	u32 shared; /* those that are so on this CPU */
	bool refused; /* the last update left one to a perf event that needs its filter */
	u64 value[INSTRET + 1]; /* where each goes on from, so that a bare reader sees no jump */
};

/* Only its own CPU changes this, with interrupts off. */
static DEFINE_PER_CPU(struct fixed, fixed);

static u32 wanted(void)
{
	return READ_ONCE(for_sets) | READ_ONCE(for_open_cycles);
}

bool upmc_fixed_is_shared(int index)
{
	return index >= CYCLE && index <= INSTRET && __this_cpu_read(fixed.shared) & BIT(index);
}

bool upmc_fixed_must_not_filter(unsigned int index)
{
	return (wanted() | __this_cpu_read(fixed.shared)) & READ_ONCE(can_filter) & BIT(index);
}

static void set_filter(unsigned int index, unsigned long filter)
{
	sbi_counter_match(BIT(index), SELECTOR_OF_FIXED(index), filter);
}

void upmc_fixed_restore_filter(unsigned int index)
{
	set_filter(index, upmc_riscv_perf_filter(index));
}

/* No register that the kernel can read says whether the firmware gives them a filter. */
void upmc_fixed_try_filter(void)
{
	unsigned int index;

	for_each_fixed(index) {
		upmc_riscv_perf_pause(index);
		set_filter(index, NO_MODE);
		sbi_counters_stop(BIT(index));
		sbi_counter_start(index, 0);
		if (!upmc_riscv_read(index))
			WRITE_ONCE(can_filter, can_filter | BIT(index));
		sbi_counters_stop(BIT(index));
		upmc_fixed_restore_filter(index);
		upmc_riscv_perf_resume(index);
	}
}

/* Around these two, the caller pauses perf's event on the counter, if there is one. */
static void share(unsigned int index)
{
	struct fixed *own = this_cpu_ptr(&fixed);

	set_filter(index, BOTH_MODES);
	/* After deep idle, the firmware has left it running. */
	sbi_counters_stop(BIT(index));
	sbi_counter_start(index, own->value[index]);
	own->shared |= BIT(index);
	upmc_riscv_perf_mark(index, false);
}

static void unshare(unsigned int index)
{
	struct fixed *own = this_cpu_ptr(&fixed);

	/* Perf's next start would not write a counter that runs. */
	sbi_counters_stop(BIT(index));
	own->value[index] = upmc_riscv_read(index);
	own->shared &= ~BIT(index);
	upmc_riscv_perf_mark(index, true);
}

static bool may_share(unsigned int index)
{
	return !(READ_ONCE(can_filter) & BIT(index)) || upmc_riscv_perf_filter(index) == BOTH_MODES;
}

/* Makes this CPU share the counters that are wanted, unless perf needs a filter on one. */
static void update_here(void *unused)
{
	u32 changes = wanted() ^ __this_cpu_read(fixed.shared);
	unsigned int index;

	for_each_fixed(index) {
		if (!(changes & BIT(index)))
			continue;
		upmc_riscv_perf_pause(index);
		if (upmc_fixed_is_shared(index))
			unshare(index);
		else if (may_share(index))
			share(index);
		upmc_riscv_perf_resume(index);
	}
	__this_cpu_write(fixed.refused, wanted() & ~__this_cpu_read(fixed.shared));
	upmc_access_for_all(READ_ONCE(for_open_cycles) & __this_cpu_read(fixed.shared));
}

/* The counters stay shared while the CPU is down, so that perf's own notifier writes none. */
void upmc_fixed_power_down(void)
{
	unsigned int index;

	upmc_access_for_all(0);
	for_each_fixed(index) {
		if (!upmc_fixed_is_shared(index))
			continue;
		upmc_riscv_perf_pause(index);
		this_cpu_ptr(&fixed)->value[index] = upmc_riscv_read(index);
	}
}

void upmc_fixed_power_up(void)
{
	unsigned int index;

	for_each_fixed(index) {
		if (!upmc_fixed_is_shared(index))
			continue;
		/* Perf's notifier may have started its event on what the counter woke up with. */
		upmc_riscv_perf_pause(index);
		share(index);
		upmc_riscv_perf_resume(index);
	}
	update_here(NULL);
}

static int update_everywhere(void)
{
	unsigned int cpu;

	on_each_cpu(update_here, NULL, true);
	for_each_online_cpu(cpu) {
		if (!READ_ONCE(per_cpu(fixed.refused, cpu)))
			continue;
		upmc_riscv_perf_reschedule(cpu);
		smp_call_function_single(cpu, update_here, NULL, true);
		if (READ_ONCE(per_cpu(fixed.refused, cpu)))
			return -EBUSY;
	}
	return 0;
}

static int change(u32 *reason, u32 counters)
{
	u32 before = *reason, filters = counters & ~before & READ_ONCE(can_filter);
	unsigned int index;

	for_each_fixed(index)
		if (filters & BIT(index) && upmc_riscv_perf_has_pinned(index, true))
			return -EBUSY;

	WRITE_ONCE(*reason, counters);
	if (!update_everywhere())
		return 0;
	WRITE_ONCE(*reason, before);
	update_everywhere();
	return -EBUSY;
}

int upmc_fixed_hold(unsigned int index)
{
	return change(&for_sets, for_sets | BIT(index));
}

void upmc_fixed_release(unsigned int index)
{
	change(&for_sets, for_sets & ~BIT(index));
}

int upmc_fixed_open(bool open)
{
	return change(&for_open_cycles, open ? FIXED_COUNTERS : 0);
}

bool upmc_fixed_is_open(void)
{
	return READ_ONCE(for_open_cycles);
}
