/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Finding things in results. */
#ifndef UPMC_TEST_RESULTS_H
#define UPMC_TEST_RESULTS_H

#include <upmc/region.h>
#include <upmc/result.h>

/* Makes regions count @events, quietly and without a file at exit. */
int regions_in_memory(const char *events);

/* Takes a snapshot, which lasts until the next. Ends the test if that fails. */
const struct upmc_result *snapshot(void);

/* Gives the region at @path, such as "outer/inner". Ends the test if there is none. */
const struct upmc_region *region_at(const struct upmc_thread *thread, const char *path);

/* As upmc_result_read(). */
int read_result(struct upmc_result **result, const char *path);

#endif /* UPMC_TEST_RESULTS_H */
