// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "region/named.h"
#include "region/output.h"
#include "result/result.h"

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct upmc_named *)a)->name, ((const struct upmc_named *)b)->name);
}

static struct upmc_named *create(const struct upmc_registry *registry, const char *name)
{
	size_t length = name ? strlen(name) + 1 : 0;
	struct upmc_named *named = calloc(1, registry->size + length);

	if (!named)
		return NULL;
	if (name)
		named->name = memcpy((char *)named + registry->size, name, length);
	registry->init(named);
	return named;
}

static struct upmc_named *find_or_add(struct upmc_registry *registry, const char *name)
{
	const struct upmc_named key = { .name = name };
	struct upmc_named **found, *named;

	if (upmc_output_add(&registry->recorder))
		return NULL;
	found = tfind(&key, &registry->tree, compare_names);
	if (found)
		return *found;
	named = create(registry, name);
	if (!named)
		return NULL;
	if (!tsearch(named, &registry->tree, compare_names)) {
		free(named);
		return NULL;
	}
	upmc_append(registry->tail, named);
	upmc_nr_named++;
	upmc_nr_records++;
	return named;
}

static struct upmc_named *add_private(struct upmc_registry *registry)
{
	struct upmc_named *named;

	if (upmc_process_add(&registry->recorder))
		return NULL;
	named = create(registry, NULL);
	if (!named || !registry->resets_private)
		return named;
	named->next = registry->private;
	named->link = &registry->private;
	if (named->next)
		named->next->link = &named->next;
	registry->private = named;
	return named;
}

int upmc_named_open(struct upmc_registry *registry, const char *name, struct upmc_named **named)
{
	*named = NULL;
	if (name) {
		int err = upmc_check_name(registry->kind, name);

		if (err)
			return err;
	}
	upmc_lock();
	if (name)
		*named = find_or_add(registry, name);
	else
		*named = add_private(registry);
	upmc_unlock();
	if (!*named)
		return upmc_no_memory();
	return 0;
}

void upmc_named_close(struct upmc_named *named)
{
	if (!named || named->name)
		return;
	upmc_lock();
	if (named->link)
		*named->link = named->next;
	if (named->next)
		named->next->link = named->link;
	free(named);
	upmc_unlock();
}

void upmc_named_reset(const struct upmc_registry *registry)
{
	for (struct upmc_named *named = registry->first; named; named = named->next)
		registry->init(named);
	for (struct upmc_named *named = registry->private; named; named = named->next)
		registry->init(named);
}
