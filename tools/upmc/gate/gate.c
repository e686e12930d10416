// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "gate/closing.h"
#include "gate/gate.h"
#include "gate/rows.h"

static int show_as_text(const void *arg)
{
	const struct suite *suite = arg;
	char *line = closing_line(suite);

	if (suite->nr_inputs == NR_SIDES)
		output_title("%s against %s", suite->inputs[NEW].name, suite->inputs[OLD].name);
	else
		output_title("%zu commands against %s", suite->nr_inputs - 1,
			     suite->inputs[OLD].name);
	output_comparisons(suite);
	if (suite->nr_comparisons)
		output_gap();
	output_line("%s", line);
	free(line);
	return suite_status(suite);
}

/* CSV has no place for the verdict, and the log of a job that fails should say why. */
static int show_as_records(const void *arg)
{
	const struct suite *suite = arg;
	int status = suite_status(suite);
	char *line = closing_line(suite);

	output_members(json_pack("{si ss so}", "status", status, "verdict", suite_verdict(suite),
				 "summary", json_text(line)));
	output_comparisons(suite);
	if (status != EXIT_SUCCESS)
		print_error("%s", line);
	free(line);
	return status;
}

int show_suite(const struct suite *suite)
{
	static const struct forms forms = { .text = show_as_text, .records = show_as_records };

	for (size_t i = 0; i < suite->remarks.warnings.nr; i++)
		print_error("%s", suite->remarks.warnings.items[i]);
	return output_offer(&forms, suite);
}
