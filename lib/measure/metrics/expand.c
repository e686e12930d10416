// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "base/error.h"
#include "base/locale.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "metrics/expand.h"
#include "metrics/formula.h"

#define MAX_NAME 512

/* NOLINTBEGIN(misc-no-recursion): the parser's depth bounds it. */

struct expander {
	struct upmc_parser parser;
	struct upmc_expansion *out;
	struct upmc_definitions *all;
	const char *levels;
	bool of_one_model; /* the formula comes from a section for certain CPUs */
};

static void expand_definition(struct expander *expander, const struct upmc_definition *item)
{
	struct upmc_parser *parser = &expander->parser;
	bool of_one_model = expander->of_one_model;
	const char *at = parser->at;

	parser->at = item->formula;
	expander->of_one_model = item->cpus && strncmp(item->cpus, "any_", strlen("any_")) != 0;
	upmc_formula_parse(parser);
	if (!parser->err && *parser->at)
		parser->err = upmc_fail(-EINVAL, "expected an operator at \"%.40s\"", parser->at);
	expander->of_one_model = of_one_model;
	parser->at = at;
}

static int note_event(struct expander *expander, const char *name)
{
	struct upmc_expansion *out = expander->out;

	fputs(name, expander->parser.copy);
	for (size_t i = 0; i < out->nr_events; i++)
		if (upmc_same_name(out->events[i], name))
			return 0;
	if (out->nr_events == UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "it needs more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	out->events[out->nr_events] = strdup(name);
	return out->events[out->nr_events++] ? 0 : upmc_no_memory();
}

/* A formula for one core type must not be counted on another, wherever the thread is by then. */
static int add_event(struct expander *expander, const char *typed)
{
	const char *pmu = expander->all->pmu;
	struct upmc_event_list *list;
	char name[2 * MAX_NAME];
	int err = upmc_event_list_parse(&list, typed, 0);
	const struct upmc_event *event = err ? NULL : list->events;
	bool bind = event && expander->of_one_model && event->class == UPMC_CLASS_HARDWARE &&
		    !strpbrk(typed, "/:");

	if (!event)
		return err;
	snprintf(name, sizeof(name), "%s%s%s%s%s", bind ? pmu : "", bind && *pmu ? "/" : "",
		 event->name, bind && *pmu ? "/" : "",
		 event->abi.flags & UPMC_BOTH_LEVELS ? "" : expander->levels);
	upmc_event_list_free(list);
	if (bind && !*pmu && upmc_arch_cores_differ())
		return upmc_fail(
			-EOPNOTSUPP,
			"it is for one core type, and the kernel does not tell this machine's apart");
	return note_event(expander, name);
}

static int expand_word(struct expander *expander, const char *word)
{
	const struct upmc_definition *item = upmc_definition_find(expander->all, word);
	struct upmc_parser *parser = &expander->parser;
	bool simple;

	if (upmc_same_name(word, UPMC_TIME))
		return fputs(UPMC_TIME, parser->copy) < 0 ? upmc_no_memory() : 0;
	for (size_t i = 0; !item && i < expander->all->nr; i++)
		if (!expander->all->items[i].is_cpu &&
		    upmc_same_name(expander->all->items[i].name, word))
			return upmc_fail(-EOPNOTSUPP, "\"%.100s\" has no formula for this CPU",
					 word);
	if (!item)
		return add_event(expander, word);
	simple = !strpbrk(item->formula, "+-*/");
	fputs(simple ? "" : "(", parser->copy);
	expand_definition(expander, item);
	fputs(simple ? "" : ")", parser->copy);
	return parser->err;
}

/* The length of the name at @text, with its hyphens, or with the terms that follow a PMU's name. */
static size_t name_length(const char *text)
{
	struct upmc_pmu_info pmu;
	char word[MAX_NAME];
	size_t length = 0;

	while (upmc_is_name_character(text[length]) ||
	       (text[length] == '=' && memchr(text, ':', length)) ||
	       (text[length] == '-' && upmc_is_name_character(text[length + 1])))
		length++;
	snprintf(word, sizeof(word), "%.*s", (int)length, text);
	if (text[length] != '/' || !strchr(text + length + 1, '/') ||
	    !(upmc_same_name(word, "cpu") || upmc_pmu_by_name(&pmu, word)))
		return length;
	length = strchr(text + length + 1, '/') + 1 - text;
	return length + strspn(text + length, ":uk");
}

/* A hyphen may be a minus sign. The longest name that means something wins. */
static double expand_name(struct upmc_parser *parser)
{
	size_t length = name_length(parser->at);
	char word[MAX_NAME], *hyphen, *message = NULL;
	int err;

	if (length >= sizeof(word) || ftell(parser->copy) > UPMC_MAX_FORMULA_BYTES) {
		parser->err = upmc_fail(
			-E2BIG,
			"it is over the limit of %d bytes when written out, or has a name of over %d",
			UPMC_MAX_FORMULA_BYTES, MAX_NAME - 1);
		return 0;
	}
	snprintf(word, sizeof(word), "%.*s", (int)length, parser->at);
	while ((err = expand_word((struct expander *)parser, word)) == -ENOENT && !parser->err &&
	       !strchr(word, '/') && (hyphen = strrchr(word, '-'))) {
		message = message ?: strdup(upmc_errmsg());
		*hyphen = '\0';
	}
	parser->err = err == -ENOENT && message ? upmc_fail(err, "%s", message) : err;
	parser->at += strlen(word);
	free(message);
	return 0;
}

/* NOLINTEND(misc-no-recursion) */

static int expand(struct expander *expander, const struct upmc_definition *item)
{
	struct upmc_parser *parser = &expander->parser;
	struct upmc_expansion *out = expander->out;
	size_t size;

	*out = (struct upmc_expansion){ 0 };
	parser->name = expand_name;
	parser->copy = open_memstream(&out->formula, &size);
	if (!parser->copy)
		return upmc_no_memory();
	if (item)
		expand_definition(expander, item);
	else
		upmc_formula_parse(parser);
	if (fclose(parser->copy))
		return upmc_no_memory();
	if (!parser->err && size > UPMC_MAX_FORMULA_BYTES)
		return upmc_fail(-E2BIG, "it is over the limit of %d bytes when written out",
				 UPMC_MAX_FORMULA_BYTES);
	return parser->err;
}

int upmc_expand_text(struct upmc_expansion *expansion, struct upmc_definitions *all,
		     const char **text, const char *levels)
{
	struct expander expander = { { .at = *text }, expansion, all, levels, false };
	int err = expand(&expander, NULL);

	*text = expander.parser.at;
	return err;
}

/* Only opening an event shows that the CPU lacks it. Other errors come again when it is counted. */
int upmc_expand_definition(struct upmc_expansion *expansion, struct upmc_definitions *all,
			   const struct upmc_definition *item, const char *levels)
{
	static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };
	struct expander expander = { { .at = "" }, expansion, all, levels, false };
	int err = expand(&expander, item);

	for (size_t i = 0; !err && i < expansion->nr_events; i++) {
		struct upmc_set *set;

		err = upmc_open(&set, expansion->events[i], &stopped) == -EOPNOTSUPP ? -EOPNOTSUPP :
										       0;
		upmc_close(set);
	}
	return err;
}

void upmc_expansion_free(struct upmc_expansion *expansion)
{
	free(expansion->formula);
	while (expansion->nr_events)
		free(expansion->events[--expansion->nr_events]);
	expansion->formula = NULL;
}
