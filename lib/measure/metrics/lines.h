/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The syntax of a file of metrics. Each function cuts up or rewrites the text that it is given. */
#ifndef UPMC_METRICS_LINES_H
#define UPMC_METRICS_LINES_H

#include "metrics/index.h"

/* Makes the text plain: no byte order mark, no unbreakable spaces, and one kind of line end. */
void upmc_lines_clean(char *text);

/* Fills *@nr of the @capacity @items, which then point into @text. Messages call that @file. */
int upmc_lines_parse(struct upmc_definition *items, size_t *nr, size_t capacity, char *text,
		     const char *file);

/* Gives the length of the name of a metric or a CPU that starts at @text. */
size_t upmc_defined_name_length(const char *text);

/* Moves *@text past "higher" or "lower" and the blanks after it, if a name follows them. */
enum upmc_better upmc_take_better(const char **text);

#endif /* UPMC_METRICS_LINES_H */
