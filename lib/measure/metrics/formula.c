// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "metrics/formula.h"

/* NOLINTBEGIN(misc-no-recursion): UPMC_MAX_FORMULA_DEPTH bounds it. */

bool upmc_is_name_character(char c)
{
	return isalnum_l((unsigned char)c, upmc_c_locale()) || c == '_' || c == '.' || c == ':' ||
	       c == '%';
}

static char peek(struct upmc_parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return parser->err ? '\0' : *parser->at;
}

/* Moves past @length characters, and copies them in the given @format. */
static void take(struct upmc_parser *parser, size_t length, const char *before, const char *after)
{
	if (parser->copy)
		fprintf(parser->copy, "%s%.*s%s", before, (int)length, parser->at, after);
	parser->at += length;
}

static double expected(struct upmc_parser *parser, const char *what)
{
	if (!parser->err && *parser->at)
		parser->err = upmc_fail(-EINVAL, "expected %s at \"%.40s\"", what, parser->at);
	else if (!parser->err)
		parser->err = upmc_fail(-EINVAL, "expected %s at its end", what);
	return NAN;
}

static void require(struct upmc_parser *parser, const char *quoted, const char *after)
{
	if (peek(parser) == quoted[1])
		take(parser, 1, "", after);
	else
		expected(parser, quoted);
}

static double parse_number(struct upmc_parser *parser)
{
	locale_t locale = uselocale(upmc_c_locale());
	char *end;
	double value = strtod(parser->at, &end);

	uselocale(locale);
	if (end == parser->at || upmc_is_name_character(*end) || !isfinite(value))
		return expected(parser, "a number");
	take(parser, end - parser->at, "", "");
	return value;
}

/* Unlike fmin() and fmax(), these are undefined if either side is. */
static double parse_extreme(struct upmc_parser *parser)
{
	bool greatest = upmc_same_start(parser->at, "max", 3);
	double a, b;

	take(parser, 3, "", "");
	require(parser, "'('", "");
	a = upmc_formula_parse(parser);
	require(parser, "','", " ");
	b = upmc_formula_parse(parser);
	require(parser, "')'", "");
	return isnan(a) || isnan(b) ? NAN : (a > b) == greatest ? a : b;
}

static double parse_operand(struct upmc_parser *parser)
{
	bool negative = false;
	double value;
	char c;

	for (; (c = peek(parser)) == '-'; negative = !negative)
		take(parser, 1, "", "");
	if (c == '(') {
		take(parser, 1, "", "");
		value = upmc_formula_parse(parser);
		require(parser, "')'", "");
	} else if ((c >= '0' && c <= '9') || c == '.') {
		value = parse_number(parser);
	} else if (!upmc_is_name_character(c)) {
		value = expected(parser, "an event, a metric or a number");
	} else if ((upmc_same_start(parser->at, "min", 3) ||
		    upmc_same_start(parser->at, "max", 3)) &&
		   parser->at[3 + strspn(parser->at + 3, " \t")] == '(') {
		value = parse_extreme(parser);
	} else {
		value = parser->name(parser);
	}
	return negative ? -value : value;
}

static double parse_product(struct upmc_parser *parser)
{
	double value = parse_operand(parser);
	char c;

	while ((c = peek(parser)) == '*' || c == '/') {
		double operand;

		take(parser, 1, " ", " ");
		operand = parse_operand(parser);
		value = c == '*' ? value * operand : operand != 0 ? value / operand : NAN;
	}
	return value;
}

double upmc_formula_parse(struct upmc_parser *parser)
{
	double value;
	char c;

	if (parser->depth == UPMC_MAX_FORMULA_DEPTH) {
		parser->err =
			parser->err ?:
				      upmc_fail(-E2BIG, "it nests more than %d deep, or uses itself",
						UPMC_MAX_FORMULA_DEPTH);
		return NAN;
	}
	parser->depth++;
	value = parse_product(parser);
	while ((c = peek(parser)) == '+' || c == '-') {
		take(parser, 1, " ", " ");
		value += (c == '+' ? 1 : -1) * parse_product(parser);
	}
	parser->depth--;
	return value;
}

/* NOLINTEND(misc-no-recursion) */

struct evaluation {
	struct upmc_parser parser;
	const char *const *names;
	const double *values;
	size_t n;
};

/* A written-out formula has a space around each operator, so a hyphen belongs to its name. */
static double look_up(struct upmc_parser *parser)
{
	const struct evaluation *evaluation = (struct evaluation *)parser;

	for (size_t i = 0; i < evaluation->n; i++) {
		size_t length = strlen(evaluation->names[i]);

		if (length && upmc_same_start(parser->at, evaluation->names[i], length) &&
		    strchr(" ,)", parser->at[length])) {
			parser->at += length;
			return evaluation->values[i];
		}
	}
	parser->err = -ENOENT;
	return NAN;
}

double upmc_formula_value(const char *formula, const char *const *names, const double *values,
			  size_t n)
{
	struct evaluation evaluation = { { .at = formula, .name = look_up }, names, values, n };
	double value = upmc_formula_parse(&evaluation.parser);

	return evaluation.parser.err || *evaluation.parser.at || !isfinite(value) ? NAN : value;
}
