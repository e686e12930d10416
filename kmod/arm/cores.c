// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What an Arm core has: its PMU's version, its counters and its events. */
#include <linux/bitfield.h>
#include <linux/of.h>
#include <linux/topology.h>

#include <asm/cputype.h>

#include "control.h"

/* In MIDR: the implementer and the part, without the revision. */
#define MIDR_CORE_TYPE (GENMASK(31, 24) | GENMASK(15, 4))

/* Without a PMU its registers trap, so this comes before any of them is touched. */
int upmc_arm_check_version(void)
{
	const char *reason = upmc_arm_why_unsupported(pmu_version());

	if (!reason)
		return 0;
	pr_err("%s\n", reason);
	return -ENODEV;
}

static bool sets_may_use_pmccntr(void)
{
	/* ARMv7's perf driver has no other counter for cycles. */
	if (!IS_ENABLED(CONFIG_ARM64))
		return false;
	/* On a core with several threads, PMCCNTR also counts while this one waits. */
	if (cpumask_weight(topology_sibling_cpumask(smp_processor_id())) > 1)
		return false;
	return !upmc_arm_perf_avoids_pmccntr();
}

/*
 * KVM backs each counter of a guest with one of the host's, and if the host has none left, the
 * guest's keeps its value. That shows only when all run at once, and on an event other than cycles,
 * for which the host has one counter more.
 */
static void leave_out_frozen(struct upmc_core_type *type)
{
	u32 event = EVENT_CPU_CYCLES;
	u32 frozen;

	if (type->events[EVENTS_COMMON] & BIT(EVENT_INST_RETIRED))
		event = EVENT_INST_RETIRED;
	frozen = type->counters & ~upmc_arm_try_counters(type->counters, event);
	__this_cpu_write(upmc_controls.frozen, frozen);
	if (frozen)
		pr_warn("CPU %d: leaving out the counters %#x, which do not count\n",
			smp_processor_id(), frozen);
	type->counters &= ~frozen;
}

int upmc_arm_describe(struct upmc_core_type *type)
{
	enum upmc_arm_version version = pmu_version();
	int err;

	err = upmc_arm_check_version();
	if (err)
		return err;

	type->id = read_cpuid_id() & MIDR_CORE_TYPE;
	type->counters = BIT(FIELD_GET(PMCR_N, pmu_read(pmcr))) - 1;
	type->config = upmc_arm_event_bits(version);
	if (version >= UPMC_PMU_V3)
		pmu_read_events(type->events);
	else if (IS_ENABLED(CONFIG_ARM))
		upmc_armv7_find_events(type);
	if (!type->events[EVENTS_COMMON]) {
		pr_err("the counters do not count; firmware must allow non-invasive debug\n");
		return -ENODEV;
	}

	type->wide = pmu_wide_counters() & (type->counters | BIT(CYCLE_COUNTER));
	if (sets_may_use_pmccntr())
		type->counters |= BIT(CYCLE_COUNTER);
	leave_out_frozen(type);
	return 0;
}

/* The device tree's name for the core, or NULL. */
static const char *model_of(unsigned int cpu)
{
	struct device_node *node = of_get_cpu_node(cpu, NULL);
	const char *model = of_get_property(node, "compatible", NULL);

	of_node_put(node);
	return model;
}

/*
 * A CPU of the same model as an online one has the same counters. Of any other, we know only that
 * each core which is ever paired with another type has at least four event counters.
 */
u32 upmc_arm_maybe_absent(unsigned int cpu)
{
	const char *model = model_of(cpu);
	unsigned int other;

	for_each_online_cpu(other)
		if (model && !strcmp(model, model_of(other) ?: ""))
			return 0;
	return GENMASK(CYCLE_COUNTER - 1, 4);
}
