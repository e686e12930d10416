// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Shares the PMU with perf's Arm driver, if one is bound. All that the module knows of that
 * driver's insides is here.
 *
 * We reserve a counter by setting its bit in the driver's mask of used ones, on every CPU, so perf
 * schedules around it. And while the module is loaded we wrap the operations in which the driver
 * overwrites PMUSERENR, or switches the PMU off and on.
 */
#include <linux/cpu.h>
#include <linux/perf/arm_pmu.h>
#include <linux/smp.h>

#include "control.h"

/*
 * big.LITTLE has a driver instance for each core type, which we meet when its first CPU is online.
 * The hotplug lock guards the table and @reserved, and the core serialises changes to that mask.
 */
static struct instance {
	struct arm_pmu *pmu;
	/* The driver's own values of the four members that wrap() replaces. */
	void (*start)(struct arm_pmu *pmu);
	void (*stop)(struct arm_pmu *pmu);
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
	int pmuver;
	/* And of the one that evict_and_mark() replaces for a moment. */
	void (*clear_event_idx)(struct pmu_hw_events *events, struct perf_event *event);
	u32 marked; /* the counters that we have marked as used */
} instances[UPMC_MAX_CORE_TYPES];

static unsigned int nr_instances;
static u32 reserved;

static struct instance *instance_of(const struct arm_pmu *pmu)
{
	struct instance *instance;

	for (instance = instances; instance < instances + nr_instances; instance++)
		if (instance->pmu == pmu)
			return instance;
	return NULL;
}

static struct instance *instance_on(unsigned int cpu)
{
	struct instance *instance;

	for (instance = instances; instance < instances + nr_instances; instance++)
		if (cpumask_test_cpu(cpu, &instance->pmu->supported_cpus))
			return instance;
	return NULL;
}

static void wrapped_start(struct arm_pmu *pmu)
{
	bool suspended = upmc_access_suspend();

	instance_of(pmu)->start(pmu);
	upmc_control_resume();
	pmu_deselect_cycles();
	if (suspended)
		upmc_access_resume();
}

static void wrapped_stop(struct arm_pmu *pmu)
{
	upmc_control_pause();
	instance_of(pmu)->stop(pmu);
}

static irqreturn_t wrapped_handle_irq(struct arm_pmu *pmu)
{
	bool suspended = upmc_access_suspend();
	irqreturn_t result = instance_of(pmu)->handle_irq(pmu);

	pmu_deselect_cycles();
	if (suspended)
		upmc_access_resume();
	return result;
}

enum event_kind {
	DISABLED,
	FLEXIBLE,
	PINNED,
};

static struct perf_event *open_event(unsigned int cpu, enum event_kind kind)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = EVENT_SW_INCR,
		.pinned = kind == PINNED,
		.disabled = kind == DISABLED,
	};

	return perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
}

/*
 * Perf may have granted user reads before the wrappers were in place. None of the bits in PMUSERENR
 * is ours yet, so this notes them all as perf's.
 */
static void read_perf_access(void *unused)
{
	upmc_access_resume();
}

static void wrap(struct arm_pmu *pmu)
{
	struct instance *instance = &instances[nr_instances];

	instance->pmu = pmu;
	instance->start = pmu->start;
	instance->stop = pmu->stop;
	instance->handle_irq = pmu->handle_irq;
	instance->pmuver = pmu->pmuver;
	instance->clear_event_idx = pmu->clear_event_idx;
	WRITE_ONCE(nr_instances, nr_instances + 1);
	/* Every CPU sees the table before it can meet a wrapper. */
	kick_all_cpus_sync();

	WRITE_ONCE(pmu->start, wrapped_start);
	WRITE_ONCE(pmu->stop, wrapped_stop);
	WRITE_ONCE(pmu->handle_irq, wrapped_handle_irq);
	/*
	 * For PMUv3p9 the driver looks at the event behind each used counter, and ours have none.
	 */
	WRITE_ONCE(pmu->pmuver, min_t(int, pmu->pmuver, UPMC_PMU_V3P8));
	on_each_cpu_mask(&pmu->supported_cpus, read_perf_access, NULL, true);
}

static unsigned long *used_mask(const struct arm_pmu *pmu, unsigned int cpu)
{
	return per_cpu_ptr(pmu->hw_events, cpu)->used_mask;
}

/*
 * No header says how the driver numbers its counters. So this runs an event, and checks that it is
 * in the mask of used counters, and on the counter that upmc_arm_pmu_bit() says. Returns -EAGAIN
 * if it is not.
 */
static int try_numbering(const struct arm_pmu *pmu, unsigned int cpu)
{
	struct perf_event *event;
	unsigned int index;
	bool agree = true;

	event = open_event(cpu, PINNED);
	if (IS_ERR(event)) {
		pr_err("cannot run a perf event on CPU %u: error %ld\n", cpu, PTR_ERR(event));
		return PTR_ERR(event);
	}
	local_irq_disable();
	for (index = 0; index <= CYCLE_COUNTER; index++) {
		if (event->state != PERF_EVENT_STATE_ACTIVE ||
		    event->hw.idx != upmc_arm_pmu_bit(index))
			continue;
		agree = test_bit(event->hw.idx, used_mask(pmu, cpu)) &&
			pmu_read(pmcntenset) & BIT(index);
	}
	local_irq_enable();
	perf_event_release_kernel(event);
	if (!agree)
		return -EAGAIN;
	return 0;
}

static int check_numbering(const struct arm_pmu *pmu, unsigned int cpu)
{
	unsigned int attempt;
	int err;

	for (attempt = 0; attempt < UPMC_NUMBERING_ATTEMPTS; attempt++) {
		err = try_numbering(pmu, cpu);
		if (err != -EAGAIN)
			return err;
	}
	pr_err("this kernel's perf driver does not number the counters as upmc expects\n");
	return -ENODEV;
}

/* The driver exports no list of its instances, but an event knows which one took it. */
static int find_instance(unsigned int cpu)
{
	struct perf_event *event;
	struct arm_pmu *pmu;
	int err;

	event = open_event(cpu, DISABLED);
	/* No driver is bound to this CPU's PMU. */
	if (event == ERR_PTR(-ENOENT))
		return 0;
	if (IS_ERR(event)) {
		pr_err("cannot create a perf event on CPU %u: error %ld\n", cpu, PTR_ERR(event));
		return PTR_ERR(event);
	}
	pmu = to_arm_pmu(event->pmu);
	perf_event_release_kernel(event);

	if (nr_instances == ARRAY_SIZE(instances)) {
		pr_err("perf drives more than %u PMUs\n", nr_instances);
		return -E2BIG;
	}
	err = check_numbering(pmu, cpu);
	if (err)
		return err;
	wrap(pmu);
	return 0;
}

bool upmc_arm_perf_avoids_pmccntr(void)
{
	const struct instance *instance = instance_on(smp_processor_id());

	return instance && upmc_arm_pmu_avoids_pmccntr(instance->pmu);
}

void upmc_arm_perf_exit(void)
{
	struct instance *instance;

	for (instance = instances; instance < instances + nr_instances; instance++) {
		WRITE_ONCE(instance->pmu->pmuver, instance->pmuver);
		WRITE_ONCE(instance->pmu->start, instance->start);
		WRITE_ONCE(instance->pmu->stop, instance->stop);
		WRITE_ONCE(instance->pmu->handle_irq, instance->handle_irq);
	}
	/* The wrappers run with interrupts off, so this waits for the last of them. */
	synchronize_rcu();
}

/* One counter on one CPU, to be marked as used in the driver's mask. */
struct mark {
	unsigned long *used;
	unsigned int bit;
	bool made;
};

/* The mark that is to be made as soon as perf can spare the counter on this CPU. */
static DEFINE_PER_CPU(struct mark *, awaited);

static bool try_mark(struct mark *mark)
{
	if (!test_and_set_bit(mark->bit, mark->used))
		mark->made = true;
	return mark->made;
}

static void await(void *mark)
{
	__this_cpu_write(awaited, mark);
}

/*
 * The counter may have become idle since we found it used. Perf stops the PMU before it places any
 * event, so this marks such a counter before another event gets it.
 */
static void mark_and_stop(struct arm_pmu *pmu)
{
	struct mark *mark = __this_cpu_read(awaited);

	if (mark)
		try_mark(mark);
	wrapped_stop(pmu);
}

/* Runs with interrupts off, so no other event can get the counter before it is marked. */
static void wrapped_clear_event_idx(struct pmu_hw_events *events, struct perf_event *event)
{
	struct mark *mark = __this_cpu_read(awaited);
	bool was_used = mark && test_bit(mark->bit, mark->used);

	instance_of(to_arm_pmu(event->pmu))->clear_event_idx(events, event);
	if (was_used && !event->group_leader->attr.pinned)
		try_mark(mark);
}

/*
 * When a CPU gets a new flexible event, perf takes all flexible events there off their counters and
 * places them anew, those of the running thread too. This marks the counter in between. Pinned
 * events stay where they are. All of it is done by IPIs, so no task on that CPU can hold it up.
 * Inlined, it would give its stack frame to each reservation.
 */
static noinline bool evict_and_mark(const struct instance *instance, unsigned int cpu,
				    unsigned int bit)
{
	struct mark mark = { .used = used_mask(instance->pmu, cpu), .bit = bit };
	struct perf_event *event;

	if (smp_call_function_single(cpu, await, &mark, true))
		return false;
	WRITE_ONCE(instance->pmu->clear_event_idx, wrapped_clear_event_idx);
	WRITE_ONCE(instance->pmu->stop, mark_and_stop);
	event = open_event(cpu, FLEXIBLE);
	WRITE_ONCE(instance->pmu->stop, wrapped_stop);
	WRITE_ONCE(instance->pmu->clear_event_idx, instance->clear_event_idx);
	/* The caller holds the hotplug lock, so this cannot fail either. */
	smp_call_function_single(cpu, await, NULL, true);
	if (!IS_ERR(event))
		upmc_arm_discard_event(event);
	return try_mark(&mark);
}

/* Gives @counters back to one instance, on the CPUs below @end. */
static void unmark(const struct instance *instance, u32 counters, unsigned int end)
{
	unsigned long bits = 0;
	unsigned int cpu;

	for (; counters; counters &= counters - 1)
		bits |= BIT(upmc_arm_pmu_bit(__ffs(counters)));
	for_each_possible_cpu(cpu)
		if (cpu < end)
			set_mask_bits(used_mask(instance->pmu, cpu), bits, 0);
}

/* Offline CPUs are included, so the mark is in place when they come online. */
static int mark_everywhere(struct instance *instance, unsigned int index)
{
	unsigned int bit = upmc_arm_pmu_bit(index), cpu;

	if (instance->marked & BIT(index))
		return 0;
	for_each_possible_cpu(cpu) {
		if (!test_and_set_bit(bit, used_mask(instance->pmu, cpu)))
			continue;
		if (!evict_and_mark(instance, cpu, bit)) {
			unmark(instance, BIT(index), cpu);
			return -EBUSY;
		}
	}
	instance->marked |= BIT(index);
	return 0;
}

void upmc_arm_begin_reserving(void)
{
	cpus_read_lock();
}

int upmc_arm_reserve(unsigned int index)
{
	struct instance *instance;
	int err;

	for (instance = instances; instance < instances + nr_instances; instance++) {
		err = mark_everywhere(instance, index);
		if (err)
			return err;
	}
	reserved |= BIT(index);
	return 0;
}

void upmc_arm_unreserve(unsigned int index)
{
	reserved &= ~BIT(index);
}

/* Takes back the marks of all counters that are not reserved, with one write for each CPU. */
void upmc_arm_end_reserving(void)
{
	struct instance *instance;

	for (instance = instances; instance < instances + nr_instances; instance++) {
		if (instance->marked & ~reserved)
			unmark(instance, instance->marked & ~reserved, nr_cpu_ids);
		instance->marked &= reserved;
	}
	cpus_read_unlock();
}

/* An instance that comes late has yet to learn what sets have reserved. */
int upmc_arm_perf_online(unsigned int cpu)
{
	struct instance *instance;
	unsigned long unmarked;
	unsigned int index;
	int err;

	if (!instance_on(cpu)) {
		err = find_instance(cpu);
		if (err)
			return err;
	}
	instance = instance_on(cpu);
	if (!instance)
		return 0;

	unmarked = reserved & ~instance->marked;
	for_each_set_bit(index, &unmarked, UPMC_MAX_COUNTERS) {
		err = mark_everywhere(instance, index);
		if (err)
			return err;
	}
	return 0;
}
