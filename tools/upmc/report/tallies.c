// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counters and timers, for people. */
#include <inttypes.h>

#include "report/counts.h"
#include "report/report.h"

static void add_timer(struct upmc_table *table, const struct tally *timer)
{
	upmc_table_cell(table, "%" PRIu64, timer->starts);
	add_count(table, UPMC_TIME, timer->total.elapsed_ns);
	add_count(table, UPMC_TIME, timer->total.cpu_ns);
	add_count(table, UPMC_TIME, timer->lap.elapsed_ns);
	add_count(table, UPMC_TIME, timer->lap.cpu_ns);
}

static void output_kind(const struct merged *merged, const struct view *view, bool timers,
			const char *const *headings)
{
	struct upmc_table table = { 0 };
	bool any = false;

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", *headings++);
	if (merged->apart)
		upmc_table_column(&table, UPMC_COLUMN_TEXT, "PROCESS");
	while (*headings)
		upmc_table_column(&table, UPMC_COLUMN_FIGURE, "%s", *headings++);
	for (size_t i = 0; i < merged->nr_tallies; i++) {
		const struct tally *tally = merged->tallies[i];

		if (tally->is_timer != timers || !shows_tally(view, tally))
			continue;
		any = true;
		upmc_table_cell(&table, "%s", tally->name);
		if (merged->apart)
			upmc_table_cell(&table, "%s", condition(tally->file, "pid"));
		if (timers)
			add_timer(&table, tally);
		else
			upmc_table_cell(&table, "%" PRId64, tally->value);
	}
	if (any) {
		output_gap();
		output_table(&table);
	}
	upmc_table_free(&table);
}

void output_tallies(const struct merged *merged, const struct view *view)
{
	static const char *const counter[] = { "COUNTER", "VALUE", NULL };
	static const char *const timer[] = { "TIMER",	    "STARTS",  "ELAPSED", "CPU",
					     "LAP ELAPSED", "LAP CPU", NULL };

	output_kind(merged, view, false, counter);
	output_kind(merged, view, true, timer);
}
