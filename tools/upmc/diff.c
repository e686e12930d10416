// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc diff: how benchmarks changed, with an exit status for CI. */
#include <string.h>

#include "../../lib/text/number.h"
#include "command.h"
#include "compare.h"
#include "output.h"
#include "rows.h"

#define EXIT_REGRESSION 1
#define EXIT_UNREADABLE 2
#define EXIT_INCOMPARABLE 3

static const char *const side_names[NR_SIDES] = { "OLD", "NEW" };

static const char *metric_option;
static double threshold = INFINITY;

static int parse_threshold(const char *text)
{
	char *end;

	threshold = strtod(text, &end);
	if (end == text || end[strspn(end, "% \t\r\n")] || !isfinite(threshold) || threshold < 0)
		return usage_error(
			"--fail-above takes a percentage such as 2%% or 0.5%%, not \"%s\"", text);
	return 0;
}

static bool regressed(const struct comparison *item)
{
	return item->verdict == VERDICT_WORSE && item->change > threshold;
}

static const char *verdict_name(const struct comparison *item)
{
	static const char *const names[] = {
		[VERDICT_SAME] = "within noise",
		[VERDICT_BETTER] = "better",
		[VERDICT_WORSE] = "worse",
		[VERDICT_ADDED] = "added",
		[VERDICT_INCOMPARABLE] = "cannot compare",
	};

	return regressed(item) ? "regression" : names[item->verdict];
}

static void add_percent(struct upmc_table *table, double percent, bool sign)
{
	if (isnan(percent))
		upmc_table_cell(table, "-");
	else
		upmc_table_cell(table, sign ? "%+.2f%%" : "%.2f%%", percent);
}

static void add_for_people(struct upmc_table *table, const struct comparison *item)
{
	upmc_table_cell(table, "%s", item->name);
	upmc_table_figure(table, item->sides[OLD].median);
	upmc_table_figure(table, item->sides[NEW].median);
	add_percent(table, item->change, true);
	add_percent(table, item->noise, false);
	upmc_table_cell(table, "%zu/%zu", item->sides[OLD].nr_runs, item->sides[NEW].nr_runs);
	if (item->reason)
		upmc_table_cell(table, "%s: %s in %s", verdict_name(item), item->reason,
				side_names[item->at_fault]);
	else
		upmc_table_cell(table, "%s", verdict_name(item));
}

static void print_for_people(const struct comparisons *all, const char *metric)
{
	const char *unit = strcasecmp(metric, UPMC_TIME) == 0 ? "ns" : metric;
	struct upmc_table table = { 0 };

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "OLD %s", unit);
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "NEW %s", unit);
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "CHANGE");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "NOISE");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "RUNS");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "VERDICT");
	for (size_t i = 0; i < all->nr; i++)
		add_for_people(&table, all->items[i]);
	if (all->nr)
		print_table(&table);
	upmc_table_free(&table);
}

/* json_real() gives NULL for what is not finite, and that becomes null. */
static json_t *describe(const struct comparison *item, const char *metric)
{
	return must(json_pack(
		"{so so ss so so? so? so? so? sI sI}", "name", json_text(item->name), "metric",
		json_text(metric), "verdict", verdict_name(item), "reason",
		item->reason ? json_sprintf("%s in %s", item->reason, side_names[item->at_fault]) :
			       json_null(),
		"old", json_real(item->sides[OLD].median), "new",
		json_real(item->sides[NEW].median), "change_percent", json_real(item->change),
		"noise_percent", json_real(item->noise), "old_runs",
		(json_int_t)item->sides[OLD].nr_runs, "new_runs",
		(json_int_t)item->sides[NEW].nr_runs));
}

static void print_for_programs(const struct comparisons *all, const char *metric, int status)
{
	static const char *const keys[] = { "name",	      "metric",	       "verdict",
					    "reason",	      "old",	       "new",
					    "change_percent", "noise_percent", "old_runs",
					    "new_runs" };
	struct rows rows = rows_start(keys, ARRAY_SIZE(keys), 4);

	for (size_t i = 0; i < all->nr; i++)
		rows_add(&rows, describe(all->items[i], metric));
	rows_finish(&rows, json_pack("{si}", "status", status));
}

static const struct result_file *first_with_benchmarks(const struct results *side)
{
	for (size_t i = 0; i < side->nr; i++) {
		if (side->files[i].result->benchmarks)
			return &side->files[i];
	}
	return NULL;
}

static bool same_machine(const struct result_file *first, const struct results *side)
{
	for (const struct result_file *file = side->files; file < side->files + side->nr; file++) {
		const char *key = file->result->benchmarks ? machine_difference(first, file) : NULL;

		if (!key)
			continue;
		print_error(
			"cannot compare different machines: %s is \"%s\" in %s and \"%s\" in %s%s",
			key, condition(first, key), first->path, condition(file, key), file->path,
			strcmp(key, "core_type") == 0 ? "; run both with the same --cpu" : "");
		return false;
	}
	return true;
}

static bool comparable(const struct results sides[NR_SIDES], char **operands)
{
	static const char *const keys[] = { "kernel", "governor", "smt", "backend" };
	const struct result_file *old = first_with_benchmarks(&sides[OLD]);
	const struct result_file *new = first_with_benchmarks(&sides[NEW]);

	if (!old || !new) {
		print_error("cannot compare: %s holds no benchmarks", operands[old ? NEW : OLD]);
		return false;
	}
	if (!same_machine(old, &sides[OLD]) || !same_machine(old, &sides[NEW]))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(condition(old, keys[i]), condition(new, keys[i])) != 0)
			print_error("warning: %s changed from %s to %s", keys[i],
				    condition(old, keys[i]), condition(new, keys[i]));
	}
	return true;
}

static char *choose_metric(const struct results *old)
{
	const struct result_file *file = first_with_benchmarks(old);

	if (metric_option)
		return metric_name(metric_option);
	return metric_name(!file || upmc_metric_find(file->result->benchmarks, "cycles") ?
				   "cycles" :
				   UPMC_TIME);
}

static int run_comparison(const struct results sides[NR_SIDES], char **operands)
{
	char *metric = choose_metric(&sides[OLD]);
	size_t regressions = 0, incomparable = 0, compared = 0;
	struct comparisons all = { 0 };
	int status = EXIT_SUCCESS;

	if (comparable(sides, operands))
		all = compare(sides, metric);
	for (size_t i = 0; i < all.nr; i++) {
		regressions += regressed(all.items[i]);
		incomparable += all.items[i]->verdict == VERDICT_INCOMPARABLE;
		compared += all.items[i]->verdict != VERDICT_ADDED;
	}
	/* A regression is certain, so it is not hidden behind what could not be compared. */
	if (regressions)
		status = EXIT_REGRESSION;
	else if (incomparable || !compared)
		status = EXIT_INCOMPARABLE;

	if (output_format == OUTPUT_TABLE)
		print_for_people(&all, metric);
	else
		print_for_programs(&all, metric, status);
	if (regressions)
		print_error("%s rose by more than %g%% in %zu of %zu benchmarks", metric, threshold,
			    regressions, compared);
	if (incomparable)
		print_error("cannot compare %s in %zu of %zu benchmarks", metric, incomparable,
			    compared);
	comparisons_free(&all);
	free(metric);
	return status;
}

static int diff(int nr_operands, char **operands)
{
	struct results sides[NR_SIDES] = { 0 };
	int status = EXIT_UNREADABLE;

	if (results_add(&sides[OLD], operands[OLD]) && results_add(&sides[NEW], operands[NEW]))
		status = run_comparison(sides, operands);
	results_free(&sides[OLD]);
	results_free(&sides[NEW]);
	return status;
}

COMMAND(diff) = {
	.name = "diff",
	.operands = "OLD NEW",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Compare the medians of two benchmark results",
	.details = "Each side is a result file or a folder of runs. The exit status is 0 for a pass, 1 for a\n"
		   "regression, 2 for a bad command line or file, and 3 if something cannot be compared.",
	.csv = true,
	.options = {
		{ "metric", 'm', "EVENT", "compare this event or time; by default cycles, if OLD has them", .value = &metric_option },
		{ "fail-above", 'f', "PERCENT", "fail if a median rose by more than this and the noise", .parse = parse_threshold },
	},
	.run = diff,
};
