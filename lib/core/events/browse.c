// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The public calls that list and search the catalogue. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "events/catalog.h"

static const struct upmc_entry *get_entry(unsigned int event)
{
	const struct upmc_catalog *catalog = upmc_catalog();

	if (event < catalog->nr)
		return &catalog->entries[event];
	upmc_set_errmsg("there is no event %u; the catalogue has %u", event, catalog->nr);
	return NULL;
}

int upmc_catalog_size(void)
{
	const struct upmc_catalog *catalog = upmc_catalog();

	if (catalog->out_of_memory)
		return upmc_no_memory();
	return (int)catalog->nr;
}

const char *upmc_catalog_table(void)
{
	return upmc_catalog()->table;
}

const struct upmc_event_info *upmc_catalog_event(unsigned int event)
{
	const struct upmc_entry *entry = get_entry(event);

	return entry ? &entry->info : NULL;
}

int upmc_catalog_find(const char *name)
{
	const struct upmc_catalog *catalog = upmc_catalog();
	int event;

	name = name ?: "";
	event = upmc_catalog_lookup(catalog, name);
	if (event < 0)
		return upmc_unknown_event(catalog, name);
	return event;
}

int upmc_catalog_find_code(uint64_t code)
{
	const struct upmc_catalog *catalog = upmc_catalog();

	for (unsigned int i = 0; i < catalog->nr; i++) {
		const struct upmc_event_info *info = &catalog->entries[i].info;

		if (info->code == code &&
		    (info->kind == UPMC_KIND_VENDOR || info->kind == UPMC_KIND_SYSFS))
			return (int)i;
	}
	return upmc_fail(-ENOENT, "no named event of this CPU has the number 0x%" PRIx64, code);
}

const struct upmc_mask_info *upmc_catalog_mask(unsigned int event, unsigned int mask)
{
	const struct upmc_entry *entry = get_entry(event);

	if (!entry)
		return NULL;
	if (mask < entry->info.nr_masks)
		return &entry->masks[mask];
	upmc_set_errmsg("there is no mask %u; \"%s\" has %u", mask, entry->info.name,
			entry->info.nr_masks);
	return NULL;
}

int upmc_catalog_find_mask(unsigned int event, const char *name)
{
	const struct upmc_entry *entry = get_entry(event);
	int mask;

	if (!entry)
		return -EINVAL;
	name = name ?: "";
	mask = upmc_catalog_lookup_mask(entry, name);
	if (mask < 0)
		return upmc_unknown_mask(entry, name);
	return mask;
}

int upmc_catalog_find_mask_code(unsigned int event, uint64_t code)
{
	const struct upmc_entry *entry = get_entry(event);

	if (!entry)
		return -EINVAL;
	for (unsigned int i = 0; i < entry->info.nr_masks; i++)
		if (entry->masks[i].code == code)
			return (int)i;
	return upmc_fail(-ENOENT, "no mask of \"%s\" has the value 0x%" PRIx64, entry->info.name,
			 code);
}

int upmc_catalog_spell(char **text, unsigned int event, const unsigned int *masks,
		       unsigned int nr_masks)
{
	const struct upmc_entry *entry;
	size_t size;
	char *end;

	*text = NULL;
	if (nr_masks > UPMC_MAX_MASKS)
		return upmc_fail(-E2BIG, "%u unit masks are more than the limit of %d", nr_masks,
				 UPMC_MAX_MASKS);
	entry = get_entry(event);
	if (!entry)
		return -EINVAL;

	size = strlen(entry->info.name) + 1;
	for (unsigned int i = 0; i < nr_masks; i++) {
		if (!upmc_catalog_mask(event, masks[i]))
			return -EINVAL;
		size += 1 + strlen(entry->masks[masks[i]].name);
	}
	*text = malloc(size);
	if (!*text)
		return upmc_no_memory();
	end = stpcpy(*text, entry->info.name);
	for (unsigned int i = 0; i < nr_masks; i++) {
		*end++ = ':';
		end = stpcpy(end, entry->masks[masks[i]].name);
	}
	return 0;
}
