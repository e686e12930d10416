// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counters and timers, for people. */
#include <inttypes.h>

#include "report/counts.h"
#include "report/report.h"

static void add_times(struct upmc_table *table, const struct view *view,
		      const struct upmc_times *times)
{
	if (shows_quantity(view, UPMC_TIME))
		add_count(table, UPMC_TIME, times->elapsed_ns);
	if (shows_quantity(view, TIMER_CPU_TIME))
		add_count(table, UPMC_TIME, times->cpu_ns);
}

static void add_timer(struct upmc_table *table, const struct view *view, const struct tally *timer)
{
	upmc_table_cell(table, "%" PRIu64, timer->starts);
	add_times(table, view, &timer->total);
	add_times(table, view, &timer->lap);
}

static void add_time_columns(struct upmc_table *table, const struct view *view, const char *prefix)
{
	if (shows_quantity(view, UPMC_TIME))
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%sELAPSED", prefix);
	if (shows_quantity(view, TIMER_CPU_TIME))
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%sCPU", prefix);
}

static void output_kind(const struct merged *merged, const struct view *view, bool timers)
{
	struct upmc_table table = { 0 };
	bool any = false;

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", timers ? "TIMER" : "COUNTER");
	if (merged->apart)
		upmc_table_column(&table, UPMC_COLUMN_TEXT, "PROCESS");
	if (timers) {
		upmc_table_column(&table, UPMC_COLUMN_FIGURE, "STARTS");
		add_time_columns(&table, view, "");
		add_time_columns(&table, view, "LAP ");
	} else {
		upmc_table_column(&table, UPMC_COLUMN_FIGURE, "VALUE");
	}
	for (size_t i = 0; i < merged->nr_tallies; i++) {
		const struct tally *tally = merged->tallies[i];

		if (tally->is_timer != timers || !shows_tally(view, tally))
			continue;
		any = true;
		upmc_table_cell(&table, "%s", tally->name);
		if (merged->apart)
			upmc_table_cell(&table, "%s", condition(tally->file, "pid"));
		if (timers)
			add_timer(&table, view, tally);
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
	output_kind(merged, view, false);
	output_kind(merged, view, true);
}
