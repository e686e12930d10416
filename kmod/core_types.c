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

/* Reading a counter that the CPU lacks is a signal, so sets keep to those that every CPU must have. */
static u32 doubtful_counters(void)
{
	unsigned int nr;
	u32 doubtful = 0;

	for_each_present_cpu(nr)
		if (upmc_pmu.doubtful && !cpu_online(nr) && !per_cpu(upmc_cpus, nr).seen)
			doubtful |= upmc_pmu.doubtful(nr);
	return doubtful;
}

int upmc_core_types_detect(unsigned int nr)
{
	struct upmc_core_type type = {};
	u32 doubtful;
	int err;

	err = upmc_pmu.online ? upmc_pmu.online(nr) : 0;
	if (err)
		return err;
	local_irq_disable();
	err = upmc_pmu.describe(&type);
	local_irq_enable();
	if (err)
		return err;
	if (!type.counters) {
		pr_err("no counter of CPU %u counts\n", nr);
		return -ENODEV;
	}

	doubtful = doubtful_counters();
	spin_lock(&topology_lock);
	err = upmc_topology_add(&topology, &type);
	topology.doubtful = doubtful;
	this_cpu_write(upmc_cpus.core_type, upmc_topology_find(&topology, type.id));
	spin_unlock(&topology_lock);
	this_cpu_write(upmc_cpus.seen, true);
	return err;
}
