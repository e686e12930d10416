// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc report: what result files hold. */
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "report/report.h"
#include "results/runs.h"

static bool per_thread, bars, latest, summary;
static const char *sort, *baseline;

/* Sorts each tree that has @metric. Gives whether any tree or benchmark has it. */
static bool sort_by(const char *metric, const struct results *results, struct merged *merged)
{
	bool found = false;

	for (size_t i = 0; i < merged->nr_trees; i++) {
		int position = tree_metric(merged->trees[i], metric);

		if (position >= 0)
			tree_sort(merged->trees[i], position);
		found |= position >= 0;
	}
	for (size_t i = 0; i < results->nr; i++) {
		for (const struct upmc_benchmark *item = results->files[i].result->benchmarks; item;
		     item = item->next)
			found |= upmc_metric_find(item, metric) != NULL;
	}
	return found;
}

static void introduce(const struct result_file *file, size_t others)
{
	static bool follows_another;

	if (follows_another)
		output_gap();
	follows_another = true;
	if (others)
		output_heading("%s and %zu more", file->path, others);
	else
		output_heading("%s", file->path);
	output_conditions(file->result);
}

/* Each file of benchmarks stands alone. All the others make one report. */
static void output_for_people(const struct results *results, const struct merged *merged,
			      const struct view *view)
{
	const struct result_file *first = NULL;
	size_t others = 0;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (file->result->benchmarks) {
			introduce(file, 0);
			output_benchmarks(file, view);
		} else if (first) {
			others++;
		} else {
			first = file;
		}
	}
	if (first)
		introduce(first, others);
	if (first && !merged->apart && count_runs(results) > 1)
		output_line("This adds up %zu runs; --latest shows the last alone.",
			    count_runs(results));
	if (first && !merged->nr_trees && !merged->nr_tallies) {
		output_gap();
		output_line("Nothing was measured.");
	}
	for (size_t i = 0; i < merged->nr_trees; i++)
		output_tree(merged->trees[i], merged->apart, view);
	output_tallies(merged);
}

/* These have no place in rows, and must not go unnoticed there. */
static void warn_of_trees(const struct merged *merged)
{
	for (size_t i = 0; i < merged->nr_trees; i++) {
		if (merged->trees[i]->first_error) {
			print_error("warning: region calls were refused; the first: %s",
				    merged->trees[i]->first_error);
			return;
		}
	}
}

static void warn_of_machines(const struct results *results)
{
	const struct result_file *first = NULL;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (!file->result->threads)
			continue;
		first = first ?: file;
		if (machine_difference(first, file)) {
			print_error(
				"warning: adding up regions of different machines: %s and %s differ in %s",
				first->path, file->path, machine_difference(first, file));
			return;
		}
	}
}

/* Gives the files with one in place of all that hold benchmarks. It borrows from @results. */
static struct results with_summary(const struct results *results, struct upmc_result *all_runs)
{
	struct results shown = { must(calloc(results->nr, sizeof(*shown.files))), 0 };
	bool added = false;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (!file->result->benchmarks) {
			shown.files[shown.nr++] = *file;
		} else if (!added) {
			added = true;
			all_runs->conditions = file->result->conditions;
			all_runs->formulas = file->result->formulas;
			shown.files[shown.nr++] = (struct result_file){ "summary of the runs",
									all_runs, file->written };
		}
	}
	return shown;
}

static bool any_has_baseline(const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		if (has_baseline(baseline, results->files[i].result))
			return true;
	return false;
}

static int show(const struct results *results, const struct results *shown)
{
	char *metric = sort ? metric_name(sort) : NULL;
	const struct view view = { metric, baseline,
				   bars || (output_is_plain_text() && isatty(STDOUT_FILENO)) };
	struct merged merged = merge(results, per_thread);
	int status = EXIT_SUCCESS;

	if (!per_thread)
		warn_of_machines(results);
	if (metric && !sort_by(metric, results, &merged)) {
		status = fail("cannot sort by \"%s\": %s has time and the events %s", metric,
			      results->files[0].path, condition(&results->files[0], "events"));
	} else if (baseline && !any_has_baseline(shown)) {
		status = fail("no benchmark is named \"%s\"", baseline);
	} else if (output_is_for_people()) {
		output_for_people(shown, &merged, &view);
	} else if (output_has_stacks() && !merged.nr_trees) {
		status = fail("%s holds no regions", results->files[0].path);
	} else {
		warn_of_trees(&merged);
		if (output_has_stacks())
			output_stacks(&merged, &view);
		else
			output_rows(shown, &merged, &view);
	}
	merged_free(&merged);
	free(metric);
	return status;
}

/* People get the summary unasked, unless it would mix machines. Programs get the rows that they ask for. */
static int summarise_and_show(const struct results *results)
{
	bool repeated = false, mixed = false;
	struct upmc_result *all_runs = summarise_runs(results, &repeated);
	struct results shown = { 0 };
	int status;

	for (size_t i = 1; i < results->nr; i++)
		mixed |= machine_difference(results->files, &results->files[i]) != NULL;
	if (summary && mixed)
		print_error("warning: summarising the runs of different machines");
	if (summary || (repeated && !mixed && !per_thread && output_is_for_people()))
		shown = with_summary(results, all_runs);
	status = show(results, shown.files ? &shown : results);
	free(shown.files);
	upmc_result_free(all_runs);
	return status;
}

static int report(int nr_operands, char **operands)
{
	struct results results = { 0 };
	int status = EXIT_SUCCESS;

	for (int i = 0; i < nr_operands; i++) {
		if (!results_add(&results, operands[i]))
			status = EXIT_FAILURE;
	}
	if (latest)
		keep_latest(&results);
	if (status == EXIT_SUCCESS && results.nr)
		status = summarise_and_show(&results);
	results_free(&results);
	return status;
}

COMMAND(report) = {
	.name = "report",
	.operands = "FILE...",
	.min_operands = 1,
	.max_operands = ANY_NUMBER,
	.summary = "Show the benchmarks, regions, counters and timers in result files",
	.details = "A folder stands for its .json files, and - for standard input. Regions are added up\n"
		   "over all threads and files, and a benchmark's runs are summarised.",
	.formats = { &csv_writer, &markdown_writer, &html_writer, &folded_writer },
	.options = {
		{ "per-thread", 't', NULL, "show each thread, process and run by itself", .flag = &per_thread },
		{ "sort", 's', "EVENT", "put the greatest first, by this event or by time", .value = &sort },
		{ "bars", 'b', NULL, "draw bars and histograms, as on a terminal", .flag = &bars },
		{ "baseline", 'B', "NAME", "also give each median as a multiple of this benchmark's", .value = &baseline },
		{ "latest", 'l', NULL, "leave out all but the last run of each program", .flag = &latest },
		{ "summary", 0, NULL, "summarise the runs in CSV and JSON too", .flag = &summary },
	},
	.run = report,
};
