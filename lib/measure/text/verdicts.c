// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "text/benchmarks.h"
#include "text/number.h"
#include "text/verdicts.h"

bool upmc_has_verdict(const struct upmc_benchmark *benchmark)
{
	return benchmark->metrics && benchmark->metrics->evidence;
}

bool upmc_has_leak(const struct upmc_benchmark *benchmark)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		if (series->evidence && series->evidence->leak)
			return true;
	return false;
}

const char *upmc_verdict(bool leak)
{
	return leak ? "leak" : "no leak found";
}

/* The test's own name is that of the benchmark, less the class. */
static int name_length(const struct upmc_benchmark *benchmark)
{
	const char *slash = strrchr(benchmark->name, '/');

	if (!slash)
		return (int)strlen(benchmark->name);
	return (int)(slash - benchmark->name);
}

static void add_columns(struct upmc_table *table)
{
	upmc_table_column(table, UPMC_COLUMN_TEXT, "CONSTANT TIME");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "VERDICT");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "BY");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "CLASS 1 - CLASS 0");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "COULD SEE");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "EVIDENCE");
}

static const char *finding_of(const struct upmc_evidence *evidence)
{
	if (evidence->leak)
		return ": differs";
	if (evidence->t > UPMC_LEAST_T)
		return ", but a set-up's traces can differ by as much";
	return "";
}

static void add_evidence(struct upmc_table *table, const struct upmc_metric *series)
{
	const struct upmc_evidence *evidence = series->evidence;
	const char *kind = evidence->exact ? "exact counts, " : "";
	const char *finding = finding_of(evidence);
	double size = fabs(evidence->difference);
	double resolution = isfinite(evidence->resolution) ? evidence->resolution : NAN;
	struct upmc_unit unit = upmc_unit_for(series->name, fmax(size, resolution));

	upmc_add_series_name(table, series, unit);
	upmc_table_value(table, evidence->difference, "%s%.*f", evidence->difference > 0 ? "+" : "",
			 upmc_decimals_in(size, unit), evidence->difference / unit.size);
	upmc_table_scaled(table, resolution, unit);
	if (isinf(evidence->t))
		upmc_table_cell(table, "%sin every sample%s", kind, finding);
	else if (evidence->exact && evidence->t == 0 && size == 0)
		upmc_table_cell(table, "%sequal", kind);
	else
		upmc_table_cell(table, "%st = %.1f%s", kind, evidence->t, finding);
}

static void add_verdict(struct upmc_table *table, const struct upmc_benchmark *benchmark)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		if (!series->evidence)
			continue;
		if (series == benchmark->metrics) {
			upmc_table_cell(table, "%.*s", name_length(benchmark), benchmark->name);
			upmc_table_cell(table, "%s", upmc_verdict(upmc_has_leak(benchmark)));
		} else {
			upmc_table_blank(table);
			upmc_table_blank(table);
		}
		add_evidence(table, series);
	}
}

bool upmc_tabulate_verdicts(struct upmc_table *table,
			    const struct upmc_benchmark *const *benchmarks, size_t n)
{
	bool any_passed = false;

	for (size_t i = 0; i < n; i++) {
		if (!upmc_has_verdict(benchmarks[i]))
			continue;
		if (!table->nr_columns)
			add_columns(table);
		add_verdict(table, benchmarks[i]);
		if (!upmc_has_leak(benchmarks[i]))
			any_passed = true;
	}
	return any_passed;
}
