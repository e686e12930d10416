/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Runs a command as if the tool were not there. */
#ifndef UPMC_TOOL_RUN_CHILD_H
#define UPMC_TOOL_RUN_CHILD_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

struct ending {
	int status; /* as a shell gives it: 126 or 127 if it could not be run, 128 and more for a signal */
	int signal; /* that killed it, or 0 */
	bool ran;
	bool interrupted; /* the tool too was asked to end */
	uint64_t elapsed_ns;
	cpu_set_t cpus; /* its affinity when it ended; empty if that is unknown */
};

/* With @quiet, its standard input and output are /dev/null. */
struct ending run_child(char *const *argv, bool quiet);

/* Whether there is no sense in running the command again. */
bool ends_the_runs(const struct ending *ending);

/* Dies of the command's signal, if it had one. Else returns its status. */
int end_likewise(const struct ending *ending);

#endif /* UPMC_TOOL_RUN_CHILD_H */
