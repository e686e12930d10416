/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* One of the commands that are compared, and the result files of its runs. */
#ifndef UPMC_TOOL_COMPARE_CONTENDER_H
#define UPMC_TOOL_COMPARE_CONTENDER_H

#include "run/runner.h"

/* What a command writes by itself. */
enum output {
	WRITES_UNKNOWN,
	WRITES_NOTHING,
	WRITES_REGIONS, /* it is compared by those, and as a whole */
	WRITES_BENCHMARKS, /* it is compared by those alone */
};

/* The caller sets the first five members, and zeroes the rest. */
struct contender {
	const char *line;
	const char *name; /* or NULL for the line */
	const char *events; /* or NULL for the usual ones */
	char *folder; /* which gets the files of its runs */
	const char *spare_folder; /* for files that are not wanted */

	struct runner *runner;
	bool has_events; /* the runner's are chosen */
	enum output writes;
	unsigned int nr_runs;
};

void contender_open(struct contender *contender);
void contender_close(struct contender *contender);

/* These return false if no run may follow, after printing why unless the tool was asked to end. */
bool contender_warm_up(struct contender *contender);
/* The first run of a command that had no warm-up may turn out to be one. */
bool contender_run(struct contender *contender);

/* Makes its folder hold all its runs so far. Returns false after printing why it cannot. */
bool contender_write(const struct contender *contender);

#endif /* UPMC_TOOL_COMPARE_CONTENDER_H */
