// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "measure/arguments.h"
#include "measure/named.h"
#include "measure/process.h"
#include "measure/result.h"
#include "set/error.h"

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
	struct upmc_named **found = tfind(&key, &registry->tree, compare_names), *named;

	if (found)
		return *found;
	named = create(registry, name);
	if (!named || !tsearch(named, &registry->tree, compare_names)) {
		free(named);
		return NULL;
	}
	upmc_append(registry->tail, named);
	return named;
}

int upmc_named_open(struct upmc_registry *registry, const char *name, struct upmc_named **named)
{
	int err = name ? upmc_check_name(registry->kind, name) : 0;

	*named = NULL;
	if (err)
		return err;
	if (name) {
		upmc_process_lock();
		if (upmc_process_expect_file() == 0)
			*named = find_or_add(registry, name);
		upmc_process_unlock();
	} else {
		*named = create(registry, NULL);
	}
	return *named ? 0 : upmc_no_memory();
}

void upmc_named_close(struct upmc_named *named)
{
	if (named && !named->name)
		free(named);
}
