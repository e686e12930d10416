// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Shares the PMU with perf's SBI driver. All that the module knows of that driver's insides is here.
 *
 * We reserve a programmable counter by taking it out of the mask that the driver offers to the
 * firmware. And we wrap the driver's operations on one event, so that it takes differences on a
 * shared counter, and never writes or stops it.
 */
#include <linux/cpu.h>

#include "riscv.h"

/* A firmware event, which takes no hardware counter. */
#define SPARE_EVENT (BIT_ULL(63) | SBI_PMU_FW_SET_TIMER)

static struct riscv_pmu *pmu;

/* The driver's own values of the members that we replace. */
static struct {
	int (*get_idx)(struct perf_event *event);
	void (*start)(struct perf_event *event, u64 value);
	void (*stop)(struct perf_event *event, unsigned long flags);
	u64 (*read)(struct perf_event *event);
} original;

/*
 * Guards the driver's mask. If that lost a counter which the firmware had just chosen, the driver
 * would fail the event and never release the counter.
 */
static DEFINE_RAW_SPINLOCK(mask_lock);

static struct perf_event *event_on(unsigned int index)
{
	return this_cpu_ptr(pmu->hw_events)->events[index];
}

static unsigned long filter_of(const struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->exclude_host)
		return NO_MODE;
	return sbi_filter(!attr->exclude_user, !attr->exclude_kernel);
}

/* The filter that perf's event on this counter needs, if there is one. */
unsigned long upmc_riscv_perf_filter(unsigned int index)
{
	const struct perf_event *event = event_on(index);

	if (!event)
		return BOTH_MODES;
	return filter_of(event);
}

u32 upmc_riscv_perf_used(void)
{
	return this_cpu_ptr(pmu->hw_events)->used_hw_ctrs[0];
}

/*
 * The driver's interrupt handler stops all counters that are marked as used, and does not always
 * start them again. So a shared counter is never marked.
 */
void upmc_riscv_perf_mark(unsigned int index, bool used)
{
	assign_bit(index, this_cpu_ptr(pmu->hw_events)->used_hw_ctrs, used && event_on(index));
}

void upmc_riscv_perf_pause(unsigned int index)
{
	struct perf_event *event = event_on(index);

	if (event)
		pmu->pmu.stop(event, PERF_EF_UPDATE);
}

/* A fixed counter raises no interrupt, so perf has not stopped its event to throttle it. */
void upmc_riscv_perf_resume(unsigned int index)
{
	struct perf_event *event = event_on(index);

	if (event && event->hw.state & PERF_HES_STOPPED)
		pmu->pmu.start(event, PERF_EF_RELOAD);
}

/* The firmware falls back on a fixed counter whatever the mask says, and sets the event's filter. */
static bool would_filter_shared_counter(const struct perf_event *event)
{
	u32 programmable = *upmc_riscv_pmu_mask(pmu) & ~FIXED_COUNTERS;
	unsigned int index;

	if (filter_of(event) == BOTH_MODES)
		return false;
	for_each_fixed(index) {
		if (event->hw.event_base != SELECTOR_OF_FIXED(index))
			continue;
		if (upmc_fixed_must_not_filter(index))
			return !upmc_riscv_has_room(SELECTOR_OF_FIXED(index), programmable);
	}
	return false;
}

static int wrapped_get_idx(struct perf_event *event)
{
	int index = -EAGAIN;

	raw_spin_lock(&mask_lock);
	if (!would_filter_shared_counter(event))
		index = original.get_idx(event);
	raw_spin_unlock(&mask_lock);

	if (!upmc_fixed_is_shared(index))
		return index;
	upmc_riscv_perf_mark(index, false);
	/* Without the mark, the driver has not seen whether another of its events is there. */
	if (event_on(index))
		return -EAGAIN;
	return index;
}

static bool has_user_access(const struct perf_event *event)
{
	return event->hw.flags & UPMC_RISCV_PERF_USER_ACCESS &&
	       event->hw.flags & PERF_EVENT_FLAG_USER_READ_CNT;
}

static void wrapped_start(struct perf_event *event, u64 value)
{
	if (!upmc_fixed_is_shared(event->hw.idx)) {
		original.start(event, value);
		return;
	}
	local64_set(&event->hw.prev_count, upmc_riscv_read(event->hw.idx));
	if (has_user_access(event)) {
		upmc_access_withdraw();
		csr_set(CSR_SCOUNTEREN, BIT(event->hw.idx));
		upmc_access_grant();
	}
}

static void wrapped_stop(struct perf_event *event, unsigned long flags)
{
	if (!upmc_fixed_is_shared(event->hw.idx)) {
		original.stop(event, flags);
		return;
	}
	if (has_user_access(event)) {
		upmc_access_withdraw();
		csr_clear(CSR_SCOUNTEREN, BIT(event->hw.idx));
		upmc_access_grant();
	}
}

/* For a stopped event the driver may read the firmware's snapshot, which a shared counter lacks. */
static u64 wrapped_read(struct perf_event *event)
{
	if (upmc_fixed_is_shared(event->hw.idx))
		return upmc_riscv_read(event->hw.idx);
	return original.read(event);
}

static struct perf_event *open_spare_event(int cpu, struct task_struct *task)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_RAW,
					.config = SPARE_EVENT };

	return perf_event_create_kernel_counter(&attr, cpu, task, NULL, NULL);
}

/*
 * When a CPU gets a new flexible event, perf takes all flexible events there off their counters and
 * places them anew, those of the running thread too. Pinned events stay where they are.
 */
void upmc_riscv_perf_reschedule(unsigned int cpu)
{
	struct perf_event *event = open_spare_event(cpu, NULL);

	if (!IS_ERR(event))
		perf_event_release_kernel(event);
}

/*
 * Whether a pinned event has the counter on some CPU, and with @filtered one that needs a filter.
 * Such a counter must not be withheld even for a moment, or the event could fail at a switch.
 */
bool upmc_riscv_perf_has_pinned(unsigned int index, bool filtered)
{
	bool found = false;
	unsigned int cpu;

	/* Perf frees its events after a grace period. */
	rcu_read_lock();
	for_each_online_cpu(cpu) {
		const struct perf_event *event =
			READ_ONCE(per_cpu_ptr(pmu->hw_events, cpu)->events[index]);

		if (!event || !READ_ONCE(event->group_leader)->attr.pinned)
			continue;
		if (!filtered || filter_of(event) != BOTH_MODES)
			found = true;
	}
	rcu_read_unlock();
	return found;
}

static void offer(unsigned int index, bool offered)
{
	raw_spin_lock_irq(&mask_lock);
	assign_bit(index, upmc_riscv_pmu_mask(pmu), offered);
	raw_spin_unlock_irq(&mask_lock);
}

static bool is_used(unsigned int index, unsigned int cpu)
{
	return test_bit(index, per_cpu_ptr(pmu->hw_events, cpu)->used_hw_ctrs);
}

int upmc_riscv_perf_reserve(unsigned int index)
{
	unsigned int cpu;

	if (upmc_riscv_perf_has_pinned(index, false))
		return -EBUSY;
	offer(index, false);
	for_each_online_cpu(cpu) {
		if (is_used(index, cpu))
			upmc_riscv_perf_reschedule(cpu);
		if (is_used(index, cpu)) {
			offer(index, true);
			return -EBUSY;
		}
	}
	return 0;
}

void upmc_riscv_perf_unreserve(unsigned int index)
{
	offer(index, true);
}

/* The driver is not exported, but an event knows it. Only the SBI driver takes a raw event. */
int upmc_riscv_perf_init(void)
{
	struct perf_event *event = open_spare_event(-1, current);

	if (IS_ERR(event)) {
		pr_err("perf does not drive this PMU through the SBI: error %ld\n", PTR_ERR(event));
		return -ENODEV;
	}
	pmu = to_riscv_pmu(event->pmu);
	perf_event_release_kernel(event);

	original.get_idx = pmu->ctr_get_idx;
	original.start = pmu->ctr_start;
	original.stop = pmu->ctr_stop;
	original.read = pmu->ctr_read;
	/* Every CPU sees those before it can meet a wrapper. */
	kick_all_cpus_sync();
	WRITE_ONCE(pmu->ctr_get_idx, wrapped_get_idx);
	WRITE_ONCE(pmu->ctr_start, wrapped_start);
	WRITE_ONCE(pmu->ctr_stop, wrapped_stop);
	WRITE_ONCE(pmu->ctr_read, wrapped_read);
	/* And no CPU is still choosing a counter without the lock. */
	kick_all_cpus_sync();
	return 0;
}

void upmc_riscv_perf_exit(void)
{
	WRITE_ONCE(pmu->ctr_get_idx, original.get_idx);
	WRITE_ONCE(pmu->ctr_start, original.start);
	WRITE_ONCE(pmu->ctr_stop, original.stop);
	WRITE_ONCE(pmu->ctr_read, original.read);
	/* The wrappers run with interrupts off, so this waits for the last of them. */
	synchronize_rcu();
}
