// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The context-switch hook.
 *
 * Each thread with sets has one event on a perf PMU of ours that counts nothing. Perf adds and
 * deletes that event at every switch, after switch_mm() and its own driver have done with the
 * registers, ends it at exit and exec, and lets any thread release it. Neither preempt notifiers
 * nor tracepoints offer all of that. The callbacks run under scheduler locks.
 *
 * Before Linux 5.13 perf cannot end an event at exec, but it can enable one. There the thread has a
 * second event, which perf first adds at exec, and from then on the hook does nothing.
 */
#include "cpu.h"
#include "hook.h"
#include "later.h"

/* The events' configurations. */
enum {
	SWITCH_HOOK,
	EXEC_HOOK
};

static struct pmu hook_pmu;

static bool has_execed(const struct upmc_context *ctx)
{
	return !UPMC_PERF_REMOVES_ON_EXEC && ctx->has_execed;
}

/* Never called: it marks the events that are ours. */
static void hook_overflow(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
}

static int hook_event_init(struct perf_event *event)
{
	if (event->attr.type != hook_pmu.type || event->overflow_handler != hook_overflow)
		return -ENOENT;
	/* Without this, an exclusive event would keep the hook off the CPU. */
	event->event_caps |= PERF_EV_CAP_SOFTWARE;
	return 0;
}

static void hook_del(struct perf_event *event, int flags)
{
	struct upmc_context *ctx = event->overflow_handler_context;
	struct upmc_later *later;

	/* The thread's new program may have a context of its own by now. */
	if (has_execed(ctx))
		return;
	raw_spin_lock(&ctx->lock);
	upmc_context_unload(ctx);
	raw_spin_unlock(&ctx->lock);
	__this_cpu_write(upmc_cpus.thread, NULL);

	later = READ_ONCE(ctx->at_switch);
	if (unlikely(later)) {
		WRITE_ONCE(ctx->at_switch, NULL);
		upmc_later_queue(later);
	}
}

static int hook_add(struct perf_event *event, int flags)
{
	struct upmc_context *ctx = event->overflow_handler_context;

	if (!UPMC_PERF_REMOVES_ON_EXEC && event->attr.config == EXEC_HOOK) {
		hook_del(event, flags);
		ctx->has_execed = true;
	}
	if (!has_execed(ctx))
		__this_cpu_write(upmc_cpus.thread, ctx);
	return 0;
}

/* The sets are loaded here, not in add(), so that they start as late in a switch as they can. */
static void hook_enable(struct pmu *pmu)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (!ctx)
		return;
	raw_spin_lock(&ctx->lock);
	upmc_context_load(ctx);
	raw_spin_unlock(&ctx->lock);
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

/*
 * This has no .module, and needs none: each event belongs to an open file, which pins the module,
 * or to a spare context, which unloading frees. Perf offers other people's new events to every PMU,
 * and would fail them on meeting one whose module is being unloaded.
 */
static struct pmu hook_pmu = {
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

static struct perf_event *create_hook(struct perf_event_attr attr, struct upmc_context *ctx)
{
	attr.size = sizeof(attr);
	attr.type = hook_pmu.type;
	return perf_event_create_kernel_counter(&attr, -1, current, hook_overflow, ctx);
}

/* Neither event is pinned, because perf would then reschedule the CPU's events at each switch. */
static int create_hooks(struct upmc_context *ctx)
{
	const struct perf_event_attr on_switch = { .config = SWITCH_HOOK,
						   UPMC_PERF_REMOVE_ON_EXEC };
	const struct perf_event_attr on_exec = { .config = EXEC_HOOK,
						 .disabled = 1,
						 .enable_on_exec = 1 };

	ctx->hook = create_hook(on_switch, ctx);
	if (IS_ERR(ctx->hook))
		return PTR_ERR(ctx->hook);
	if (UPMC_PERF_REMOVES_ON_EXEC)
		return 0;

	ctx->exec_hook = create_hook(on_exec, ctx);
	if (IS_ERR(ctx->exec_hook)) {
		perf_event_release_kernel(ctx->hook);
		return PTR_ERR(ctx->exec_hook);
	}
	return 0;
}

/* Hooks the calling thread. */
int upmc_hook_attach(struct upmc_context *ctx)
{
	struct perf_event_attr dummy = { .size = sizeof(dummy),
					 .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY,
					 .disabled = 1 };
	struct perf_event *first = NULL;
	int err;

	/* If perf would keep a pointer to the PMU of this thread's first event, give it its own. */
	if (upmc_perf_would_keep_pmu(current)) {
		first = perf_event_create_kernel_counter(&dummy, -1, current, NULL, NULL);
		if (IS_ERR(first))
			return PTR_ERR(first);
	}
	ctx->hw.task = current;
	err = create_hooks(ctx);
	if (first)
		perf_event_release_kernel(first);
	return err;
}

void upmc_hook_detach(struct upmc_context *ctx)
{
	if (ctx->exec_hook)
		perf_event_release_kernel(ctx->exec_hook);
	perf_event_release_kernel(ctx->hook);
}

/* No header promises that perf calls pmu_enable() after add(), nor del() when an event goes. */
static int check_hook(void)
{
	struct upmc_context ctx = {};
	bool loaded;
	int err;

	upmc_context_init(&ctx);
	err = upmc_hook_attach(&ctx);
	if (err) {
		pr_err("cannot try the context-switch hook: error %d\n", err);
		return err;
	}
	loaded = READ_ONCE(ctx.on_cpu) >= 0;
	upmc_hook_detach(&ctx);
	if (loaded && ctx.on_cpu < 0)
		return 0;
	pr_err("this kernel's perf does not call the context-switch hook as upmc expects\n");
	return -ENODEV;
}

int upmc_hook_init(void)
{
	int err;

	err = perf_pmu_register(&hook_pmu, "upmc_hook", -1);
	if (err) {
		pr_err("cannot register the context-switch hook with perf: error %d\n", err);
		return err;
	}
	err = check_hook();
	if (err)
		perf_pmu_unregister(&hook_pmu);
	return err;
}

void upmc_hook_exit(void)
{
	perf_pmu_unregister(&hook_pmu);
}
