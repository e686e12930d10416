/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The one parser of formulas. It evaluates as it goes, and leaves the names to its caller. */
#ifndef UPMC_METRICS_FORMULA_H
#define UPMC_METRICS_FORMULA_H

#include <stdbool.h>
#include <stdio.h>

#include <upmc/metrics.h>

struct upmc_parser {
	const char *at; /* the rest of the text */
	/* Moves @at past the name that starts there, and gives its value. It may set @err. */
	double (*name)(struct upmc_parser *parser);
	FILE *copy; /* optional: gets all but the names, evenly spaced */
	unsigned int depth;
	int err;
};

/* Stops where the formula ends: at the first character that cannot continue it. */
double upmc_formula_parse(struct upmc_parser *parser);

bool upmc_is_name_character(char c);

#endif /* UPMC_METRICS_FORMULA_H */
