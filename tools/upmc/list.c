// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc list: the events of this machine. */
#include <upmc/events.h>

#include "command.h"
#include "output.h"

static int list(int nr_operands, char **operands)
{
	struct upmc_table table = { 0 };
	char **names;
	int nr = upmc_events_split(operands[0], &names);

	if (nr < 0)
		return fail("%s", upmc_errmsg());
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "EVENT");
	for (int i = 0; i < nr; i++)
		upmc_table_cell(&table, "%s", names[i]);
	print_table(&table);
	upmc_table_free(&table);
	free(names);
	return EXIT_SUCCESS;
}

COMMAND(list) = {
	.name = "list",
	.operands = "EVENTS",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "List events",
	.csv = true,
	.run = list,
};
