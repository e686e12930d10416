/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The one parser of formulas. It hands their parts to its caller in postfix order: "a * 2" is the
 * name, the number and then the operator. The caller decides where a name ends and what it means.
 */
#ifndef UPMC_METRICS_PARSER_H
#define UPMC_METRICS_PARSER_H

#include <stdbool.h>
#include <stdio.h>

#include <upmc/metrics.h>

/* Each level of nesting may hold the first operand of a sum, of a product and of min() or max(). */
#define UPMC_MAX_WAITING_OPERANDS (3 * UPMC_MAX_FORMULA_DEPTH + 1)

/* Each takes two operands. A leading minus sign is a multiplication by -1. */
enum upmc_operator {
	UPMC_ADD,
	UPMC_SUBTRACT,
	UPMC_MULTIPLY,
	UPMC_DIVIDE,
	UPMC_MINIMUM,
	UPMC_MAXIMUM,
};

/* It is the first member of its caller's own state. An error of a callback ends the parse. */
struct upmc_parser {
	const char *at; /* the rest of the text */
	int (*name)(struct upmc_parser *parser); /* moves @at past the name that starts there */
	void (*number)(struct upmc_parser *parser, double value); /* optional */
	int (*operate)(struct upmc_parser *parser, enum upmc_operator op); /* optional */
	FILE *copy; /* optional: gets all but the names, evenly spaced */
	unsigned int depth;
};

/* Stops where the formula ends: at the first character that cannot continue it. */
int upmc_parse_formula(struct upmc_parser *parser);

/* The same for a formula that must fill the text. */
int upmc_parse_whole_formula(struct upmc_parser *parser);

/* For a formula of a plan: moves past one of the @n @names and gives its index, or -ENOENT. */
int upmc_parse_name(struct upmc_parser *parser, const char *const *names, size_t n, size_t *index);

/* For a formula of a plan: gives the length of the name at @text, whichever it is. */
int upmc_written_name_length(const char *text);

/* Gives NAN for a division by zero, and if either operand is NAN. */
double upmc_operate(enum upmc_operator op, double a, double b);

bool upmc_is_name_character(char c);

#endif /* UPMC_METRICS_PARSER_H */
