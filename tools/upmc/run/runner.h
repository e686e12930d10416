/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Runs one command again and again, and makes a result of that. An execution is one start of the
 * command, after its preparation. A counted run has one for each pass of the events. Call
 * run_setup() first. Any number of runners may exist, and take turns in any order.
 */
#ifndef UPMC_TOOL_RUN_RUNNER_H
#define UPMC_TOOL_RUN_RUNNER_H

#include <upmc/result.h>

#include "run/busy.h"
#include "run/options.h"
#include "run/progress.h"
#include "run/signals.h"
#include "run/usage.h"

struct runner;

/* How a run ended. */
struct outcome {
	int status; /* as a shell gives it: 126 or 127 if it could not be run, 128 and more for a signal */
	int signal; /* that killed the command, or that asked the tool to end between executions; or 0 */
	/* Words that follow "it", or NULL if it was whole. They last until the next run. */
	const char *flaw;
	bool failed; /* the flaw is an exit status or a death by a signal */
	/*
	 * No run can follow: the tool was asked to end, or it has printed an error, as when the command
	 * cannot be run or the preparation fails.
	 */
	bool last;
};

/* @name is NULL for one that is made of the command. */
struct runner *runner_of_words(char *const *argv, const char *name);
/* A shell runs @line only if it needs one, and then the shell's start is not measured. */
struct runner *runner_of_line(const char *line, const char *name);
void runner_free(struct runner *runner); /* takes NULL too */

/* The name in the result. */
const char *runner_name(const struct runner *runner);

/* Gives the command, but not its preparation, this variable from now on. It copies both. */
void runner_setenv(struct runner *runner, const char *variable, const char *value);

/*
 * Chooses what runner_count() counts, once: @events, or for NULL those of UPMC_EVENTS or the usual
 * ones. Returns 0 or an exit status.
 */
int runner_choose_events(struct runner *runner, const char *events);
size_t runner_nr_passes(const struct runner *runner);
bool runner_takes_counters(const struct runner *runner); /* of the hardware */

/* One execution, which is neither counted nor recorded. Only outcome.last prints anything. */
struct outcome runner_run(struct runner *runner);
/* One counted run, which is recorded with its flaw. */
struct outcome runner_count(struct runner *runner);

/* Whether any counted run has taken place, whole or not. */
bool runner_has_runs(const struct runner *runner);

/*
 * Gives a new result of the runs so far: a benchmark of the whole ones, if any, and one for each
 * flaw. The series of a benchmark have the same runs in the same order, so a flawed one lacks those
 * that some of its runs did not give. Free the result before the runner.
 */
struct upmc_result *runner_result(const struct runner *runner);

/* Says in one line how many runs were not whole, and why, if any. Returns whether counts were lost. */
bool runner_tell_flaws(const struct runner *runner);

#endif /* UPMC_TOOL_RUN_RUNNER_H */
