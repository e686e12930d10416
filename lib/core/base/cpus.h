/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Lists of CPUs, such as "0,2-3", from sysfs or as people type them. */
#ifndef UPMC_BASE_CPUS_H
#define UPMC_BASE_CPUS_H

#include <stdbool.h>

/* More than any kernel is built for; cpu_set_t has room for only 1024. */
#define UPMC_MAX_CPUS 8192

/*
 * Sets the flag of each listed CPU. Returns 0, -EINVAL for a text that is no list, or -ERANGE for
 * a CPU past the limit, and sets no error message.
 */
int upmc_parse_cpus(const char *text, bool cpus[UPMC_MAX_CPUS]);

#endif /* UPMC_BASE_CPUS_H */
