// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "result/place.h"

void upmc_place_add_all(struct upmc_place *place)
{
	memset(&place->possible, 0xff, sizeof(place->possible));
}

void upmc_place_add_cpu(struct upmc_place *place, int cpu)
{
	if (cpu < 0 || cpu >= CPU_SETSIZE) {
		upmc_place_add_all(place);
		return;
	}
	CPU_SET(cpu, &place->seen);
	CPU_SET(cpu, &place->possible);
}

void upmc_place_add_affinity(struct upmc_place *place, pid_t tid)
{
	cpu_set_t allowed;

	if (sched_getaffinity(tid, sizeof(allowed), &allowed))
		upmc_place_add_all(place);
	else
		CPU_OR(&place->possible, &place->possible, &allowed);
}

void upmc_place_merge(struct upmc_place *place, const struct upmc_place *other)
{
	CPU_OR(&place->seen, &place->seen, &other->seen);
	CPU_OR(&place->possible, &place->possible, &other->possible);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Fills @found with the different names of @cpus, in alphabetical order. Returns their number. */
static size_t names_of(const char **found, const cpu_set_t *cpus,
		       const struct upmc_cpu_names *names)
{
	bool taken[1 + UPMC_MAX_CPU_NAMES] = { false };
	size_t nr = 0;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, cpus) || taken[names->index[cpu]])
			continue;
		taken[names->index[cpu]] = true;
		found[nr++] = upmc_cpu_name(names, cpu);
	}
	qsort(found, nr, sizeof(*found), compare_names);
	return nr;
}

void upmc_place_name(char *text, size_t size, const struct upmc_place *place,
		     const struct upmc_cpu_names *names)
{
	const char *found[1 + UPMC_MAX_CPU_NAMES];
	size_t nr = names_of(found, &place->possible, names);

	if (nr != 1) {
		nr = names_of(found, &place->seen, names);
		if (nr < 2) {
			snprintf(text, size, UPMC_UNKNOWN);
			return;
		}
	}
	snprintf(text, size, "%s", found[0]);
	for (size_t i = 1; i < nr; i++)
		snprintf(strchr(text, '\0'), size - strlen(text), " + %s", found[i]);
}
