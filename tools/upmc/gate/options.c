// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The metrics that the gate compares, and their thresholds. */
#include <math.h>
#include <string.h>

#include "command.h"
#include "gate/gate.h"

struct gate gate = { .usual.threshold = INFINITY };

/* Until a metric is given a threshold of its own, that is NAN. */
static struct criterion *criterion_for(const char *typed, size_t length)
{
	char *copy = must(strndup(typed, length)), *name = metric_name(copy);
	size_t i = 0;

	free(copy);
	while (i < gate.nr_criteria && strcasecmp(gate.criteria[i].metric, name) != 0)
		i++;
	if (i < gate.nr_criteria || !*name) {
		bool empty = !*name;

		free(name);
		return empty ? NULL : &gate.criteria[i];
	}
	gate.criteria = grow(gate.criteria, gate.nr_criteria++, sizeof(*gate.criteria));
	gate.criteria[i] = (struct criterion){ name, NAN, !strcasecmp(name, "ipc") };
	return &gate.criteria[i];
}

/* A comma between slashes belongs to its event. */
int parse_metrics(const char *text)
{
	const char *start = text;
	bool in_terms = false, any = false;

	do {
		in_terms ^= *text == '/';
		if (!*text || (*text == ',' && !in_terms)) {
			any |= criterion_for(start, text - start) != NULL;
			start = text + 1;
		}
	} while (*text++);
	gate.metrics_given = true;
	return any ? 0 : usage_error("--metric needs the name of an event, a metric or time");
}

static int parse_threshold(const char *option, const char *text, bool more_is_better)
{
	const char *equals = strrchr(text, '='), *number = equals ? equals + 1 : text;
	struct criterion *criterion = equals ? criterion_for(text, equals - text) : &gate.usual;
	char *end;
	double threshold = strtod(number, &end);

	if (!criterion || (more_is_better && !equals) || end == number ||
	    end[strspn(end, "% \t\r\n")] || !isfinite(threshold) || threshold < 0)
		return usage_error("%s takes a percentage such as %s, not \"%s\"", option,
				   more_is_better ? "ipc=2%" : "2% or instructions=0.5%", text);
	criterion->threshold = threshold;
	criterion->more_is_better = more_is_better;
	return 0;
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
