// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each CPU's state, and how to have a CPU look at its sets later. */
#include "cpu.h"

DEFINE_PER_CPU(struct upmc_cpu, upmc_cpus);

/* Calls @fn for this CPU's context and its thread's, each under its lock. Interrupts are off. */
void upmc_cpu_for_contexts(void (*fn)(struct upmc_context *ctx))
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	raw_spin_lock(&cpu->ctx.lock);
	fn(&cpu->ctx);
	raw_spin_unlock(&cpu->ctx.lock);
	if (cpu->thread) {
		raw_spin_lock(&cpu->thread->lock);
		fn(cpu->thread);
		raw_spin_unlock(&cpu->thread->lock);
	}
}

/* The timer outlives a switch, so that a switch seldom has to arm it. */
void upmc_cpu_arm_refresh(struct upmc_cpu *cpu)
{
	cpu->refreshing = true;
	hrtimer_start(&cpu->refresh, ns_to_ktime(upmc_pmu.refresh_ns),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

/* That CPU also ends its overdue collections. */
void upmc_cpu_kick(unsigned int nr)
{
	struct upmc_cpu *cpu = per_cpu_ptr(&upmc_cpus, nr);

	/* A kick that is still on its way will do for this one too. */
	if (atomic_xchg(&cpu->kicked, 1))
		return;
	smp_call_function_single_async(nr, &cpu->kick);
}

bool upmc_cpu_is_up(void)
{
	return __this_cpu_read(upmc_cpus.up);
}
