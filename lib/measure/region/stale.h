/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Writing the file of another process, which may be writing it too. */
#ifndef UPMC_REGION_STALE_H
#define UPMC_REGION_STALE_H

#include <sys/stat.h>

#include <upmc/result.h>

/* Whether there is no file at @path, or still the one that @stale describes. */
bool upmc_is_stale(const char *path, const struct stat *stale);

/* Writes @result to @path, unless a file other than @stale is there by the time that it is ready. */
int upmc_replace_stale(const struct upmc_result *result, const char *path,
		       const struct stat *stale);

#endif /* UPMC_REGION_STALE_H */
