// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc ps: every user's open sets. */
#include "command.h"
#include "machine/sets.h"

static int add_row(const struct upmc_set_info *set, void *rows)
{
	rows_add(rows, json_set(set));
	return 0;
}

static int ps(int nr_operands, char **operands)
{
	struct column columns[NR_SET_COLUMNS + 1] = { 0 };
	const struct layout layout = { .table = columns, .csv = columns, .json = "sets" };
	struct rows rows;

	describe_set_columns(columns, false);
	rows_begin(&rows, &layout);
	if (upmc_list_sets(add_row, &rows)) {
		rows_discard(&rows);
		return fail("%s", upmc_errmsg());
	}
	rows_end(&rows);
	return EXIT_SUCCESS;
}

COMMAND(ps) = {
	.name = "ps",
	.summary = "List the open sets, with their owners and events",
	.details = "It needs the module and CAP_PERFMON. Sets that perf serves are not shown.",
	.formats = { &csv_writer },
	.run = ps,
};
