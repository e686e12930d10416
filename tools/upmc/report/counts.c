// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>

#include "report/counts.h"
#include "text/unit.h"

void format_count(char text[UPMC_FIGURE_SIZE], const char *quantity, uint64_t count)
{
	struct upmc_unit unit = upmc_unit_for(quantity, (double)count);

	if (unit.size > 1)
		upmc_format_amount(text, (double)count, unit);
	else if (*unit.name)
		snprintf(text, UPMC_FIGURE_SIZE, "%" PRIu64 " %s", count, unit.name);
	else
		snprintf(text, UPMC_FIGURE_SIZE, "%" PRIu64, count);
}

void add_count(struct upmc_table *table, const char *quantity, uint64_t count)
{
	char text[UPMC_FIGURE_SIZE];

	format_count(text, quantity, count);
	/* A value takes memory, so it is kept only where the text does not tell it. */
	if (upmc_unit_for(quantity, (double)count).size > 1)
		upmc_table_value(table, (double)count, "%s", text);
	else
		upmc_table_cell(table, "%s", text);
}
