// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * User access to the counters, which is one bit each in scounteren.
 *
 * Linux writes that register too, and keeps no copy of what it wants there. So we lend user mode the
 * bits that Linux has not set, take them back before each of its writes, and lend them again
 * afterwards. Outside perf's start and stop of an event, those writes are all in cross-calls: for
 * kernel.perf_user_access, and when an event is mapped or unmapped.
 */
#include <linux/smp.h>

#include "riscv.h"

struct access {
	u32 thread; /* what the running thread's sets need */
	u32 all; /* what open cycles needs */
	u32 lent; /* those of these bits that Linux had not set */
};

/* Only its own CPU uses this, with interrupts off. */
static DEFINE_PER_CPU(struct access, access);

void upmc_access_withdraw(void)
{
	struct access *own = this_cpu_ptr(&access);

	if (!own->lent)
		return;
	csr_clear(CSR_SCOUNTEREN, own->lent);
	own->lent = 0;
}

void upmc_access_grant(void)
{
	struct access *own = this_cpu_ptr(&access);
	u32 wanted = own->thread | own->all;

	if (wanted)
		own->lent |= wanted & ~csr_read_set(CSR_SCOUNTEREN, wanted);
}

void upmc_access_for_thread(u32 counters)
{
	upmc_access_withdraw();
	__this_cpu_write(access.thread, counters);
	upmc_access_grant();
}

void upmc_access_for_all(u32 counters)
{
	upmc_access_withdraw();
	__this_cpu_write(access.all, counters);
	upmc_access_grant();
}

static void before_cross_call(void *unused, smp_call_func_t func, call_single_data_t *csd)
{
	upmc_access_withdraw();
}

static void after_cross_call(void *unused, smp_call_func_t func, call_single_data_t *csd)
{
	upmc_access_grant();
}

static struct upmc_trace exit_trace[] = { { "csd_function_exit", after_cross_call }, {} };
static struct upmc_trace entry_trace[] = { { "csd_function_entry", before_cross_call }, {} };

bool upmc_access_is_guarded(void)
{
	return entry_trace->tracepoint;
}

/* The first probe without the second would leave readers with no access. */
void upmc_access_init(void)
{
	upmc_trace_attach(exit_trace);
	if (exit_trace->tracepoint)
		upmc_trace_attach(entry_trace);
}

void upmc_access_exit(void)
{
	upmc_trace_detach(entry_trace);
	upmc_trace_detach(exit_trace);
}
