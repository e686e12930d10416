// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Evaluates a formula of a plan or of a result, and tells why it has no value. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/locale.h"
#include "metrics/parser.h"

struct operand {
	double value;
	const char *zero; /* if the value is 0 because that of a name is, that name; else NULL */
};

struct evaluator {
	struct upmc_parser parser;
	const char *const *names;
	const double *values;
	size_t n;
	struct operand stack[UPMC_MAX_WAITING_OPERANDS];
	size_t height;

	/* Each of these is the first of its kind. */
	const char *unknown; /* a name whose value is not a number */
	const char *zero; /* a name that made a divisor 0 */
	bool divided_by_zero;
};

static void push_number(struct upmc_parser *parser, double value)
{
	struct evaluator *evaluator = (struct evaluator *)parser;

	evaluator->stack[evaluator->height++] = (struct operand){ .value = value };
}

static int push_name(struct upmc_parser *parser)
{
	struct evaluator *evaluator = (struct evaluator *)parser;
	struct operand operand = { 0 };
	size_t index;
	int err = upmc_parse_name(parser, evaluator->names, evaluator->n, &index);

	if (err)
		return err;
	operand.value = evaluator->values[index];
	if (operand.value == 0)
		operand.zero = evaluator->names[index];
	if (isnan(operand.value) && !evaluator->unknown)
		evaluator->unknown = evaluator->names[index];
	evaluator->stack[evaluator->height++] = operand;
	return 0;
}

/* The result replaces the first operand. */
static int operate(struct upmc_parser *parser, enum upmc_operator op)
{
	struct evaluator *evaluator = (struct evaluator *)parser;
	const struct operand *b = &evaluator->stack[--evaluator->height];
	struct operand *a = &evaluator->stack[evaluator->height - 1];

	if (op == UPMC_DIVIDE && b->value == 0) {
		evaluator->divided_by_zero = true;
		evaluator->zero = evaluator->zero ?: b->zero;
	}
	a->value = upmc_operate(op, a->value, b->value);
	if (a->value == 0)
		a->zero = a->zero ?: b->zero;
	else
		a->zero = NULL;
	return 0;
}

/* Returns -ENOENT with the parser at a name that is missing, or an error of syntax. */
static int evaluate(struct evaluator *evaluator, const char *formula, const char *const *names,
		    const double *values, size_t n)
{
	*evaluator = (struct evaluator){
		.parser = { .at = formula,
			    .name = push_name,
			    .number = push_number,
			    .operate = operate },
		.names = names,
		.values = values,
		.n = n,
	};
	return upmc_parse_whole_formula(&evaluator->parser);
}

double upmc_formula_value(const char *formula, const char *const *names, const double *values,
			  size_t n)
{
	struct evaluator evaluator;

	if (evaluate(&evaluator, formula, names, values, n))
		return NAN;
	if (!isfinite(evaluator.stack[0].value))
		return NAN;
	return evaluator.stack[0].value;
}

const char *upmc_formula_reason(char *text, size_t size, const char *formula,
				const char *const *names, const double *values, size_t n)
{
	struct evaluator evaluator;
	int err = evaluate(&evaluator, formula, names, values, n);
	const char *rest = evaluator.parser.at;

	if (!err && isfinite(evaluator.stack[0].value))
		return NULL;
	if (err == -ENOENT)
		snprintf(text, size, "%.*s was not counted", upmc_written_name_length(rest), rest);
	else if (err)
		snprintf(text, size, "this version of upmc cannot read the formula");
	else if (evaluator.unknown)
		snprintf(text, size, "%s was not counted", evaluator.unknown);
	else if (evaluator.zero && upmc_same_name(evaluator.zero, UPMC_TIME))
		snprintf(text, size, "the time is zero");
	else if (evaluator.zero)
		snprintf(text, size, "%s counted nothing", evaluator.zero);
	else if (evaluator.divided_by_zero)
		snprintf(text, size, "the formula divides by zero");
	else
		snprintf(text, size, "the value is too large");
	return text;
}
