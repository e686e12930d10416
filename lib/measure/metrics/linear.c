// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/macros.h"
#include "base/shield.h"
#include "metrics/linear.h"
#include "metrics/parser.h"
#include "metrics/plan.h"

/* A constant, plus a multiple of each event. */
struct form {
	double constant;
	double factors[UPMC_MAX_EVENTS];
	bool has_events;
};

struct reader {
	struct upmc_parser parser;
	const struct upmc_plan *plan;
	struct form *stack;
	size_t height;
};

static void push_number(struct upmc_parser *parser, double value)
{
	struct reader *reader = (struct reader *)parser;

	reader->stack[reader->height++] = (struct form){ .constant = value };
}

static int push_event(struct upmc_parser *parser)
{
	struct reader *reader = (struct reader *)parser;
	struct form form = { .has_events = true };
	size_t index;

	/* The only other name in a plan's formula is time. */
	if (upmc_parse_name(parser, reader->plan->names, reader->plan->nr_events, &index))
		return -EDOM;
	form.factors[index] = 1;
	reader->stack[reader->height++] = form;
	return 0;
}

/* The result replaces the first operand. */
static int operate(struct upmc_parser *parser, enum upmc_operator op)
{
	struct reader *reader = (struct reader *)parser;
	const struct form *b = &reader->stack[--reader->height];
	struct form *a = &reader->stack[reader->height - 1];
	size_t nr = reader->plan->nr_events;

	if (op == UPMC_ADD || op == UPMC_SUBTRACT) {
		for (size_t i = 0; i < nr; i++)
			a->factors[i] = upmc_operate(op, a->factors[i], b->factors[i]);
	} else if ((op == UPMC_MULTIPLY || op == UPMC_DIVIDE) && !b->has_events) {
		for (size_t i = 0; i < nr; i++)
			a->factors[i] = upmc_operate(op, a->factors[i], b->constant);
	} else if (op == UPMC_MULTIPLY && !a->has_events) {
		for (size_t i = 0; i < nr; i++)
			a->factors[i] = a->constant * b->factors[i];
	} else if (a->has_events || b->has_events) {
		return -EDOM;
	}
	a->constant = upmc_operate(op, a->constant, b->constant);
	a->has_events = a->has_events || b->has_events;
	return 0;
}

static int find_factors(const struct upmc_plan *plan, double *factors)
{
	struct reader reader = {
		.parser = { .at = plan->formulas->value,
			    .name = push_event,
			    .number = push_number,
			    .operate = operate },
		.plan = plan,
	};
	int err;

	reader.stack = malloc(UPMC_MAX_WAITING_OPERANDS * sizeof(*reader.stack));
	if (!reader.stack)
		return upmc_no_memory();
	err = upmc_parse_whole_formula(&reader.parser);
	if (err)
		goto out;
	if (!reader.stack->has_events || reader.stack->constant != 0) {
		err = -EDOM;
		goto out;
	}
	memcpy(factors, reader.stack->factors, plan->nr_events * sizeof(*factors));
out:
	free(reader.stack);
	return err;
}

UPMC_PRIVATE int upmc_linear_plan(struct upmc_plan **plan, double factors[UPMC_MAX_EVENTS],
				  const char *metric)
{
	int err;

	upmc_shield();
	err = upmc_plan_open_untried(plan, metric);
	upmc_unshield();
	if (err)
		return err;
	err = find_factors(*plan, factors);
	if (err) {
		upmc_plan_close(*plan);
		*plan = NULL;
	}
	return err;
}
