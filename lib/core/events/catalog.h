/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The catalogue of named events: built on first use, and constant from then on. */
#ifndef UPMC_EVENTS_CATALOG_H
#define UPMC_EVENTS_CATALOG_H

#include <upmc/events.h>

struct upmc_entry {
	struct upmc_event_info info;
	struct upmc_mask_info *masks;
};

struct upmc_catalog {
	struct upmc_entry *entries;
	unsigned int nr;
	const char *table; /* libpfm4's, or NULL */
	char pfm_problem[160]; /* why libpfm4 could not be loaded, or empty */
	unsigned int capacity; /* of @entries */
	bool out_of_memory; /* it is then empty */
};

/* catalog.c */
const struct upmc_catalog *upmc_catalog(void);

/* entry.c: appends an entry without masks. Returns NULL, and sets @out_of_memory, on failure. */
struct upmc_entry *upmc_catalog_add(struct upmc_catalog *catalog,
				    const struct upmc_event_info *info);

/* These return an index or -1, and set no message. */
int upmc_catalog_lookup(const struct upmc_catalog *catalog, const char *name);
int upmc_catalog_lookup_mask(const struct upmc_entry *entry, const char *name);

/* vendor.c */
void upmc_catalog_add_vendor_events(struct upmc_catalog *catalog);

/* nearest.c: these fail with -ENOENT, and offer the nearest valid name. */
int upmc_unknown_event(const struct upmc_catalog *catalog, const char *name);
int upmc_unknown_mask(const struct upmc_entry *entry, const char *name);
int upmc_unknown_term(const struct upmc_pmu_info *pmu, const char *name); /* @pmu may be NULL */

#endif /* UPMC_EVENTS_CATALOG_H */
