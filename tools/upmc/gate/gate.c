// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "gate/chart.h"
#include "gate/closing.h"
#include "gate/comment.h"
#include "gate/functions.h"
#include "gate/gate.h"
#include "gate/tables.h"

static int show_as_text(const void *arg)
{
	const struct suite *suite = arg;
	json_t *rows = describe_comparisons(suite), *functions = describe_changed_functions(suite);
	char *line = closing_line(suite);

	if (suite->nr_inputs == NR_SIDES)
		output_title("%s against %s", suite->inputs[NEW].name, suite->inputs[OLD].name);
	else
		output_title("%zu commands against %s", suite->nr_inputs - 1,
			     suite->inputs[OLD].name);
	name_old_command(suite);
	output_comparisons(suite, rows, false);
	draw_changes(suite, rows);
	if (json_array_size(rows))
		output_gap();
	output_functions(suite, functions);
	if (json_array_size(functions))
		output_gap();
	output_line("%s", line);
	json_decref(rows);
	json_decref(functions);
	free(line);
	return suite_status(suite);
}

static int show_as_comment(const void *suite)
{
	output_comment(suite);
	return suite_status(suite);
}

/* CSV has no place for the verdict, and the log of a job that fails should say why. */
static int show_as_records(const void *arg)
{
	const struct suite *suite = arg;
	json_t *rows = describe_comparisons(suite), *functions = describe_all_functions(suite);
	int status = suite_status(suite);
	char *line = closing_line(suite);

	output_members(json_pack("{si ss so}", "status", status, "verdict", suite_verdict(suite),
				 "summary", json_text(line)));
	json_array_extend(rows, functions);
	output_gate_records(rows);
	if (status != EXIT_SUCCESS)
		print_error("%s", line);
	json_decref(rows);
	json_decref(functions);
	free(line);
	return status;
}

int show_suite(const struct suite *suite)
{
	static const struct forms forms = { .text = show_as_text,
					    .comment = show_as_comment,
					    .records = show_as_records };

	for (size_t i = 0; i < suite->remarks.warnings.nr; i++)
		print_error("%s", suite->remarks.warnings.items[i]);
	return output_offer(&forms, suite);
}
