// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The context-switch hook.
 *
 * Each thread with sets has one event on a perf PMU of ours that counts nothing. Perf adds and
 * deletes that event at every switch, after switch_mm() and its own driver have done with the
 * registers, ends it at exit and exec, and lets any thread release it. Neither preempt notifiers
 * nor tracepoints offer all of that. The callbacks run under scheduler locks.
 */
#include "core.h"

/* Never called: it marks the events that are ours. */
static void hook_overflow(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
}

static int hook_event_init(struct perf_event *event)
{
	if (event->attr.type != upmc_hook_pmu.type || event->overflow_handler != hook_overflow)
		return -ENOENT;
	/* Else perf could keep the hook out as it does a hardware event, for an exclusive one. */
	event->event_caps |= PERF_EV_CAP_SOFTWARE;
	return 0;
}

static int hook_add(struct perf_event *event, int flags)
{
	__this_cpu_write(upmc_cpus.thread, (struct upmc_context *)event->overflow_handler_context);
	return 0;
}

/* The sets are loaded here, not in add(), which runs before perf has placed its own events. */
static void hook_enable(struct pmu *pmu)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (!ctx)
		return;
	raw_spin_lock(&ctx->lock);
	upmc_context_load(ctx);
	raw_spin_unlock(&ctx->lock);
}

static void hook_del(struct perf_event *event, int flags)
{
	struct upmc_context *ctx = event->overflow_handler_context;

	raw_spin_lock(&ctx->lock);
	upmc_context_unload(ctx);
	raw_spin_unlock(&ctx->lock);
	__this_cpu_write(upmc_cpus.thread, NULL);
}

static void hook_disable(struct pmu *pmu)
{
}

static void hook_start_stop(struct perf_event *event, int flags)
{
}

static void hook_read(struct perf_event *event)
{
}

struct pmu upmc_hook_pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_sw_context,
	.capabilities = PERF_PMU_CAP_NO_INTERRUPT,
	.event_init = hook_event_init,
	.pmu_enable = hook_enable,
	.pmu_disable = hook_disable,
	.add = hook_add,
	.del = hook_del,
	.start = hook_start_stop,
	.stop = hook_start_stop,
	.read = hook_read,
};

/* Hooks the calling thread. */
int upmc_hook_attach(struct upmc_context *ctx)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	struct perf_event *first = NULL;

	if (upmc_perf_would_keep_pmu(current)) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_DUMMY;
		attr.disabled = 1;
		first = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
		if (IS_ERR(first))
			return PTR_ERR(first);
	}

	attr.type = upmc_hook_pmu.type;
	attr.config = 0;
	attr.disabled = 0;
	attr.pinned = 1;
	attr.remove_on_exec = 1;
	ctx->task = current;
	ctx->hook = perf_event_create_kernel_counter(&attr, -1, current, hook_overflow, ctx);
	if (first)
		perf_event_release_kernel(first);
	return PTR_ERR_OR_ZERO(ctx->hook);
}

void upmc_hook_detach(struct upmc_context *ctx)
{
	perf_event_release_kernel(ctx->hook);
}

int upmc_hook_init(void)
{
	return perf_pmu_register(&upmc_hook_pmu, "upmc_hook", -1);
}

void upmc_hook_exit(void)
{
	perf_pmu_unregister(&upmc_hook_pmu);
}
