/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The units in which people read times. Figures that are to be compared share one. */
#ifndef UPMC_TEXT_UNIT_H
#define UPMC_TEXT_UNIT_H

#include "text/table.h"

struct upmc_unit {
	const char *name; /* such as "ms"; empty for a plain count */
	double size; /* what one of it is in the quantity's own counts */
};

/* Gives the largest of ns, us, ms and s that is no more than @ns. */
struct upmc_unit upmc_time_unit(double ns);

/* Gives the unit for counts of @quantity that are about @typical. Only times are ever scaled. */
struct upmc_unit upmc_unit_for(const char *quantity, double typical);

/* How many decimals @count has in @unit. */
int upmc_decimals_in(double count, struct upmc_unit unit);

/* Adds @count in @unit, as "1.520", for a row or a column that names the unit. NAN gives a dash. */
void upmc_table_scaled(struct upmc_table *table, double count, struct upmc_unit unit);

/* The same with the unit's name, as "1.520 ms". */
void upmc_table_amount(struct upmc_table *table, double count, struct upmc_unit unit);

/* Writes what upmc_table_amount() adds, and returns @text. */
const char *upmc_format_amount(char text[UPMC_FIGURE_SIZE], double count, struct upmc_unit unit);

#endif /* UPMC_TEXT_UNIT_H */
