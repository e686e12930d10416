// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Adds entries to a catalogue and looks them up, also while it is being built. */
#include <errno.h>
#include <stdlib.h>

#include "base/locale.h"
#include "events/catalog.h"

struct upmc_entry *upmc_catalog_add(struct upmc_catalog *catalog,
				    const struct upmc_event_info *info)
{
	struct upmc_entry *entries = catalog->entries;

	if (!(catalog->nr & (catalog->nr - 1)))
		entries = reallocarray(entries, 2 * (size_t)catalog->nr + 1, sizeof(*entries));
	if (!entries) {
		catalog->err = -ENOMEM;
		return NULL;
	}
	catalog->entries = entries;
	entries[catalog->nr] = (struct upmc_entry){ .info = *info };
	return &entries[catalog->nr++];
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
