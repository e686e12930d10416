/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What a machine's core types have in common. This is arithmetic alone, so that the tests can
 * run it in user space on machines that no emulator offers.
 */
#ifndef UPMC_TOPOLOGY_H
#define UPMC_TOPOLOGY_H

#include <linux/errno.h>
#include <linux/types.h>

#define UPMC_MAX_CORE_TYPES 8

struct upmc_core_type {
	__u32 id; /* equal for cores that give raw events the same meaning */
	__u32 counters; /* those that sets can use */
	__u32 wide; /* those of them that hold 64 bits */
	__u64 config; /* the bits that a raw event may have */
	__u64 events[3]; /* those that exist, in the driver's own numbering */
};

/* Masks of core types have bit N for types[N]. */
struct upmc_topology {
	unsigned int nr;
	__u32 maybe_absent; /* the counters that a type which has not been online yet may lack */
	struct upmc_core_type types[UPMC_MAX_CORE_TYPES];
};

static inline void upmc_core_type_intersect(struct upmc_core_type *type,
					    const struct upmc_core_type *other)
{
	unsigned int i;

	type->counters &= other->counters;
	type->wide &= other->wide;
	type->config &= other->config;
	for (i = 0; i < sizeof(type->events) / sizeof(*type->events); i++)
		type->events[i] &= other->events[i];
}

static inline __u32 upmc_topology_all(const struct upmc_topology *topology)
{
	return (1U << topology->nr) - 1;
}

/* Returns the mask of the type with this id, or 0. */
static inline __u32 upmc_topology_find(const struct upmc_topology *topology, __u32 id)
{
	unsigned int i;

	for (i = 0; i < topology->nr; i++)
		if (topology->types[i].id == id)
			return 1U << i;
	return 0;
}

/* Takes one more core into account. */
static inline int upmc_topology_add(struct upmc_topology *topology,
				    const struct upmc_core_type *core)
{
	__u32 known = upmc_topology_find(topology, core->id);

	if (known) {
		upmc_core_type_intersect(&topology->types[__builtin_ctz(known)], core);
		return 0;
	}
	if (topology->nr == UPMC_MAX_CORE_TYPES)
		return -E2BIG;
	topology->types[topology->nr++] = *core;
	return 0;
}

/*
 * Describes what a set may use if it is to count on each of the core types in @scope. Its
 * counters must exist on all other types too. A thread that is moved to one of those reads the
 * counters before it sees that the set is lost, and would get a signal for a missing one.
 */
static inline struct upmc_core_type upmc_topology_common(const struct upmc_topology *topology,
							 __u32 scope)
{
	struct upmc_core_type common = topology->types[__builtin_ctz(scope)];
	unsigned int i;

	common.counters &= ~topology->maybe_absent;
	for (i = 0; i < topology->nr; i++) {
		if (scope & (1U << i))
			upmc_core_type_intersect(&common, &topology->types[i]);
		common.counters &= topology->types[i].counters;
	}
	return common;
}

#endif /* UPMC_TOPOLOGY_H */
