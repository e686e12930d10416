// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "base/locale.h"
#include "metrics/index.h"

/* Neither the letter case nor what follows a dot has a say. */
static size_t hash(const char *name, size_t length)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < length && name[i] != '.'; i++)
		sum = 31 * sum + (name[i] | 0x20);
	return sum % UPMC_INDEX_CHAINS;
}

void upmc_index_prepend(struct upmc_index *index, struct upmc_definition *items, size_t nr)
{
	while (nr--) {
		struct upmc_definition *item = &items[nr];
		size_t chain = hash(item->name, strlen(item->name));

		item->next = index->first;
		index->first = item;
		item->next_in_chain = index->chains[chain];
		index->chains[chain] = item;
	}
}

struct upmc_definition *upmc_index_chain(const struct upmc_index *index, const char *name,
					 size_t length)
{
	return index->chains[hash(name, length)];
}

bool upmc_definition_is_named(const struct upmc_definition *item, const char *name, size_t length)
{
	return upmc_same_start(item->name, name, length) && !item->name[length];
}
