// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "results.h"

int regions_in_memory(const char *events)
{
	const struct upmc_region_opts opts = { .flags = UPMC_REGION_NO_FILE | UPMC_REGION_QUIET,
					       .events = events };

	return upmc_region_configure(&opts);
}

const struct upmc_result *snapshot(void)
{
	static struct upmc_result *result;

	upmc_result_free(result);
	if (upmc_result_snapshot(&result)) {
		fprintf(stderr, "# no snapshot: %s\n", upmc_errmsg());
		abort();
	}
	return result;
}

const struct upmc_region *region_at(const struct upmc_thread *thread, const char *path)
{
	const struct upmc_region *parent = NULL;

	for (const struct upmc_region *region = thread ? thread->regions : NULL; region;
	     region = region->next) {
		size_t length = strcspn(path, "/");

		if (region->parent != parent || strlen(region->name) != length ||
		    strncmp(region->name, path, length) != 0)
			continue;
		if (!path[length])
			return region;
		parent = region;
		path += length + 1;
	}
	fprintf(stderr, "# no region %s\n", path);
	abort();
}

int read_result(struct upmc_result **result, const char *path)
{
	FILE *file = fopen(path, "r");
	int err = file ? upmc_result_read(result, file, path) : -errno;

	if (file)
		fclose(file);
	return err;
}
