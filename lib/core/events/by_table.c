// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor names whose encoding does not come from libpfm4: perf's tables, and our corrections. */
#include <stdio.h>
#include <string.h>

#include "arch/arch.h"
#include "events/pmu.h"
#include "events/modifiers.h"
#include "events/resolve.h"
#include "events/table.h"

#define MAX_NAME 256
#define MAX_TERMS (2 * MAX_NAME)

/* Spells an event with its masks as perf does, with dots. */
static void join(char name[MAX_NAME], const char *base, char *const *masks, size_t nr_masks)
{
	size_t used = snprintf(name, MAX_NAME, "%s", base);

	for (size_t i = 0; i < nr_masks && used < MAX_NAME; i++)
		used += snprintf(name + used, MAX_NAME - used, ".%s", masks[i]);
}

/*
 * Gives the terms that stand for @name: itself if the table has it, else a correction, else NULL.
 */
static const char *terms_for(const struct upmc_event_table *table, const char *pfm_table,
			     const char *name)
{
	if (upmc_table_find(table, name))
		return name;
	return upmc_pfm_correction(pfm_table, name);
}

/* Appends a term for each of @parts. Returns false unless all are modifiers that perf has. */
static bool append_modifiers(char terms[MAX_TERMS], const struct upmc_event_table *table,
			     const char *base, char *const *parts)
{
	size_t used = strlen(terms);
	char as_mask[MAX_NAME];

	for (; *parts; parts++) {
		const struct upmc_modifier *modifier = upmc_find_modifier(*parts);

		/* Only libpfm4 knows where the threshold goes in the front end's register. */
		if (!modifier || !strcmp(modifier->perf_name, "fe_thres"))
			return false;
		join(as_mask, base, parts, 1);
		if (upmc_table_find(table, as_mask))
			return false;
		used += snprintf(terms + used, MAX_TERMS - used, ",%s%s", modifier->perf_name,
				 strchrnul(*parts, '='));
		if (used >= MAX_TERMS)
			return false;
	}
	return true;
}

static int own_table(const struct upmc_event_table **table)
{
	struct upmc_pmu_info pmu;

	if (!upmc_pmu_of_cpu(&pmu, -1))
		return upmc_table_of(table, NULL);
	return upmc_table_of(table, &pmu);
}

bool upmc_table_has(const char *base, char *const *masks, size_t nr_masks)
{
	const struct upmc_event_table *table;
	char name[MAX_NAME];

	if (own_table(&table))
		return false;
	join(name, base, masks, nr_masks);
	return upmc_table_find(table, name);
}

int upmc_resolve_by_table(struct upmc_event *event, const char *pfm_table, const char *base,
			  char *const *parts, bool *found)
{
	char name[MAX_NAME], terms[MAX_TERMS];
	const struct upmc_event_table *table;
	int err, nr_parts = 0;

	*found = false;
	err = own_table(&table);
	if (err)
		return err;

	while (parts[nr_parts])
		nr_parts++;
	/*
	 * Some masks are spelled as modifiers are, so this first takes as many for masks as it can.
	 */
	for (int nr_masks = nr_parts; nr_masks >= 0; nr_masks--) {
		const char *known;

		join(name, base, parts, nr_masks);
		known = terms_for(table, pfm_table, name);
		if (!known)
			continue;
		if (!*known)
			return upmc_fail(
				-EOPNOTSUPP,
				"libpfm4 may encode \"%s\" as another event; install perf's event tables",
				name);
		snprintf(terms, sizeof(terms), "%s", known);
		if (append_modifiers(terms, table, base, parts + nr_masks)) {
			*found = true;
			return upmc_resolve_terms(event, NULL, terms);
		}
	}
	return 0;
}
