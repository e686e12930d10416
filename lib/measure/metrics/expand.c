// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "metrics/builtin.h"
#include "metrics/direction.h"
#include "metrics/expand.h"
#include "metrics/parser.h"
#include "metrics/typo.h"

#define MAX_NAME 512

/* This stands for the formula of a metric that a CPU lacks. The description then says why. */
#define NO_FORMULA "-"

struct expander {
	struct upmc_parser parser;
	struct upmc_expansion *out;
	struct upmc_definitions *all;
	struct upmc_directions directions; /* in which only a metric has one, and no event */
	const char *levels;
	bool of_one_model; /* the formula comes from a section for certain CPUs */
	bool is_builtin; /* the formula comes from builtin.txt */
};

/* Writes an event into the formula, and adds it to the events unless it is among them. */
static int write_event(struct expander *expander, const char *name)
{
	struct upmc_expansion *out = expander->out;

	fputs(name, expander->parser.copy);
	for (size_t i = 0; i < out->nr_events; i++)
		if (!strcmp(out->events[i], name))
			return 0;
	if (out->nr_events == UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "it needs more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	out->events[out->nr_events] = strdup(name);
	if (!out->events[out->nr_events])
		return upmc_no_memory();
	out->nr_events++;
	return 0;
}

/*
 * A formula for one core type must not be counted on another, wherever the thread is by then. So
 * its hardware events get the name of that type's PMU, unless they have terms or modifiers.
 */
static bool needs_pmu(const struct expander *expander, const char *name,
		      const struct upmc_encoding *encoding)
{
	return expander->of_one_model && encoding->type != PERF_TYPE_SOFTWARE &&
	       strcmp(name, "ticks") != 0 && !strpbrk(name, "/:");
}

static int qualify_event(struct expander *expander, const char *name)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	const char *pmu = expander->all->cpu.pmu, *levels;
	char qualified[2 * MAX_NAME];
	int err = upmc_event_encode(name, &encoding);

	if (err)
		return err;
	levels = encoding.levels ? "" : expander->levels;
	snprintf(qualified, sizeof(qualified), "%s%s", name, levels);
	if (needs_pmu(expander, name, &encoding)) {
		if (*pmu)
			snprintf(qualified, sizeof(qualified), "%s/%s/%s", pmu, name, levels);
		else if (expander->all->cpu.types_share_pmu)
			return upmc_fail(
				-EOPNOTSUPP,
				"it is for one core type, and the kernel does not tell this machine's apart");
	}
	return write_event(expander, qualified);
}

static int expand_event(struct expander *expander, const char *typed)
{
	char **names;
	int nr = upmc_events_split(typed, &names);
	int err;

	if (nr < 0)
		return nr;
	err = qualify_event(expander, names[0]);
	free(names);
	return err;
}

static bool is_pmu(const char *name)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	if (upmc_same_name(name, "cpu"))
		return true;
	for (unsigned int i = 0; upmc_core_pmu(i, &pmu) == 0; i++)
		if (strcmp(pmu.name, name) == 0)
			return true;
	return false;
}

/* The length of the name at @text, with its hyphens, or with the terms that follow a PMU's name. */
static size_t name_length(const char *text)
{
	const char *closing;
	char word[MAX_NAME];
	size_t length = 0;

	while (upmc_is_name_character(text[length]) ||
	       (text[length] == '=' && memchr(text, ':', length)) ||
	       (text[length] == '-' && upmc_is_name_character(text[length + 1])))
		length++;
	if (text[length] != '/')
		return length;

	/* The slash is a division, unless it follows a PMU's name and a second one ends the terms. */
	closing = strchr(text + length + 1, '/');
	snprintf(word, sizeof(word), "%.*s", (int)length, text);
	if (!closing || !is_pmu(word))
		return length;
	length = closing + 1 - text;
	return length + strspn(text + length, ":uk");
}

static bool is_known(const struct expander *expander, const char *word)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	return upmc_same_name(word, UPMC_TIME) ||
	       upmc_definition_exists(expander->all, word, expander->is_builtin) ||
	       upmc_event_encode(word, &encoding) != -ENOENT;
}

/*
 * A hyphen may be a minus sign, so this cuts @word down to its longest start that is a known name.
 * If there is none it leaves the word whole, for the message.
 */
static void cut_at_minus(const struct expander *expander, char *word)
{
	char start[MAX_NAME];

	if (!strchr(word, '-') || strchr(word, '/'))
		return;
	snprintf(start, sizeof(start), "%s", word);
	while (!is_known(expander, start)) {
		char *hyphen = strrchr(start, '-');

		if (!hyphen)
			return;
		*hyphen = '\0';
	}
	word[strlen(start)] = '\0';
}

static int fail_no_formula(const char *name)
{
	return upmc_fail(-EOPNOTSUPP, "\"%.100s\" has no formula for this CPU", name);
}

/* This comes back here through the parser, whose limit on depth ends a metric that uses itself. */
static int expand_definition(struct expander *expander, const struct upmc_definition *item)
{
	bool of_one_model = expander->of_one_model, is_builtin = expander->is_builtin;
	struct upmc_parser *parser = &expander->parser;
	struct upmc_direction *direction;
	const char *at = parser->at;
	int err;

	if (!strcmp(item->formula, NO_FORMULA) && *item->description)
		return upmc_fail(-EOPNOTSUPP, "%s", item->description);
	if (!strcmp(item->formula, NO_FORMULA))
		return fail_no_formula(item->name);
	parser->at = item->formula;
	expander->of_one_model =
		item->heading && !upmc_same_start(item->heading, "any_", strlen("any_"));
	expander->is_builtin = item->is_builtin;
	err = upmc_parse_whole_formula(parser);
	expander->of_one_model = of_one_model;
	expander->is_builtin = is_builtin;
	parser->at = at;
	if (err)
		return err;

	direction = upmc_directions_top(&expander->directions);
	if (item->better)
		direction->better = item->better;
	else if (!direction->better && !item->is_builtin)
		direction->better = upmc_builtin_better(item->name);
	return 0;
}

static bool needs_parentheses(const struct expander *expander, const char *formula)
{
	if (strpbrk(formula, "+*/"))
		return true;
	if (!strchr(formula, '-') || !strcmp(formula, NO_FORMULA))
		return false;
	/* The hyphens may all belong to one name. */
	return formula[name_length(formula)] || !is_known(expander, formula);
}

static int expand_metric(struct expander *expander, const struct upmc_definition *item)
{
	FILE *copy = expander->parser.copy;
	int err;

	if (!needs_parentheses(expander, item->formula))
		return expand_definition(expander, item);
	fputc('(', copy);
	err = expand_definition(expander, item);
	fputc(')', copy);
	return err;
}

static int expand_word(struct expander *expander, const char *word)
{
	const struct upmc_definition *item;
	int err;

	if (upmc_same_name(word, UPMC_TIME)) {
		if (fputs(UPMC_TIME, expander->parser.copy) < 0)
			return upmc_no_memory();
		upmc_directions_push_count(&expander->directions, UPMC_BETTER_UNKNOWN);
		return 0;
	}
	if (expander->is_builtin)
		item = upmc_definition_find_builtin(expander->all, word);
	else
		item = upmc_definition_find(expander->all, word);
	if (item)
		return expand_metric(expander, item);
	if (upmc_definition_exists(expander->all, word, expander->is_builtin))
		return fail_no_formula(word);
	if (!expander->is_builtin) {
		err = upmc_check_typo(expander->all, word);
		if (err)
			return err;
	}
	upmc_directions_push_count(&expander->directions, UPMC_BETTER_UNKNOWN);
	return expand_event(expander, word);
}

static int expand_name(struct upmc_parser *parser)
{
	struct expander *expander = (struct expander *)parser;
	size_t length = name_length(parser->at);
	char word[MAX_NAME];

	if (length >= sizeof(word) || ftell(parser->copy) > UPMC_MAX_FORMULA_BYTES)
		return upmc_fail(
			-E2BIG,
			"it is over the limit of %d bytes when written out, or has a name of over %d",
			UPMC_MAX_FORMULA_BYTES, MAX_NAME - 1);
	memcpy(word, parser->at, length);
	word[length] = '\0';
	cut_at_minus(expander, word);
	parser->at += strlen(word);
	return expand_word(expander, word);
}

static void note_number(struct upmc_parser *parser, double value)
{
	upmc_directions_push_number(&((struct expander *)parser)->directions, value);
}

static int note_operator(struct upmc_parser *parser, enum upmc_operator op)
{
	upmc_directions_operate(&((struct expander *)parser)->directions, op);
	return 0;
}

/* Expands @item, or for NULL the text that the parser is at. */
static int expand(struct expander *expander, const struct upmc_definition *item)
{
	struct upmc_parser *parser = &expander->parser;
	struct upmc_expansion *out = expander->out;
	size_t size;
	int err;

	*out = (struct upmc_expansion){ 0 };
	parser->name = expand_name;
	parser->number = note_number;
	parser->operate = note_operator;
	parser->copy = open_memstream(&out->formula, &size);
	if (!parser->copy)
		return upmc_no_memory();
	if (item)
		err = expand_definition(expander, item);
	else
		err = upmc_parse_formula(parser);
	if (fclose(parser->copy))
		return upmc_no_memory();
	if (err)
		return err;
	if (size > UPMC_MAX_FORMULA_BYTES)
		return upmc_fail(-E2BIG, "it is over the limit of %d bytes when written out",
				 UPMC_MAX_FORMULA_BYTES);
	out->better = upmc_directions_top(&expander->directions)->better;
	return 0;
}

int upmc_expand_text(struct upmc_expansion *expansion, struct upmc_definitions *all,
		     const char **text, const char *levels)
{
	struct expander expander = {
		.parser.at = *text, .out = expansion, .all = all, .levels = levels
	};
	int err = expand(&expander, NULL);

	*text = expander.parser.at;
	return err;
}

int upmc_expand_untried(struct upmc_expansion *expansion, struct upmc_definitions *all,
			const struct upmc_definition *item, const char *levels)
{
	struct expander expander = { .out = expansion, .all = all, .levels = levels };

	return expand(&expander, item);
}

/* Only opening an event shows that the CPU lacks it. Other errors come again when it is counted. */
int upmc_expand_definition(struct upmc_expansion *expansion, struct upmc_definitions *all,
			   const struct upmc_definition *item, const char *levels)
{
	static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };
	int err = upmc_expand_untried(expansion, all, item, levels);

	if (err)
		return err;
	for (size_t i = 0; i < expansion->nr_events; i++) {
		struct upmc_set *set;

		err = upmc_open(&set, expansion->events[i], &stopped);
		upmc_close(set);
		if (err == -EOPNOTSUPP)
			return err;
	}
	return 0;
}

void upmc_expansion_free(struct upmc_expansion *expansion)
{
	free(expansion->formula);
	while (expansion->nr_events)
		free(expansion->events[--expansion->nr_events]);
	expansion->formula = NULL;
}
