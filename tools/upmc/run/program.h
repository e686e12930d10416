/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is to be executed: some words, or a line as a shell would read it. */
#ifndef UPMC_TOOL_RUN_PROGRAM_H
#define UPMC_TOOL_RUN_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

/* It owns all of its strings. */
struct program {
	char **argv; /* ends with NULL */
	char **variables; /* each "NAME=value", to be added to the environment */
	size_t nr_words, nr_variables;
	size_t nr_own_variables; /* the first ones, which the line itself assigns */
	bool pauses; /* it is a shell, which stops itself once it has started */
};

void program_of_words(struct program *program, char *const *argv);
void program_of_line(struct program *program, const char *line);
void program_setenv(struct program *program, const char *variable, const char *value);
void program_free(struct program *program);

#endif /* UPMC_TOOL_RUN_PROGRAM_H */
