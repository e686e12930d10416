// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "metrics/direction.h"

static struct upmc_direction of_number(double number)
{
	return (struct upmc_direction){ .never_negative = number >= 0,
					.is_number = true,
					.number = number };
}

void upmc_directions_push_number(struct upmc_directions *directions, double number)
{
	directions->stack[directions->height++] = of_number(number);
}

void upmc_directions_push_count(struct upmc_directions *directions, enum upmc_better better)
{
	directions->stack[directions->height++] =
		(struct upmc_direction){ .better = better, .never_negative = true };
}

struct upmc_direction *upmc_directions_top(struct upmc_directions *directions)
{
	return &directions->stack[directions->height - 1];
}

static struct upmc_direction scaled(struct upmc_direction operand, double factor)
{
	if (factor == 0)
		return of_number(0);
	if (factor > 0)
		return operand;
	if (operand.is_number)
		return of_number(operand.number * factor);
	if (operand.better == UPMC_BETTER_LOWER)
		return (struct upmc_direction){ .better = UPMC_BETTER_HIGHER };
	if (operand.better == UPMC_BETTER_HIGHER)
		return (struct upmc_direction){ .better = UPMC_BETTER_LOWER };
	return (struct upmc_direction){ 0 };
}

/* For an operator whose result rises with each of its operands. */
static struct upmc_direction joined(struct upmc_direction a, struct upmc_direction b)
{
	struct upmc_direction result = { .never_negative = a.never_negative && b.never_negative };

	if (a.is_number)
		result.better = b.better;
	else if (b.is_number || a.better == b.better)
		result.better = a.better;
	return result;
}

static struct upmc_direction product(struct upmc_direction a, struct upmc_direction b)
{
	if (a.is_number)
		return scaled(b, a.number);
	if (b.is_number)
		return scaled(a, b.number);
	if (a.never_negative && b.never_negative)
		return joined(a, b);
	return (struct upmc_direction){ 0 };
}

static struct upmc_direction quotient(struct upmc_direction a, struct upmc_direction b)
{
	if (b.is_number)
		return scaled(a, b.number);
	/* A term such as "0 / cycles" only takes the value away if that event counted nothing. */
	if (a.is_number && a.number == 0)
		return a;
	return (struct upmc_direction){ 0 };
}

void upmc_directions_operate(struct upmc_directions *directions, enum upmc_operator op)
{
	struct upmc_direction b = directions->stack[--directions->height];
	struct upmc_direction *a = upmc_directions_top(directions);

	if (a->is_number && b.is_number)
		*a = of_number(upmc_operate(op, a->number, b.number));
	else if (op == UPMC_MULTIPLY)
		*a = product(*a, b);
	else if (op == UPMC_DIVIDE)
		*a = quotient(*a, b);
	else if (op == UPMC_SUBTRACT)
		*a = joined(*a, scaled(b, -1));
	else
		*a = joined(*a, b);
}

struct reader {
	struct upmc_parser parser;
	struct upmc_directions directions;
};

static int read_count(struct upmc_parser *parser)
{
	parser->at += upmc_written_name_length(parser->at);
	upmc_directions_push_count(&((struct reader *)parser)->directions, UPMC_BETTER_LOWER);
	return 0;
}

static void read_number(struct upmc_parser *parser, double value)
{
	upmc_directions_push_number(&((struct reader *)parser)->directions, value);
}

static int read_operator(struct upmc_parser *parser, enum upmc_operator op)
{
	upmc_directions_operate(&((struct reader *)parser)->directions, op);
	return 0;
}

bool upmc_formula_only_rises(const char *formula)
{
	struct reader reader = {
		.parser = { .at = formula,
			    .name = read_count,
			    .number = read_number,
			    .operate = read_operator },
	};

	if (upmc_parse_whole_formula(&reader.parser))
		return false;
	return upmc_directions_top(&reader.directions)->better == UPMC_BETTER_LOWER;
}
