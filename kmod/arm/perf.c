// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Keeps the peace with perf's Arm driver, if one is bound. All that the module knows of that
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

/* big.LITTLE has a driver instance for each core type. Constant while the module is loaded. */
static struct neighbour {
	struct arm_pmu *pmu;
	void (*start)(struct arm_pmu *pmu);
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
} neighbours[UPMC_MAX_CORE_TYPES];

static unsigned int nr_neighbours;

#define for_each_neighbour(n) for ((n) = neighbours; (n) < neighbours + nr_neighbours; (n)++)

static struct neighbour *neighbour_of(const struct arm_pmu *pmu)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour)
		if (neighbour->pmu == pmu)
			return neighbour;
	return NULL;
}

static void wrapped_start(struct arm_pmu *pmu)
{
	bool lent = upmc_access_lend();

	neighbour_of(pmu)->start(pmu);
	if (lent)
		upmc_access_repair();
}

static irqreturn_t wrapped_handle_irq(struct arm_pmu *pmu)
{
	bool lent = upmc_access_lend();
	irqreturn_t result = neighbour_of(pmu)->handle_irq(pmu);

	if (lent)
		upmc_access_repair();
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

/* The driver exports no list of its instances, but an event knows which one took it. */
static int find_neighbour(unsigned int cpu)
{
	struct perf_event *event = open_event(cpu, false, false);
	struct arm_pmu *pmu;

	if (IS_ERR(event))
		return PTR_ERR(event) == -ENOENT ? 0 : PTR_ERR(event);
	pmu = to_arm_pmu(event->pmu);
	perf_event_release_kernel(event);

	if (neighbour_of(pmu))
		return 0;
	if (nr_neighbours == ARRAY_SIZE(neighbours))
		return -E2BIG;
	neighbours[nr_neighbours++] = (struct neighbour){ pmu, pmu->start, pmu->handle_irq };
	return 0;
}

/* Perf may have had a reader running since before the wrappers. Nothing is ours yet. */
static void adopt_access(void *unused)
{
	upmc_access_repair();
}

int upmc_arm_perf_init(void)
{
	struct neighbour *neighbour;
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		err = err ?: find_neighbour(cpu);
	cpus_read_unlock();
	if (err)
		return err;

	/* Every CPU sees the table before it can meet a wrapper. */
	kick_all_cpus_sync();
	for_each_neighbour(neighbour) {
		WRITE_ONCE(neighbour->pmu->start, wrapped_start);
		WRITE_ONCE(neighbour->pmu->handle_irq, wrapped_handle_irq);
		on_each_cpu_mask(&neighbour->pmu->supported_cpus, adopt_access, NULL, true);
	}
	return 0;
}

void upmc_arm_perf_exit(void)
{
	struct neighbour *neighbour;

	for_each_neighbour(neighbour) {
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

static unsigned long *used_mask(const struct neighbour *neighbour, unsigned int cpu)
{
	return per_cpu_ptr(neighbour->pmu->hw_events, cpu)->used_mask;
}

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

	/* A rotation can slip in between an eviction and the claim, but hardly thrice. */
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
			clear_bit(upmc_arm_pmu_bit(index), used_mask(neighbour, cpu));
}

/* Offline CPUs are included, so the claim is in place when they come. */
static int claim_everywhere(const struct neighbour *neighbour, unsigned int index)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct claim claim = { used_mask(neighbour, cpu), cpu, index };

		if (!try_claim(&claim) && smp_call_on_cpu(cpu, claim_there, &claim, false)) {
			unclaim(neighbour, index, cpu);
			return -EBUSY;
		}
	}
	return 0;
}

int upmc_arm_reserve(unsigned int index)
{
	const struct neighbour *neighbour;

	for_each_neighbour(neighbour) {
		if (!claim_everywhere(neighbour, index))
			continue;
		while (neighbour > neighbours)
			unclaim(--neighbour, index, nr_cpu_ids);
		return -EBUSY;
	}
	return 0;
}

void upmc_arm_unreserve(unsigned int index)
{
	const struct neighbour *neighbour;

	for_each_neighbour(neighbour)
		unclaim(neighbour, index, nr_cpu_ids);
}
