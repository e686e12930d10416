// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Has the driver turn a set's events into selectors, and finds the core types that they suit. */
#include <linux/log2.h>

#include "core_types.h"
#include "cpu.h"
#include "encode.h"

struct encoding {
	struct upmc_topology topology;
	struct upmc_set *set;
	u32 *culprit; /* receives the position of an event that fails */
};

/* The core types that the set's CPU has, or that the calling thread may run on. */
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
static bool has_core_specific_event(const struct upmc_set *set)
{
	const struct upmc_pmc *pmc;

	for_each_pmc(pmc, &set->hw) {
		if (!(pmc->event.flags & UPMC_EVENT_RAW))
			continue;
		if (!upmc_pmu.is_common || !upmc_pmu.is_common(pmc->event.config))
			return true;
	}
	return false;
}

/* Encodes every event so that it counts on all of @core_types. */
static int encode_for(struct encoding *encoding, u32 core_types, u32 *refusal)
{
	struct upmc_core_type type = upmc_topology_common(&encoding->topology, core_types);
	struct upmc_set *set = encoding->set;
	struct upmc_pmc *pmc;
	int err;

	set->core_types = core_types;
	set->may_wrap = ~type.wide;
	for_each_pmc(pmc, &set->hw) {
		err = upmc_pmu.encode(pmc, &type, refusal);
		if (err) {
			*encoding->culprit = pmc - set->hw.pmcs;
			return err;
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
	u32 unused;

	for_each_set_bit(i, &others, UPMC_MAX_CORE_TYPES)
		if (!encode_for(encoding, core_types | BIT(i), &unused))
			core_types |= BIT(i);
	return core_types;
}

/*
 * A set must suit every core type that its thread or CPU can reach now. It then also counts on each
 * other type that it suits. On failure, this fills in the @request's refusal and culprit.
 */
int upmc_encode_set(struct upmc_set *set, struct upmc_abi_create *request)
{
	struct encoding encoding = { .set = set, .culprit = &request->culprit };
	bool core_specific = has_core_specific_event(set);
	u32 *refusal = &request->refusal;
	u32 reach, others;
	int err;

	request->culprit = 0;
	upmc_core_types_get(&encoding.topology);
	reach = core_types_in_reach(&encoding);
	if (!reach || (core_specific && !is_power_of_2(reach)))
		return upmc_refuse(refusal, UPMC_REFUSAL_CORE_TYPE);

	err = encode_for(&encoding, reach, refusal);
	if (err) {
		/* If one of the types has all the events, confining the thread to it would help. */
		if (*refusal == UPMC_REFUSAL_ABSENT && widen(&encoding, 0, reach))
			return upmc_refuse(refusal, UPMC_REFUSAL_CORE_TYPE);
		return err;
	}

	others = upmc_topology_all(&encoding.topology) & ~reach;
	if (core_specific || !others)
		return 0;
	return encode_for(&encoding, widen(&encoding, reach, others), refusal);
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
		u32 unused;

		if (!upmc_pmu.encode(&pmc, &type, &unused))
			info->generic |= BIT(i);
	}
}
