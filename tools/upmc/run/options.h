/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The options that say how commands are run, which "upmc stat" and "upmc compare" share. */
#ifndef UPMC_TOOL_RUN_OPTIONS_H
#define UPMC_TOOL_RUN_OPTIONS_H

#include <sched.h>
#include <stdbool.h>

#define MAX_RUNS 1000000

/* A sub-command may change these until it calls run_setup(). */
struct run_options {
	bool quiet; /* commands get no standard input or output, and end whole when the tool does */
	bool ignore_failure;
	const char *warm_up, *prepare, *input, *cpus; /* as typed, or NULL */
	unsigned int nr_warm_ups; /* the default, which run_setup() replaces with @warm_up */
};

extern struct run_options run_options;

/* clang-format off */
#define RUN_OPTIONS \
	{ "warm-up", 0, "N", "first run it this many times, uncounted", .value = &run_options.warm_up }, \
	{ "prepare", 0, "COMMAND", "run this, uncounted, each time before the command", .value = &run_options.prepare }, \
	{ "input", 0, "FILE", "open this as the command's standard input, anew each time", .value = &run_options.input }, \
	{ "cpu", 0, "LIST", "run the command on these CPUs, such as 2 or 0,2-3", .value = &run_options.cpus }, \
	{ "ignore-failure", 0, NULL, "take a run as whole whatever its exit status", .flag = &run_options.ignore_failure }
/* clang-format on */

/*
 * Checks the options and pins the tool, so call it before any event is looked up. From here on,
 * signals wait for asked_to_end(). Returns 0 or an exit status.
 */
int run_setup(void);

/* The CPUs that the tool was started with, if --cpu has changed them; else NULL. */
const cpu_set_t *unpinned_cpus(void);

#endif /* UPMC_TOOL_RUN_OPTIONS_H */
