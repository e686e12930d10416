/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What PAPI's regions and event sets share: events that are counted together, presets among them. */
#ifndef UPMC_COMPAT_PAPI_GROUP_H
#define UPMC_COMPAT_PAPI_GROUP_H

#include <papi.h>
#include <upmc.h>

#define PAPI_COMPONENT_NAME "perf_event"

/*
 * The members of a group are the events and presets that a program has asked for. Each is a sum of
 * whole multiples of upmc's events, and members share those. Start it zeroed but for its domain.
 */
struct papi_group {
	unsigned int nr; /* of members */
	unsigned int nr_events;
	bool derived; /* the members are not just the events, one for one */
	int domain; /* PAPI's modes for events that name none */
	bool inherits; /* new threads and children are counted too */
	char *list; /* for upmc_open() */
	char *events[UPMC_MAX_EVENTS];
	int16_t factors[UPMC_MAX_EVENTS][UPMC_MAX_EVENTS]; /* by member and event */
};

/*
 * Adds a preset or an event, without opening it. Returns 0, an error of upmc with its message, -ENODATA
 * for a preset that upmc defines nowhere, or -EDOM for one whose formula is no such sum.
 * After an error, and to undo an addition, truncate the group to its earlier size.
 */
int upmc_papi_group_add(struct papi_group *group, const char *name);
void upmc_papi_group_truncate(struct papi_group *group, unsigned int nr);

/* As upmc_open(), with the group's own options and these further @flags. */
int upmc_papi_group_open(const struct papi_group *group, struct upmc_set **set, uint32_t flags);

/* Whether the group can be opened now: 0 or the error of upmc_open(). */
int upmc_papi_group_try(const struct papi_group *group);

/* Gives @name without the name of the component, which PAPI lets stand before it. */
const char *upmc_papi_strip_component(const char *name);

/* Turns counts of the events into those of the members. The two arrays must not overlap. */
void upmc_papi_group_derive(const struct papi_group *group, const uint64_t *counts,
			    uint64_t *values);

/* Gives the totals of the events, or the error of upmc_read(). Small groups get an unrolled read. */
UPMC_ALWAYS_INLINE int papi_group_read(const struct papi_group *group, struct upmc_set *set,
				       uint64_t *totals)
{
	if (group->nr_events == 1)
		return upmc_read(set, totals, 1);
	if (group->nr_events == 2)
		return upmc_read(set, totals, 2);
	return upmc_read(set, totals, group->nr_events);
}

#endif /* UPMC_COMPAT_PAPI_GROUP_H */
