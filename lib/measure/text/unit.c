// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "text/number.h"
#include "text/quantity.h"
#include "text/unit.h"

struct upmc_unit upmc_time_unit(double ns)
{
	static const struct upmc_unit larger[] = { { "s", 1e9 }, { "ms", 1e6 }, { "us", 1e3 } };

	for (size_t i = 0; i < sizeof(larger) / sizeof(*larger); i++)
		if (fabs(ns) >= larger[i].size)
			return larger[i];
	return (struct upmc_unit){ "ns", 1 };
}

struct upmc_unit upmc_unit_for(const char *quantity, double typical)
{
	if (upmc_counts_nanoseconds(quantity))
		return upmc_time_unit(typical);
	return (struct upmc_unit){ "", 1 };
}

/* A scaled figure keeps four digits, so that a change of a tenth of a percent still shows. */
int upmc_decimals_in(double count, struct upmc_unit unit)
{
	double value = fabs(count) / unit.size;

	if (unit.size == 1 || value < 0.01)
		return upmc_decimals(value);
	if (value >= 1000)
		return 0;
	if (value >= 100)
		return 1;
	if (value >= 10)
		return 2;
	return 3;
}

const char *upmc_format_amount(char text[UPMC_FIGURE_SIZE], double count, struct upmc_unit unit)
{
	const char *space = "";

	if (*unit.name)
		space = " ";
	if (isnan(count))
		snprintf(text, UPMC_FIGURE_SIZE, "-");
	else
		snprintf(text, UPMC_FIGURE_SIZE, "%.*f%s%s", upmc_decimals_in(count, unit),
			 count / unit.size, space, unit.name);
	return text;
}

void upmc_table_amount(struct upmc_table *table, double count, struct upmc_unit unit)
{
	char text[UPMC_FIGURE_SIZE];

	upmc_table_value(table, count, "%s", upmc_format_amount(text, count, unit));
}

void upmc_table_scaled(struct upmc_table *table, double count, struct upmc_unit unit)
{
	unit.name = "";
	upmc_table_amount(table, count, unit);
}
