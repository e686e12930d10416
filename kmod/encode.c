// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Has the driver turn a set's events into selectors, and finds the core types that they suit. */
#include <linux/log2.h>

#include "core_types.h"
#include "cpu.h"
#include "encode.h"

struct encoding {
	struct upmc_topology topology;
	struct upmc_set *set;
	u32 culprit;
};

static u32 core_types_in_reach(const struct encoding *encoding)
{
	u32 all = upmc_topology_all(&encoding->topology), reach = 0;
	unsigned int cpu;

	if (encoding->set->cpu >= 0)
		return per_cpu(upmc_cpus, encoding->set->cpu).core_type & all;
	if (encoding->topology.nr == 1)
		return all;
	for_each_cpu_and(cpu, &current->cpus_mask, cpu_online_mask)
		reach |= per_cpu(upmc_cpus, cpu).core_type;
	return reach & all;
}

/* Whether one of the events would be another event on another core type. */
static bool is_tied(const struct upmc_set *set)
{
	const struct upmc_pmc *pmc;

	for_each_pmc(pmc, &set->hw)
		if (pmc->event.flags & UPMC_EVENT_RAW &&
		    !(upmc_pmu.is_common && upmc_pmu.is_common(pmc->event.config)))
			return true;
	return false;
}

static int encode_for(struct encoding *encoding, u32 core_types)
{
	struct upmc_core_type type = upmc_topology_common(&encoding->topology, core_types);
	struct upmc_set *set = encoding->set;
	struct upmc_pmc *pmc;

	set->core_types = core_types;
	set->narrow = ~type.wide;
	for_each_pmc(pmc, &set->hw) {
		int ret = upmc_pmu.encode(pmc, &type);

		if (ret) {
			encoding->culprit = pmc - set->hw.pmcs;
			return ret;
		}
		if (pmc->event.counters)
			pmc->candidates &= pmc->event.counters;
	}
	return 0;
}

/* Adds to @core_types each of the @others that can count the set as well. */
static u32 widen(struct encoding *encoding, u32 core_types, unsigned long others)
{
	unsigned int i;

	for_each_set_bit(i, &others, UPMC_MAX_CORE_TYPES)
		if (!encode_for(encoding, core_types | BIT(i)))
			core_types |= BIT(i);
	return core_types;
}

/* A set must suit every type that its target can reach now, and then counts on all that it suits. */
static int encode(struct encoding *encoding)
{
	u32 reach = core_types_in_reach(encoding);
	u32 others = upmc_topology_all(&encoding->topology) & ~reach;
	bool tied = is_tied(encoding->set);
	int ret;

	if (!reach || (tied && !is_power_of_2(reach)))
		return UPMC_REFUSAL_CORE_TYPE;
	ret = encode_for(encoding, reach);
	if (ret == UPMC_REFUSAL_ABSENT && widen(encoding, 0, reach))
		return UPMC_REFUSAL_CORE_TYPE;
	if (ret || tied || !others)
		return ret;
	return encode_for(encoding, widen(encoding, reach, others));
}

/* Returns 0, a negative errno or an enum upmc_refusal. @culprit gets the event at fault. */
int upmc_encode_set(struct upmc_set *set, u32 *culprit)
{
	struct encoding encoding = { .set = set };
	int ret;

	upmc_core_types_get(&encoding.topology);
	ret = encode(&encoding);
	*culprit = encoding.culprit;
	return ret;
}

/* Fills in what all core types have. */
void upmc_encode_info(struct upmc_abi_info *info)
{
	struct upmc_topology topology;
	struct upmc_core_type type;
	unsigned int i;

	upmc_core_types_get(&topology);
	type = upmc_topology_common(&topology, upmc_topology_all(&topology));
	info->nr_core_types = topology.nr;
	info->counters = type.counters;
	for (i = 0; i < UPMC_NR_GENERIC; i++) {
		struct upmc_pmc pmc = { .event = { i, UPMC_EVENT_USER | UPMC_EVENT_KERNEL } };

		if (!upmc_pmu.encode(&pmc, &type))
			info->generic |= BIT(i);
	}
}
