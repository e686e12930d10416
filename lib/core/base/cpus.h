/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Lists of CPUs, such as "0,2-3", from sysfs or as people type them. */
#ifndef UPMC_BASE_CPUS_H
#define UPMC_BASE_CPUS_H

#include <upmc/machine.h>

/* As upmc_cpu_list_parse(), but it sets no error message. */
int upmc_parse_cpus(const char *text, bool cpus[UPMC_MAX_CPUS]);

#endif /* UPMC_BASE_CPUS_H */
