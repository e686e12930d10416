// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc report: what result files hold. */
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "report.h"

static bool per_thread, bars;
static const char *sort;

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

static void print_heading(const struct result_file *file, size_t others)
{
	static bool printed;

	if (printed)
		putchar('\n');
	printed = true;
	upmc_put_text(stdout, file->path);
	if (others)
		printf(" and %zu more", others);
	putchar('\n');
	upmc_result_print_conditions(stdout, file->result);
}

/* Each file of benchmarks stands alone. All the others make one report. */
static void print_for_people(const struct results *results, const struct merged *merged,
			     const struct view *view)
{
	const struct result_file *first = NULL;
	size_t others = 0;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (file->result->benchmarks) {
			print_heading(file, 0);
			print_benchmarks(file, view);
		} else if (first) {
			others++;
		} else {
			first = file;
		}
	}
	if (first)
		print_heading(first, others);
	if (first && !merged->nr_trees && !merged->nr_tallies)
		puts("\nNothing was measured.");
	for (size_t i = 0; i < merged->nr_trees; i++)
		print_tree(merged->trees[i], merged->apart, view);
	print_tallies(merged);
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

static int show(const struct results *results)
{
	char *metric = sort ? metric_name(sort) : NULL;
	const struct view view = { .sort = metric, .bars = bars || isatty(STDOUT_FILENO) };
	struct merged merged = merge(results, per_thread);
	int status = EXIT_SUCCESS;

	if (!per_thread)
		warn_of_machines(results);
	if (metric && !sort_by(metric, results, &merged)) {
		status = fail("cannot sort by \"%s\": %s has time and the events %s", metric,
			      results->files[0].path, condition(&results->files[0], "events"));
	} else if (output_format == OUTPUT_TABLE) {
		print_for_people(results, &merged, &view);
	} else {
		warn_of_trees(&merged);
		print_rows(results, &merged, &view);
	}
	merged_free(&merged);
	free(metric);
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
	if (status == EXIT_SUCCESS && results.nr)
		status = show(&results);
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
		   "over all threads and files.",
	.csv = true,
	.options = {
		{ "per-thread", 't', NULL, "show each thread and process by itself", .flag = &per_thread },
		{ "sort", 's', "EVENT", "put the greatest first, by this event or by time", .value = &sort },
		{ "bars", 'b', NULL, "draw bars and histograms, as on a terminal", .flag = &bars },
	},
	.run = report,
};
