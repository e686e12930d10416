// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "report/baseline.h"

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

static bool is_baseline_for(const char *baseline, const char *candidate, const char *name)
{
	size_t stem = stem_length(candidate);

	if (!strcmp(candidate, baseline))
		return true;
	if (stem != strlen(baseline) || strncmp(candidate, baseline, stem) != 0)
		return false;
	return !name || !strcmp(candidate + stem, name + stem_length(name));
}

const struct upmc_benchmark *find_baseline(const char *baseline, const struct upmc_result *result,
					   const char *name)
{
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		if (is_baseline_for(baseline, item->name, name))
			return item;
	return NULL;
}
