// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor names whose encoding does not come from libpfm4: perf's tables, and our corrections. */
#include <stdio.h>
#include <string.h>

#include "arch/arch.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "events/table.h"

#define MAX_NAME 256

/* Gives the terms that stand for @name: itself if the table has it, else a correction, else NULL. */
static const char *terms_for(const struct upmc_event_table *table, const char *pfm_table,
			     const char *name)
{
	return upmc_table_find(table, name) ? name : upmc_pfm_correction(pfm_table, name);
}

/* Some masks are spelled as modifiers are, so the longest name goes first. */
static int resolve(struct upmc_event *event, const struct upmc_event_table *table,
		   const char *pfm_table, const char *base, char *const *parts, size_t nr_masks)
{
	char name[MAX_NAME], mask[MAX_NAME], terms[2 * MAX_NAME];
	size_t used = snprintf(name, sizeof(name), "%s", base);
	const char *found;

	for (size_t i = 0; i < nr_masks && used < sizeof(name); i++)
		used += snprintf(name + used, sizeof(name) - used, ".%s", parts[i]);
	found = terms_for(table, pfm_table, name);
	if (!found)
		return UPMC_NO_MATCH;
	if (!*found)
		return upmc_fail(
			-EOPNOTSUPP,
			"libpfm4 may encode \"%s\" as another event; install perf's event tables",
			name);
	used = snprintf(terms, sizeof(terms), "%s", found);
	for (parts += nr_masks; *parts && used < sizeof(terms); parts++) {
		const char *const *modifier = upmc_find_modifier(*parts);

		snprintf(mask, sizeof(mask), "%s.%s", base, *parts);
		if (!modifier || !strcmp(modifier[1], "fe_thres") || upmc_table_find(table, mask))
			return UPMC_NO_MATCH;
		used += snprintf(terms + used, sizeof(terms) - used, ",%s%s", modifier[1],
				 strchrnul(*parts, '='));
	}
	return used < sizeof(terms) ? upmc_resolve_sysfs(event, terms) : UPMC_NO_MATCH;
}

int upmc_resolve_tabled(struct upmc_event *event, const char *pfm_table, const char *base,
			char *const *parts)
{
	const struct upmc_event_table *table;
	struct upmc_pmu_info pmu;
	size_t nr = 0;
	int err = upmc_table_of(&table, upmc_pmu_of_cpu(&pmu, -1) ? &pmu : NULL);

	if (err)
		return err;
	while (parts[nr])
		nr++;
	do
		err = resolve(event, table, pfm_table, base, parts, nr);
	while (err == UPMC_NO_MATCH && nr--);
	return err;
}
