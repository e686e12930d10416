// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Shares the PMU with perf's Arm driver, if one is bound. All that the module knows of that
 * driver's insides is here.
 *
 * We take a counter by setting its bit in the driver's mask of used ones, on every CPU, so perf
 * schedules around it. And while the module is loaded we wrap the two operations in which the
 * driver overwrites PMUSERENR.
 */
#include <linux/cpu.h>
#include <linux/perf/arm_pmu.h>
#include <linux/smp.h>

#include "arm.h"

/*
 * big.LITTLE has a driver instance for each core type, which we meet when its first CPU is online.
 * The hotplug lock guards the table and @reserved, and the core serialises changes to that mask.
 */
static struct neighbour {
	struct arm_pmu *pmu;
	void (*start)(struct arm_pmu *pmu);
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
	int pmuver;
	u32 claimed; /* the counters that we have marked as used */
} neighbours[UPMC_MAX_CORE_TYPES];

static unsigned int nr_neighbours;
static u32 reserved;

#define for_each_neighbour(n) for ((n) = neighbours; (n) < neighbours + nr_neighbours; (n)++)

static struct neighbour *neighbour_of(const struct arm_pmu *pmu)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour)
		if (neighbour->pmu == pmu)
			return neighbour;
	return NULL;
}

static struct neighbour *neighbour_on(unsigned int cpu)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour)
		if (cpumask_test_cpu(cpu, &neighbour->pmu->supported_cpus))
			return neighbour;
	return NULL;
}

static void wrapped_start(struct arm_pmu *pmu)
{
	bool suspended = upmc_access_suspend();

	neighbour_of(pmu)->start(pmu);
	pmu_deselect_cycles();
	if (suspended)
		upmc_access_resume();
}

static irqreturn_t wrapped_handle_irq(struct arm_pmu *pmu)
{
	bool suspended = upmc_access_suspend();
	irqreturn_t result = neighbour_of(pmu)->handle_irq(pmu);

	pmu_deselect_cycles();
	if (suspended)
		upmc_access_resume();
	return result;
}

static struct perf_event *open_event(unsigned int cpu, bool cycles, bool enabled)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_RAW,
		.config = cycles ? PERF_COUNT_HW_CPU_CYCLES : EVENT_SW_INCR,
		.pinned = 1,
		.disabled = !enabled,
	};

	return perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
}

/* Perf may have had a reader running since before the wrappers. Nothing is ours there yet. */
static void read_perf_access(void *unused)
{
	upmc_access_resume();
}

static void wrap(struct arm_pmu *pmu)
{
	neighbours[nr_neighbours] =
		(struct neighbour){ pmu, pmu->start, pmu->handle_irq, pmu->pmuver };
	WRITE_ONCE(nr_neighbours, nr_neighbours + 1);
	/* Every CPU sees the table before it can meet a wrapper. */
	kick_all_cpus_sync();

	WRITE_ONCE(pmu->start, wrapped_start);
	WRITE_ONCE(pmu->handle_irq, wrapped_handle_irq);
	/* For PMUv3p9 the driver looks at the event behind each used counter, and ours have none. */
	WRITE_ONCE(pmu->pmuver, min_t(int, pmu->pmuver, UPMC_PMU_V3P8));
	on_each_cpu_mask(&pmu->supported_cpus, read_perf_access, NULL, true);
}

static unsigned long *used_mask(const struct arm_pmu *pmu, unsigned int cpu)
{
	return per_cpu_ptr(pmu->hw_events, cpu)->used_mask;
}

/*
 * No header says how the driver numbers its counters. So this runs an event, and checks that it is
 * in the mask of used counters, and on the counter that we take its bit there to mean.
 */
static int check_numbering(const struct arm_pmu *pmu, unsigned int cpu)
{
	struct perf_event *event = open_event(cpu, false, true);
	unsigned int index;
	bool agree = true;

	if (IS_ERR(event))
		return PTR_ERR(event);
	local_irq_disable();
	for (index = 0; index <= CYCLE_COUNTER; index++)
		if (event->state == PERF_EVENT_STATE_ACTIVE &&
		    event->hw.idx == upmc_arm_pmu_bit(index))
			agree = test_bit(event->hw.idx, used_mask(pmu, cpu)) &&
				pmu_read(pmcntenset) & BIT(index);
	local_irq_enable();
	perf_event_release_kernel(event);
	if (agree)
		return 0;
	pr_err("this kernel's perf driver does not number the counters as upmc expects\n");
	return -ENODEV;
}

/* The driver exports no list of its instances, but an event knows which one took it. */
static int find_neighbour(unsigned int cpu)
{
	struct perf_event *event = open_event(cpu, false, false);
	struct arm_pmu *pmu;
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event) == -ENOENT ? 0 : PTR_ERR(event);
	pmu = to_arm_pmu(event->pmu);
	perf_event_release_kernel(event);

	if (nr_neighbours == ARRAY_SIZE(neighbours))
		return -E2BIG;
	err = check_numbering(pmu, cpu);
	if (!err)
		wrap(pmu);
	return err;
}

bool upmc_arm_perf_avoids_pmccntr(void)
{
	const struct neighbour *neighbour = neighbour_on(smp_processor_id());

	return neighbour && upmc_arm_pmu_avoids_pmccntr(neighbour->pmu);
}

void upmc_arm_perf_exit(void)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour) {
		WRITE_ONCE(neighbour->pmu->pmuver, neighbour->pmuver);
		WRITE_ONCE(neighbour->pmu->start, neighbour->start);
		WRITE_ONCE(neighbour->pmu->handle_irq, neighbour->handle_irq);
	}
	/* The wrappers run with interrupts off, so this waits for the last of them. */
	synchronize_rcu();
}

struct claim {
	unsigned long *used;
	unsigned int cpu, index;
};

static bool try_claim(const struct claim *claim)
{
	return !test_and_set_bit(upmc_arm_pmu_bit(claim->index), claim->used);
}

/*
 * A CPU's flexible events yield to pinned ones, so we pile those up until one lands on the counter,
 * and take its place. Perf brings the evicted events back at its next rotation.
 */
static bool evict_and_claim(const struct claim *claim)
{
	bool cycles = claim->index == CYCLE_COUNTER, claimed = false;
	struct perf_event *pile[CYCLE_COUNTER];
	unsigned int nr = 0;

	while (nr < (cycles ? 1 : ARRAY_SIZE(pile))) {
		struct perf_event *event = open_event(claim->cpu, cycles, true);

		if (IS_ERR(event))
			break;
		pile[nr++] = event;
		if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE ||
		    READ_ONCE(event->hw.idx) == upmc_arm_pmu_bit(claim->index))
			break;
	}
	while (nr) {
		perf_event_release_kernel(pile[--nr]);
		claimed = claimed || try_claim(claim);
	}
	return claimed;
}

/* Runs as a worker on the CPU concerned, which has thereby switched out any thread's events. */
static int claim_there(void *arg)
{
	unsigned int attempt;

	/* A rotation can slip in between an eviction and the claim, but hardly three times. */
	for (attempt = 0; attempt < 3; attempt++)
		if (try_claim(arg) || evict_and_claim(arg))
			return 0;
	return -EBUSY;
}

/* Gives the counter back to one instance, on the CPUs below @end. */
static void unclaim(const struct neighbour *neighbour, unsigned int index, unsigned int end)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		if (cpu < end)
			clear_bit(upmc_arm_pmu_bit(index), used_mask(neighbour->pmu, cpu));
}

/* Offline CPUs are included, so the claim is in place when they come. */
static int claim_everywhere(struct neighbour *neighbour, unsigned int index)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct claim claim = { used_mask(neighbour->pmu, cpu), cpu, index };

		if (!try_claim(&claim) && smp_call_on_cpu(cpu, claim_there, &claim, false)) {
			unclaim(neighbour, index, cpu);
			return -EBUSY;
		}
	}
	neighbour->claimed |= BIT(index);
	return 0;
}

static void unreserve(unsigned int index)
{
	struct neighbour *neighbour;

	reserved &= ~BIT(index);
	for_each_neighbour(neighbour) {
		if (neighbour->claimed & BIT(index))
			unclaim(neighbour, index, nr_cpu_ids);
		neighbour->claimed &= ~BIT(index);
	}
}

int upmc_arm_reserve(unsigned int index)
{
	struct neighbour *neighbour;
	int err = 0;

	cpus_read_lock();
	reserved |= BIT(index);
	for_each_neighbour(neighbour)
		err = err ?: claim_everywhere(neighbour, index);
	if (err)
		unreserve(index);
	cpus_read_unlock();
	return err;
}

void upmc_arm_unreserve(unsigned int index)
{
	cpus_read_lock();
	unreserve(index);
	cpus_read_unlock();
}

/* An instance that comes late has yet to learn what sets have reserved. */
int upmc_arm_perf_online(unsigned int cpu)
{
	int err = neighbour_on(cpu) ? 0 : find_neighbour(cpu);
	struct neighbour *neighbour = neighbour_on(cpu);

	while (!err && neighbour && reserved & ~neighbour->claimed)
		err = claim_everywhere(neighbour, __ffs(reserved & ~neighbour->claimed));
	return err;
}
