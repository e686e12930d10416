// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc ps: every user's open sets. */
#include "command.h"
#include "sets.h"

static int add_row(const struct upmc_set_info *set, void *table)
{
	add_set_cells(table, set);
	return 0;
}

static int add_object(const struct upmc_set_info *set, void *array)
{
	json_array_append_new(array, json_set(set));
	return 0;
}

static int ps(int nr_operands, char **operands)
{
	struct upmc_table table = { 0 };
	json_t *sets = json_array();
	bool json = output_format == OUTPUT_JSON;
	int err;

	add_set_columns(&table, false);
	err = json ? upmc_list_sets(add_object, sets) : upmc_list_sets(add_row, &table);
	if (err)
		print_error("%s", upmc_errmsg());
	else if (json)
		print_json(json_pack("{sO}", "sets", sets));
	else
		print_table(&table);
	json_decref(sets);
	upmc_table_free(&table);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

COMMAND(ps) = {
	.name = "ps",
	.summary = "List the open sets, with their owners and events",
	.details = "It needs the module and CAP_PERFMON. Sets that perf serves are not shown.",
	.csv = true,
	.run = ps,
};
