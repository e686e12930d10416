// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Adds entries to a catalogue and looks them up, also while it is being built. */
#include <stdlib.h>

#include "base/locale.h"
#include "events/catalog.h"

struct upmc_entry *upmc_catalog_add(struct upmc_catalog *catalog,
				    const struct upmc_event_info *info)
{
	if (catalog->nr == catalog->capacity) {
		unsigned int capacity = 2 * catalog->capacity + 64;
		struct upmc_entry *entries;

		entries = reallocarray(catalog->entries, capacity, sizeof(*entries));
		if (!entries) {
			catalog->out_of_memory = true;
			return NULL;
		}
		catalog->entries = entries;
		catalog->capacity = capacity;
	}
	catalog->entries[catalog->nr] = (struct upmc_entry){ .info = *info };
	return &catalog->entries[catalog->nr++];
}

int upmc_catalog_lookup(const struct upmc_catalog *catalog, const char *name)
{
	for (unsigned int i = 0; i < catalog->nr; i++) {
		const struct upmc_event_info *info = &catalog->entries[i].info;

		if (upmc_same_name(info->name, name) ||
		    (info->alias && upmc_same_name(info->alias, name)))
			return (int)i;
	}
	return -1;
}

int upmc_catalog_lookup_mask(const struct upmc_entry *entry, const char *name)
{
	for (unsigned int i = 0; i < entry->info.nr_masks; i++)
		if (upmc_same_name(entry->masks[i].name, name))
			return (int)i;
	return -1;
}
