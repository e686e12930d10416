// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <search.h>
#include <string.h>

#include "report/baseline.h"
#include "util.h"

size_t stem_length(const char *name)
{
	const char *slash = strrchr(name, '/'), *size;

	if (!slash)
		return strlen(name);
	size = slash + 1;
	if (!*size || size[strspn(size, "0123456789")])
		return strlen(name);
	return slash - name;
}

static int by_size(const void *first, const void *second)
{
	const struct upmc_benchmark *a = first, *b = second;

	return strcmp(a->name + stem_length(a->name), b->name + stem_length(b->name));
}

/* Of namesakes the first serves, but one that is whole goes before one that is not. */
static void keep_better(const struct upmc_benchmark **kept, const struct upmc_benchmark *candidate)
{
	if (!*kept || ((*kept)->flaw && !candidate->flaw))
		*kept = candidate;
}

void baselines_offer(struct baselines *baselines, const struct upmc_benchmark *candidate)
{
	size_t stem = stem_length(candidate->name);

	if (!strcmp(candidate->name, baselines->name))
		keep_better(&baselines->exact, candidate);
	else if (stem == strlen(baselines->name) &&
		 !strncmp(candidate->name, baselines->name, stem))
		keep_better(must(tsearch(candidate, &baselines->sweep, by_size)), candidate);
}

struct baselines baselines_in(const struct upmc_result *result, const char *name)
{
	struct baselines baselines = { .name = name };

	if (!name)
		return baselines;
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		baselines_offer(&baselines, item);
	return baselines;
}

static void leave_to_its_owner(void *benchmark)
{
}

void baselines_free(struct baselines *baselines)
{
	tdestroy(baselines->sweep, leave_to_its_owner);
}

bool has_baselines(const struct baselines *baselines)
{
	return baselines->exact || baselines->sweep;
}

const struct upmc_benchmark *find_baseline(const struct baselines *baselines, const char *name)
{
	const struct upmc_benchmark key = { .name = name }, **found;

	if (baselines->exact)
		return baselines->exact;
	found = tfind(&key, &baselines->sweep, by_size);
	return found ? *found : NULL;
}
