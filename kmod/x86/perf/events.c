// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf's core PMUs, and the perf events of the driver's own. */
#include "perf/perf.h"

/* A hybrid CPU has one PMU for each core type. One is added when its first CPU comes. */
struct pmu *upmc_perf_pmus[UPMC_MAX_CORE_TYPES];
unsigned int upmc_perf_nr_pmus;

static DEFINE_PER_CPU(struct pmu *, cpu_pmu);

/*
 * A disabled event that lives as long as the module. RDPMC is granted through it. It also keeps
 * perf from freeing its sampling buffers on every CPU each time that another event of ours goes.
 */
struct perf_event *upmc_perf_anchor;

/* A @cpu of -1 means the calling thread. */
static struct perf_event *create_counting_event(struct perf_event_attr attr, int cpu,
						perf_overflow_handler_t handler)
{
	struct task_struct *task = cpu < 0 ? current : NULL;

	attr.size = sizeof(attr);
	/* A host that has passed the PMU through to a guest refuses events without this. */
	attr.exclude_guest = 1;
	return perf_event_create_kernel_counter(&attr, cpu, task, handler, NULL);
}

/* As that, but for an event that counts in no mode. */
static struct perf_event *create_event(struct perf_event_attr attr, int cpu,
				       perf_overflow_handler_t handler)
{
	attr.exclude_user = 1;
	attr.exclude_kernel = 1;
	return create_counting_event(attr, cpu, handler);
}

/*
 * Returns the error with which perf refused an event, or 0 if the cause is that @cpu is offline or
 * on its way. Perf lets go of a CPU while it still shows as online, and the PMUs of a hybrid do not
 * know their offline CPUs.
 */
static int error_unless_away(unsigned int cpu, int err)
{
	if (err == -ENODEV || !cpu_online(cpu))
		return 0;
	return err;
}

/* Returns the place of @pmu in upmc_perf_pmus, or -1. */
int upmc_perf_index_of(const struct pmu *pmu)
{
	unsigned int i;

	/* Orders the number of PMUs before their entries. Pairs with the release in note_pmu(). */
	for (i = 0; i < smp_load_acquire(&upmc_perf_nr_pmus); i++)
		if (upmc_perf_pmus[i] == pmu)
			return i;
	return -1;
}

/* Only on a hybrid is the PMU looked for when a CPU comes online. */
struct pmu *upmc_perf_pmu_on(unsigned int cpu)
{
	return per_cpu(cpu_pmu, cpu) ?: upmc_perf_pmus[0];
}

static void note_pmu(unsigned int cpu, struct pmu *pmu)
{
	unsigned int i = upmc_perf_nr_pmus;

	per_cpu(cpu_pmu, cpu) = pmu;
	if (upmc_perf_index_of(pmu) >= 0 || WARN_ON(i == ARRAY_SIZE(upmc_perf_pmus)))
		return;
	upmc_perf_pmus[i] = pmu;
	/* Orders the entry before the number. Pairs with the readers' acquire. */
	smp_store_release(&upmc_perf_nr_pmus, i + 1);
}

/* Perf exports no list of its PMUs, but an event knows which one took it. */
int upmc_perf_find_pmu(unsigned int cpu)
{
	const struct perf_event_attr attr = { .config = PERF_COUNT_HW_INSTRUCTIONS, .disabled = 1 };
	struct perf_event *event;

	event = create_event(attr, cpu, NULL);
	if (IS_ERR(event))
		return error_unless_away(cpu, PTR_ERR(event));
	note_pmu(cpu, event->pmu);
	if (upmc_perf_anchor)
		perf_event_release_kernel(event);
	else
		upmc_perf_anchor = event;
	return 0;
}

int upmc_perf_events_init(void)
{
	unsigned int cpu;
	int err;

	for_each_online_cpu(cpu) {
		err = upmc_perf_find_pmu(cpu);
		if (err)
			goto err_release;
	}
	if (!upmc_perf_anchor) {
		pr_err("perf has a PMU on none of the online CPUs\n");
		return -ENODEV;
	}
	/* Perf leaves this out while the rdpmc setting is 0, which may change later. */
	upmc_perf_anchor->hw.flags |= PERF_EVENT_FLAG_USER_READ_CNT;
	return 0;

err_release:
	if (upmc_perf_anchor)
		upmc_perf_events_exit();
	if (err == -ENOMEM) {
		pr_err("cannot create a perf event on CPU %u: error %d\n", cpu, err);
		return err;
	}
	pr_err("no PMU on CPU %u; a virtual machine has one only if its host passes it on\n", cpu);
	return -ENODEV;
}

void upmc_perf_events_exit(void)
{
	perf_event_release_kernel(upmc_perf_anchor);
}

static struct perf_event_attr pinned_raw_attr(unsigned int cpu, u64 config)
{
	return (struct perf_event_attr){ .type = upmc_perf_pmu_on(cpu)->type,
					 .config = config,
					 .pinned = 1 };
}

/* Returns the index of the counter that perf gives a pinned raw event on @cpu, or -1. */
int upmc_perf_try_event(unsigned int cpu, u64 config)
{
	struct perf_event *event = create_event(pinned_raw_attr(cpu, config), cpu, NULL);
	int index = -1;

	if (IS_ERR(event))
		return -1;
	if (READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE)
		index = READ_ONCE(event->hw.idx);
	perf_event_release_kernel(event);
	return index;
}

/* Starts a pinned raw event on @cpu, which counts both modes and which user mode can read. */
struct perf_event *upmc_perf_start_event(unsigned int cpu, u64 config)
{
	struct perf_event_attr attr = pinned_raw_attr(cpu, config);
	struct perf_event *event;

	attr.disabled = 1;
	event = create_counting_event(attr, cpu, NULL);
	if (IS_ERR(event))
		return event;
	event->hw.config &= ~ARCH_PERFMON_EVENTSEL_RDPMC_USER_DISABLE;
	perf_event_enable(event);
	return event;
}

/* Fails if perf refuses a raw event, or says that it needs an MSR besides its selector. */
int upmc_perf_check_selector(u64 config)
{
	struct perf_event_attr attr = { .config = config, .disabled = 1 };
	struct perf_event *event;
	unsigned int i;
	bool needs_msr;

	/* Orders the number of PMUs before their entries. Pairs with the release in note_pmu(). */
	for (i = 0; i < smp_load_acquire(&upmc_perf_nr_pmus); i++) {
		attr.type = upmc_perf_pmus[i]->type;
		event = create_event(attr, -1, NULL);
		if (IS_ERR(event))
			return PTR_ERR(event);
		needs_msr = event->hw.extra_reg.reg;
		perf_event_release_kernel(event);
		if (needs_msr)
			return -EOPNOTSUPP;
	}
	return 0;
}

/*
 * No header says that an event's index is the number of its counter, nor that perf programs the
 * counter from the operations that wrap.c wraps. So this runs an event here, and looks.
 * Returns -EAGAIN if the registers are not as expected.
 */
static int try_numbering(void)
{
	const struct perf_event_attr attr = { .config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
					      .pinned = 1 };
	struct perf_event *event;
	bool agree = true;
	u64 selector;

	event = create_event(attr, raw_smp_processor_id(), NULL);
	if (event == ERR_PTR(-ENOMEM)) {
		pr_err("no memory for the perf event that checks the counters\n");
		return -ENOMEM;
	}
	/* A CPU may lack the event. */
	if (IS_ERR(event))
		return 0;
	local_irq_disable();
	if (event->state == PERF_EVENT_STATE_ACTIVE && event->hw.idx < MAX_COUNTERS) {
		selector = upmc_rdmsr(selector_msr(event->hw.idx));
		agree = (u16)selector == (u16)event->hw.config &&
			__this_cpu_read(upmc_perf_held) & BIT(event->hw.idx);
	}
	local_irq_enable();
	perf_event_release_kernel(event);
	if (!agree)
		return -EAGAIN;
	return 0;
}

int upmc_perf_check_numbering(void)
{
	unsigned int attempt;
	int err;

	for (attempt = 0; attempt < UPMC_NUMBERING_ATTEMPTS; attempt++) {
		err = try_numbering();
		if (err != -EAGAIN)
			return err;
	}
	pr_err("this kernel's perf driver does not program the counters as upmc expects\n");
	return -ENODEV;
}

/* Never called: it marks the events of upmc_perf_reschedule(). */
static void rescheduler_overflow(struct perf_event *event, struct perf_sample_data *data,
				 struct pt_regs *regs)
{
}

bool upmc_perf_is_rescheduler(const struct perf_event *event)
{
	return event->overflow_handler == rescheduler_overflow;
}

/*
 * Has perf take all events off a CPU and add them again, as it does for each new pinned event.
 * wrap.c keeps our pinned event off the hardware. Perf uses IPIs, so no task there can delay this.
 */
int upmc_perf_reschedule(unsigned int cpu)
{
	const struct perf_event_attr attr = { .config = PERF_COUNT_HW_INSTRUCTIONS, .pinned = 1 };
	struct perf_event *event;

	event = create_event(attr, cpu, rescheduler_overflow);
	if (IS_ERR(event))
		return error_unless_away(cpu, PTR_ERR(event));
	perf_event_release_kernel(event);
	return 0;
}
