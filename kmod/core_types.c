// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Finds the type of each CPU that comes online. */
#include "core_types.h"
#include "cpu.h"

/* Guards @topology, which grows when a CPU of a new type comes online. */
static DEFINE_SPINLOCK(topology_lock);
static struct upmc_topology topology;

void upmc_core_types_get(struct upmc_topology *copy)
{
	spin_lock(&topology_lock);
	*copy = topology;
	spin_unlock(&topology_lock);
}

/*
 * The counters that a CPU which has not been online yet may lack. Sets stay off them, because a
 * thread that reads a missing counter gets a signal.
 */
static u32 maybe_absent_counters(void)
{
	u32 counters = 0;
	unsigned int nr;

	if (!upmc_pmu.maybe_absent)
		return 0;
	for_each_present_cpu(nr)
		if (!cpu_online(nr) && !per_cpu(upmc_cpus, nr).seen)
			counters |= upmc_pmu.maybe_absent(nr);
	return counters;
}

/* Runs on CPU @nr, under the hotplug lock. */
int upmc_core_types_detect(unsigned int nr)
{
	struct upmc_core_type type = {};
	u32 maybe_absent;
	int err;

	if (upmc_pmu.online) {
		err = upmc_pmu.online(nr);
		if (err)
			return err;
	}
	local_irq_disable();
	err = upmc_pmu.describe(&type);
	local_irq_enable();
	if (err)
		return err;
	if (!type.counters) {
		pr_err("no counter of CPU %u counts\n", nr);
		return -ENODEV;
	}

	maybe_absent = maybe_absent_counters();
	spin_lock(&topology_lock);
	err = upmc_topology_add(&topology, &type);
	topology.maybe_absent = maybe_absent;
	this_cpu_write(upmc_cpus.core_type, upmc_topology_find(&topology, type.id));
	spin_unlock(&topology_lock);
	this_cpu_write(upmc_cpus.seen, true);
	if (err)
		pr_err("this machine has more than %u core types\n", UPMC_MAX_CORE_TYPES);
	return err;
}
