// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc report: what result files hold. */
#include "command.h"
#include "output.h"
#include "report/baseline.h"
#include "report/caveats.h"
#include "report/report.h"
#include "report/summary.h"
#include "results/identity.h"

static bool per_thread, bars, latest, summary_asked;
static const char *sort, *baseline;

struct report {
	const struct results *results;
	/* Those, or their summary. People get that unasked, and programs only if they ask. */
	const struct results *for_people, *for_programs;
	struct merged merged;
	struct view view;
};

/* Sorts each tree that has @quantity. Returns whether any tree or benchmark has it. */
static bool sort_by(const char *quantity, const struct results *results, struct merged *merged)
{
	bool found = false;

	for (size_t i = 0; i < merged->nr_trees; i++) {
		int position = tree_quantity(merged->trees[i], quantity);

		if (position < 0)
			continue;
		tree_sort(merged->trees[i], position);
		found = true;
	}
	for (size_t i = 0; i < results->nr; i++) {
		for (const struct upmc_benchmark *item = results->files[i].result->benchmarks; item;
		     item = item->next)
			if (upmc_metric_find(item, quantity))
				found = true;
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

/* The files without benchmarks make one report together. */
static void introduce_the_rest(const struct results *results, const struct merged *merged)
{
	const struct result_file *first = NULL;
	size_t others = 0;

	for (size_t i = 0; i < results->nr; i++) {
		if (results->files[i].result->benchmarks)
			continue;
		if (first)
			others++;
		else
			first = &results->files[i];
	}
	if (!first)
		return;
	introduce(first, others);
	tell_of_sums(results, merged, output_line);
	if (!merged->nr_trees && !merged->nr_tallies) {
		output_gap();
		output_line("Nothing was measured.");
	}
}

static int show_as_text(const void *arg)
{
	const struct report *report = arg;
	const struct results *results = report->for_people;
	const struct merged *merged = &report->merged;

	for (size_t i = 0; i < results->nr; i++) {
		if (!results->files[i].result->benchmarks)
			continue;
		introduce(&results->files[i], 0);
		output_benchmarks(&results->files[i], &report->view);
	}
	introduce_the_rest(results, merged);
	for (size_t i = 0; i < merged->nr_trees; i++)
		output_tree(merged->trees[i], merged->apart, &report->view);
	output_tallies(merged);
	return EXIT_SUCCESS;
}

static int show_with_bars(const void *arg)
{
	struct report report = *(const struct report *)arg;

	report.view.bars = true;
	return show_as_text(&report);
}

static int show_with_charts(const void *arg)
{
	struct report report = *(const struct report *)arg;

	report.view.bars = true;
	report.view.charts = true;
	return show_as_text(&report);
}

static int show_as_records(const void *arg)
{
	const struct report *report = arg;

	warn_of_sums(report->results, &report->merged);
	output_records(report->for_programs, &report->merged, &report->view);
	return EXIT_SUCCESS;
}

static int show_as_stacks(const void *arg)
{
	const struct report *report = arg;

	if (!report->merged.nr_trees)
		return fail("%s holds no regions", report->results->files[0].path);
	warn_of_sums(report->results, &report->merged);
	output_stacks(&report->merged, &report->view);
	return EXIT_SUCCESS;
}

static const struct forms forms = {
	.text = show_as_text,
	.terminal = show_with_bars,
	.charts = show_with_charts,
	.records = show_as_records,
	.stacks = show_as_stacks,
};

static bool mixes_machines(const struct results *results)
{
	for (size_t i = 1; i < results->nr; i++)
		if (machine_difference(&results->files[0], &results->files[i]))
			return true;
	return false;
}

/* Returns 0 or an exit status. */
static int choose_files(struct report *report, const struct summary *summary)
{
	bool mixed = mixes_machines(report->results);

	report->for_people = report->results;
	report->for_programs = report->results;
	if (summary_asked) {
		if (summary->mixture)
			return fail(
				"cannot summarise runs that differ in %s; see --latest and --pool",
				summary->mixture);
		if (mixed)
			print_error("warning: summarising the runs of different machines");
		report->for_people = &summary->files;
		report->for_programs = &summary->files;
	} else if (summary->repeated && !summary->mixture && !mixed && !per_thread) {
		report->for_people = &summary->files;
	}
	return 0;
}

static bool any_has_baseline(const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		if (find_baseline(baseline, results->files[i].result, NULL))
			return true;
	return false;
}

static int sort_and_show(struct report *report)
{
	const struct results *results = report->results;
	const char *quantity = report->view.sort;

	if (quantity) {
		if (!sort_by(quantity, results, &report->merged))
			return fail("cannot sort by \"%s\": %s has time and the events %s",
				    quantity, results->files[0].path,
				    condition(&results->files[0], "events"));
	}
	if (baseline && !any_has_baseline(results))
		return fail("no benchmark is named \"%s\"", baseline);
	return output_offer(&forms, report);
}

static int show(const struct results *results)
{
	struct report report = { .results = results,
				 .view = { .baseline = baseline, .bars = bars } };
	struct summary summary = summarise(results);
	char *quantity = NULL;
	int status;

	if (sort)
		quantity = clean_name(sort);
	report.view.sort = quantity;
	report.merged = merge(results, per_thread);
	if (!per_thread)
		warn_of_machines(results);
	status = choose_files(&report, &summary);
	if (!status)
		status = sort_and_show(&report);
	merged_free(&report.merged);
	summary_free(&summary);
	free(quantity);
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
		   "over all threads and files, and a benchmark's runs are summarised.",
	.formats = { &csv_writer, &markdown_writer, &html_writer, &folded_writer },
	.options = {
		{ "per-thread", 't', NULL, "show each thread, process and run by itself", .flag = &per_thread },
		{ "sort", 's', "EVENT", "put the greatest first, by this event or by time", .value = &sort },
		{ "bars", 'b', NULL, "draw bars and histograms, as on a terminal", .flag = &bars },
		{ "baseline", 'B', "NAME", "also give each median as a multiple of this benchmark's", .value = &baseline },
		{ "latest", 'l', NULL, "leave out all but the last run of each program", .flag = &latest },
		{ "summary", 0, NULL, "summarise the runs in CSV and JSON too", .flag = &summary_asked },
		POOL_OPTION,
	},
	.run = report,
};
