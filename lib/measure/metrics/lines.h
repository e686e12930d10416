/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The syntax of a file of metrics. Each function cuts up or rewrites the text that it is given. */
#ifndef UPMC_METRICS_LINES_H
#define UPMC_METRICS_LINES_H

#include "metrics/definitions.h"

/* Makes the text plain: no byte order mark, no unbreakable spaces, and one kind of line end. */
void upmc_lines_clean(char *text);

/* Gives the line at *@text without blanks around it or its *@comment, and moves *@text past it. */
char *upmc_lines_next(char **text, const char **comment);

/* Gives the length of the name of a metric or a CPU that starts at @text. */
size_t upmc_defined_name_length(const char *text);

/* Moves *@text past "higher" or "lower" and the blanks after it, if a name follows them. */
enum upmc_better upmc_take_better(const char **text);

/* These two return NULL, or what is wrong. */

/* *@heading gets the form "a b+!c", or NULL if nothing is between the brackets. */
const char *upmc_parse_heading(const char **heading, char *line);
const char *upmc_parse_definition(struct upmc_definition *item, char *line);

#endif /* UPMC_METRICS_LINES_H */
