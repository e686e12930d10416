/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Works out which way a formula is better from which way its operands are, in the parser's order. */
#ifndef UPMC_METRICS_DIRECTION_H
#define UPMC_METRICS_DIRECTION_H

#include "metrics/parser.h"

struct upmc_direction {
	enum upmc_better better;
	bool never_negative;
	bool is_number;
	double number;
};

struct upmc_directions {
	struct upmc_direction stack[UPMC_MAX_WAITING_OPERANDS];
	size_t height;
};

void upmc_directions_push_number(struct upmc_directions *directions, double number);

/* A count is an event or time. */
void upmc_directions_push_count(struct upmc_directions *directions, enum upmc_better better);

/* Replaces the last two operands by the result. */
void upmc_directions_operate(struct upmc_directions *directions, enum upmc_operator op);

/* Gives the last operand, which after a whole formula is that formula. */
struct upmc_direction *upmc_directions_top(struct upmc_directions *directions);

/* Whether a formula of a plan or a result has counts, and never falls when one of them rises. */
bool upmc_formula_only_rises(const char *formula);

#endif /* UPMC_METRICS_DIRECTION_H */
