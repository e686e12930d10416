// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What the gate compares, and the threshold of each. */
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/gate.h"

struct gate gate = { .usual.threshold = INFINITY };

static struct criterion *find_criterion(const char *name)
{
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (!strcasecmp(gate.criteria[i].name, name))
			return &gate.criteria[i];
	return NULL;
}

/* Until a criterion is given a threshold of its own, that is NAN. */
static struct criterion *add_criterion(const char *name)
{
	struct criterion *criterion;

	gate.criteria = grow(gate.criteria, gate.nr_criteria, sizeof(*gate.criteria));
	criterion = &gate.criteria[gate.nr_criteria++];
	criterion->name = must(strdup(name));
	criterion->threshold = NAN;
	criterion->more_is_better = !strcasecmp(name, "ipc");
	return criterion;
}

/* Finds or adds the criterion that a user typed. Gives NULL for an empty name. */
static struct criterion *criterion_for(const char *typed, size_t length)
{
	char *copy = must(strndup(typed, length)), *name = clean_name(copy);
	struct criterion *criterion = find_criterion(name);

	if (!criterion && *name)
		criterion = add_criterion(name);
	free(name);
	free(copy);
	return criterion;
}

/* A comma between slashes belongs to its event. */
static size_t name_length(const char *text)
{
	bool in_terms = false;
	size_t length = 0;

	for (; text[length]; length++) {
		if (text[length] == '/')
			in_terms = !in_terms;
		if (text[length] == ',' && !in_terms)
			break;
	}
	return length;
}

int parse_names(const char *text)
{
	bool any = false;

	while (*text) {
		size_t length = name_length(text);

		if (criterion_for(text, length))
			any = true;
		text += length;
		if (*text == ',')
			text++;
	}
	if (!any)
		return usage_error("--metric needs the name of an event, a metric or time");
	gate.names_given = true;
	return 0;
}

static bool parse_percentage(const char *text, double *percent)
{
	char *end;

	*percent = strtod(text, &end);
	if (end == text || end[strspn(end, "% \t\r\n")])
		return false;
	return isfinite(*percent) && *percent >= 0;
}

static int parse_threshold(const char *option, const char *text, bool more_is_better)
{
	const char *equals = strrchr(text, '=');
	struct criterion *criterion = NULL;

	if (equals)
		criterion = criterion_for(text, equals - text);
	else if (!more_is_better)
		criterion = &gate.usual;
	if (!criterion)
		goto refuse;
	if (!parse_percentage(equals ? equals + 1 : text, &criterion->threshold))
		goto refuse;
	criterion->more_is_better = more_is_better;
	return 0;

refuse:
	return usage_error("%s takes a percentage such as %s, not \"%s\"", option,
			   more_is_better ? "ipc=2%" : "2% or instructions=0.5%", text);
}

int parse_fail_above(const char *text)
{
	return parse_threshold("--fail-above", text, false);
}

int parse_fail_below(const char *text)
{
	return parse_threshold("--fail-below", text, true);
}

int parse_filter(const char *text)
{
	if (gate.filter)
		return usage_error("--filter is given twice");
	gate.filter = text;
	if (regcomp(&gate.regex, text, REG_EXTENDED | REG_NOSUB))
		return usage_error("the filter \"%s\" is not a regular expression", text);
	return 0;
}
