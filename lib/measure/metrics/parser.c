// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "metrics/parser.h"

bool upmc_is_name_character(char c)
{
	return isalnum_l((unsigned char)c, upmc_c_locale()) || c == '_' || c == '.' || c == ':' ||
	       c == '%';
}

static char peek(struct upmc_parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return *parser->at;
}

/* Moves past @length characters, and copies them between @before and @after. */
static void take(struct upmc_parser *parser, size_t length, const char *before, const char *after)
{
	if (parser->copy)
		fprintf(parser->copy, "%s%.*s%s", before, (int)length, parser->at, after);
	parser->at += length;
}

static int fail_expected(const struct upmc_parser *parser, const char *what)
{
	if (!*parser->at)
		return upmc_fail(-EINVAL, "expected %s at its end", what);
	return upmc_fail(-EINVAL, "expected %s at \"%.40s\"", what, parser->at);
}

static int require(struct upmc_parser *parser, char c)
{
	const char quoted[] = { '\'', c, '\'', '\0' };

	if (peek(parser) != c)
		return fail_expected(parser, quoted);
	take(parser, 1, "", c == ',' ? " " : "");
	return 0;
}

static void emit_number(struct upmc_parser *parser, double value)
{
	if (parser->number)
		parser->number(parser, value);
}

static int emit_operator(struct upmc_parser *parser, enum upmc_operator op)
{
	if (!parser->operate)
		return 0;
	return parser->operate(parser, op);
}

static int parse_number(struct upmc_parser *parser)
{
	locale_t locale = uselocale(upmc_c_locale());
	char *end;
	double value = strtod(parser->at, &end);

	uselocale(locale);
	if (end == parser->at || upmc_is_name_character(*end) || !isfinite(value))
		return fail_expected(parser, "a number");
	take(parser, end - parser->at, "", "");
	emit_number(parser, value);
	return 0;
}

/* NOLINTBEGIN(misc-no-recursion): UPMC_MAX_FORMULA_DEPTH bounds it. */

/* Parses the character @opening, and the formula after it. */
static int parse_after(struct upmc_parser *parser, char opening)
{
	int err = require(parser, opening);

	if (err)
		return err;
	return upmc_parse_formula(parser);
}

/* Parses the last formula within parentheses, from the character @opening on. */
static int parse_and_close(struct upmc_parser *parser, char opening)
{
	int err = parse_after(parser, opening);

	if (err)
		return err;
	return require(parser, ')');
}

/* The name of each function has three letters. */
static bool calls(const char *text, const char *function)
{
	return upmc_same_start(text, function, 3) && text[3 + strspn(text + 3, " \t")] == '(';
}

static int parse_call(struct upmc_parser *parser, enum upmc_operator op)
{
	int err;

	take(parser, 3, "", "");
	err = parse_after(parser, '(');
	if (err)
		return err;
	err = parse_and_close(parser, ',');
	if (err)
		return err;
	return emit_operator(parser, op);
}

static int parse_unsigned(struct upmc_parser *parser)
{
	char c = peek(parser);

	if (c == '(')
		return parse_and_close(parser, '(');
	if ((c >= '0' && c <= '9') || c == '.')
		return parse_number(parser);
	if (!upmc_is_name_character(c))
		return fail_expected(parser, "an event, a metric or a number");
	if (calls(parser->at, "min"))
		return parse_call(parser, UPMC_MINIMUM);
	if (calls(parser->at, "max"))
		return parse_call(parser, UPMC_MAXIMUM);
	return parser->name(parser);
}

static int parse_operand(struct upmc_parser *parser)
{
	bool negative = false;
	int err;

	while (peek(parser) == '-') {
		take(parser, 1, "", "");
		negative = !negative;
	}
	err = parse_unsigned(parser);
	if (err || !negative)
		return err;
	emit_number(parser, -1);
	return emit_operator(parser, UPMC_MULTIPLY);
}

/* Parses an operator's character, and then its second operand with @parse. */
static int parse_operation(struct upmc_parser *parser, enum upmc_operator op,
			   int (*parse)(struct upmc_parser *parser))
{
	int err;

	take(parser, 1, " ", " ");
	err = parse(parser);
	if (err)
		return err;
	return emit_operator(parser, op);
}

static int parse_product(struct upmc_parser *parser)
{
	int err = parse_operand(parser);

	while (!err) {
		if (peek(parser) == '*')
			err = parse_operation(parser, UPMC_MULTIPLY, parse_operand);
		else if (peek(parser) == '/')
			err = parse_operation(parser, UPMC_DIVIDE, parse_operand);
		else
			break;
	}
	return err;
}

static int parse_sum(struct upmc_parser *parser)
{
	int err = parse_product(parser);

	while (!err) {
		if (peek(parser) == '+')
			err = parse_operation(parser, UPMC_ADD, parse_product);
		else if (peek(parser) == '-')
			err = parse_operation(parser, UPMC_SUBTRACT, parse_product);
		else
			break;
	}
	return err;
}

int upmc_parse_formula(struct upmc_parser *parser)
{
	int err;

	if (parser->depth == UPMC_MAX_FORMULA_DEPTH)
		return upmc_fail(-E2BIG, "it nests more than %d deep, or uses itself",
				 UPMC_MAX_FORMULA_DEPTH);
	parser->depth++;
	err = parse_sum(parser);
	parser->depth--;
	return err;
}

/* NOLINTEND(misc-no-recursion) */

int upmc_parse_whole_formula(struct upmc_parser *parser)
{
	int err = upmc_parse_formula(parser);

	if (err)
		return err;
	if (*parser->at)
		return fail_expected(parser, "an operator");
	return 0;
}

/* A plan puts a space around each operator, so a hyphen belongs to its name. */
int upmc_parse_name(struct upmc_parser *parser, const char *const *names, size_t n, size_t *index)
{
	for (size_t i = 0; i < n; i++) {
		size_t length = strlen(names[i]);

		if (length && upmc_same_start(parser->at, names[i], length) &&
		    strchr(" ,)", parser->at[length])) {
			parser->at += length;
			*index = i;
			return 0;
		}
	}
	return -ENOENT;
}

/* A plan puts a space after the comma of min() and max(), and none among an event's terms. */
int upmc_written_name_length(const char *text)
{
	size_t length = strcspn(text, " )");

	if (text[length - 1] == ',')
		length--;
	return (int)length;
}

double upmc_operate(enum upmc_operator op, double a, double b)
{
	if (isnan(a) || isnan(b))
		return NAN;
	switch (op) {
	case UPMC_ADD:
		return a + b;
	case UPMC_SUBTRACT:
		return a - b;
	case UPMC_MULTIPLY:
		return a * b;
	case UPMC_DIVIDE:
		return b == 0 ? NAN : a / b;
	case UPMC_MINIMUM:
		return a > b ? b : a;
	case UPMC_MAXIMUM:
		return a > b ? a : b;
	}
	return NAN;
}
