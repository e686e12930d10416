/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Values on the command line, as people type them: in any case, with spaces and quotes. */
#ifndef UPMC_TOOL_VALUES_H
#define UPMC_TOOL_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#include <upmc/machine.h>

bool is_word(const char *text, const char *word);

/* These return 0, or an exit status after a message that names @option. */

/* Reads "0,2-3", or "all" for the online CPUs, into UPMC_MAX_CPUS flags that start clear. */
int parse_cpu_list(const char *option, const char *text, bool *cpus);
int parse_number(const char *option, const char *text, unsigned int least, unsigned int most,
		 unsigned int *number);
/* Reads a number from 1 up. */
int parse_count(const char *option, const char *text, unsigned int most, unsigned int *count);
/* Reads "200ms" or "1.5 s". */
int parse_time(const char *option, const char *text, uint64_t min_us, uint64_t *usec);

/* Records the KEY=VALUE of --label. */
int parse_label(const char *text);
/*
 * Prepares the place that --output names, if any, and gives a *@path for the caller to free. Call it
 * before measuring, so that a bad path wastes no runs.
 */
int parse_output(const char *text, char **path);

#endif /* UPMC_TOOL_VALUES_H */
