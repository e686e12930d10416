// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Evaluates a formula of a plan or of a result. */
#include <math.h>

#include "metrics/parser.h"

struct evaluator {
	struct upmc_parser parser;
	const char *const *names;
	const double *values;
	size_t n;
	double stack[UPMC_MAX_WAITING_OPERANDS];
	size_t height;
};

static void push_number(struct upmc_parser *parser, double value)
{
	struct evaluator *evaluator = (struct evaluator *)parser;

	evaluator->stack[evaluator->height++] = value;
}

static int push_name(struct upmc_parser *parser)
{
	const struct evaluator *evaluator = (struct evaluator *)parser;
	size_t index;
	int err = upmc_parse_name(parser, evaluator->names, evaluator->n, &index);

	if (err)
		return err;
	push_number(parser, evaluator->values[index]);
	return 0;
}

static int operate(struct upmc_parser *parser, enum upmc_operator op)
{
	struct evaluator *evaluator = (struct evaluator *)parser;
	double b = evaluator->stack[--evaluator->height];
	double a = evaluator->stack[--evaluator->height];

	push_number(parser, upmc_operate(op, a, b));
	return 0;
}

double upmc_formula_value(const char *formula, const char *const *names, const double *values,
			  size_t n)
{
	struct evaluator evaluator = {
		.parser = { .at = formula,
			    .name = push_name,
			    .number = push_number,
			    .operate = operate },
		.names = names,
		.values = values,
		.n = n,
	};

	if (upmc_parse_formula(&evaluator.parser) || *evaluator.parser.at)
		return NAN;
	return isfinite(evaluator.stack[0]) ? evaluator.stack[0] : NAN;
}
