/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Finds out where a command runs, on a machine whose CPUs differ in core type or governor. */
#ifndef UPMC_TOOL_RUN_PLACE_H
#define UPMC_TOOL_RUN_PLACE_H

#include <upmc/machine.h>

#include "run/ending.h"

struct place {
	uint8_t kinds[UPMC_MAX_CPUS]; /* the caller fills these two in, from upmc_cpu_kinds() */
	unsigned int nr_kinds;

	int clocks[CPU_SETSIZE]; /* for each CPU: the command's time there in this run, or -1 */
	bool ran_on[UPMC_MAX_CPUS]; /* one CPU for each kind that some run used */
	bool unknown; /* some run's place could not be told */
};

/* These go around each run. */
void place_begin(struct place *place);
void place_end(struct place *place, const struct ending *ending);

/* Gives the CPUs for upmc_result_set_conditions(). */
const bool *place_cpus(const struct place *place);

#endif /* UPMC_TOOL_RUN_PLACE_H */
