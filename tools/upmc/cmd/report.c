// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc report: what result files hold. */
#include <string.h>

#include "command.h"
#include "output.h"
#include "report/baseline.h"
#include "report/caveats.h"
#include "report/names.h"
#include "report/report.h"
#include "report/sort.h"
#include "report/summary.h"
#include "report/together.h"
#include "results/identity.h"
#include "results/profile.h"
#include "selection.h"

static bool per_thread, bars, latest, summary_asked;
static const char *sort, *baseline;
static char **metrics;
static size_t nr_metrics;

struct report {
	const struct results *results;
	/* Those, or their summary. People get that unasked, and programs only if they ask. */
	const struct results *for_people, *for_programs;
	const struct results *together; /* the files that make one table for people, or NULL */
	struct merged merged;
	struct view view;
};

static void take_metric(const char *name)
{
	metrics = grow(metrics, nr_metrics, sizeof(*metrics));
	metrics[nr_metrics++] = must(strdup(name));
}

static int parse_metrics(const char *text)
{
	return parse_metric_list(text, take_metric);
}

static bool any_file_named;

static void name_files(const struct result_file *file, size_t others)
{
	if (any_file_named)
		output_gap();
	any_file_named = true;
	if (others)
		output_heading("%s and %zu more", file->path, others);
	else
		output_heading("%s", file->path);
}

/* Makes one table of the benchmarks in @files, unless the options leave none. */
static void show_benchmarks(const struct results *files, const struct view *view)
{
	struct benchmark_list list = list_benchmarks(files->files, files->nr, view);

	if (list.nr) {
		name_files(files->files, files->nr - 1);
		if (files->nr > 1)
			output_common_conditions(files);
		else
			output_conditions(files->files->result);
		output_benchmark_list(&list, view);
	}
	benchmark_list_free(&list);
}

static bool shows_regions(const struct view *view, const struct tree *tree)
{
	return !is_profile(tree) && shows_tree(view, tree);
}

static void show_profiles(const struct merged *merged, const struct view *view)
{
	for (size_t i = 0; i < merged->nr_trees; i++) {
		const struct tree *tree = merged->trees[i];

		if (!is_profile(tree) || !shows_tree(view, tree))
			continue;
		name_files(tree->file, 0);
		output_profile(tree, view);
	}
}

static bool hides_all_sums(const struct merged *merged, const struct view *view)
{
	for (size_t i = 0; i < merged->nr_trees; i++)
		if (shows_regions(view, merged->trees[i]))
			return false;
	for (size_t i = 0; i < merged->nr_tallies; i++)
		if (shows_tally(view, merged->tallies[i]))
			return false;
	return view->filter || view->nr_names;
}

/* The files of regions make one report together. */
static void introduce_the_rest(const struct results *results, const struct merged *merged)
{
	const struct result_file *first = NULL;
	size_t others = 0;

	for (size_t i = 0; i < results->nr; i++) {
		if (content_of(&results->files[i]) != CONTENT_REGIONS)
			continue;
		if (first)
			others++;
		else
			first = &results->files[i];
	}
	/* If the options have left out all benchmarks, their files' regions still need a heading. */
	if (!first && !any_file_named)
		first = results->files;
	if (!first)
		return;
	name_files(first, others);
	output_conditions(first->result);
	tell_of_sums(results, merged, output_line);
	if (!merged->nr_trees && !merged->nr_tallies) {
		output_gap();
		output_line("Nothing was measured.");
	}
}

static bool has_baseline(const struct result_file *file)
{
	struct baselines own = baselines_in(file->result, baseline);
	bool found = has_baselines(&own);

	baselines_free(&own);
	return found;
}

static bool any_has_baseline(const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		if (has_baseline(&results->files[i]))
			return true;
	return false;
}

/* Holds the options against @shown, whose names may be those of a summary. Returns an exit status. */
static int check_options(const struct report *report, const struct results *shown)
{
	const struct baselines *shared = report->view.shared_baselines;
	int status = check_names(shown, &report->merged, &report->view);

	if (status || !baseline)
		return status;
	if (!any_has_baseline(shown) && !any_has_baseline(report->results))
		return fail("no benchmark is named \"%s\"", baseline);
	if (!shared || has_baselines(shared))
		return EXIT_SUCCESS;
	for (const struct result_file *file = shown->files; file < shown->files + shown->nr;
	     file++) {
		if (file->result->benchmarks && !has_baseline(file)) {
			print_error(
				"warning: %s has no baseline: the runs of \"%s\" are not whole, or not of one thing; see --latest and --pool",
				file->path, baseline);
			break;
		}
	}
	return EXIT_SUCCESS;
}

static int show_as_text(const void *arg)
{
	const struct report *report = arg;
	const struct results *results = report->for_people;
	const struct merged *merged = &report->merged;
	const struct view *view = &report->view;
	int status = check_options(report, results);

	if (status)
		return status;
	if (report->together) {
		show_benchmarks(report->together, view);
	} else {
		for (size_t i = 0; i < results->nr; i++)
			show_benchmarks(&(struct results){ &results->files[i], 1 }, view);
	}
	show_profiles(merged, view);
	if (hides_all_sums(merged, view))
		return EXIT_SUCCESS;
	introduce_the_rest(results, merged);
	for (size_t i = 0; i < merged->nr_trees; i++)
		if (shows_regions(view, merged->trees[i]))
			output_tree(merged->trees[i], merged->apart, view);
	output_tallies(merged, view);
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
	int status = check_options(report, report->for_programs);

	if (status)
		return status;
	warn_of_sums(report->results, &report->merged);
	output_records(report->for_programs, &report->merged, &report->view);
	return EXIT_SUCCESS;
}

/* Stacks add up, and a profile counts the same instructions as the regions beside it. */
static int check_profile_for_stacks(const struct merged *merged)
{
	for (size_t i = 0; i < merged->nr_trees; i++) {
		const struct tree *tree = merged->trees[i];

		if (!is_profile(tree))
			continue;
		if (merged->nr_trees > 1)
			return fail("cannot fold the profile %s with other regions; name one file",
				    tree->file->path);
		print_error("note: these stacks were sampled once in %.0f instructions",
			    period_of(tree));
	}
	return 0;
}

static int show_as_stacks(const void *arg)
{
	const struct report *report = arg;
	int status;

	if (!report->merged.nr_trees)
		return fail("%s holds no regions", report->results->files[0].path);
	status = check_names_for_stacks(report->results, &report->merged, &report->view);
	if (status)
		return status;
	status = check_profile_for_stacks(&report->merged);
	if (status)
		return status;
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

/* Returns 0 or an exit status. */
static int choose_files(struct report *report, const struct summary *summary, bool one_machine)
{
	report->for_people = report->results;
	report->for_programs = report->results;
	if (summary_asked) {
		if (summary->mixture)
			return fail(
				"cannot summarise runs that differ in %s; see --latest and --pool",
				summary->mixture);
		if (!one_machine)
			print_error("warning: summarising the runs of different machines");
		report->for_people = &summary->files;
		report->for_programs = &summary->files;
	} else if (summary->repeated && !summary->mixture && one_machine && !per_thread) {
		report->for_people = &summary->files;
	}
	return 0;
}

/* Lets --baseline and --sort reach across @files, which are of one machine. */
static int show_together(struct report *report, const struct summary *summary,
			 const struct results *files)
{
	struct baselines shared = { .name = baseline };
	int status;

	if (baseline) {
		for (size_t i = 0; i < summary->nr_sound; i++)
			baselines_offer(&shared, summary->sound[i]);
		report->view.shared_baselines = &shared;
	}
	report->view.across_files = !per_thread;
	if (!per_thread && report->for_people == report->results && names_are_distinct(files))
		report->together = files;
	status = output_offer(&forms, report);
	report->view.shared_baselines = NULL;
	baselines_free(&shared);
	return status;
}

static int arrange_and_show(struct report *report, const struct summary *summary,
			    const struct results *files, const char *machines)
{
	int status = choose_files(report, summary, !machines);

	if (status)
		return status;
	if (!sort && !baseline)
		return output_offer(&forms, report);
	if (!machines)
		return show_together(report, summary, files);
	if (!summary_asked)
		print_error(
			"warning: files of different machines are not held against each other: %s",
			machines);
	return output_offer(&forms, report);
}

static int show(const struct results *results)
{
	struct report report = { .results = results,
				 .view = { .baseline = baseline,
					   .names = metrics,
					   .nr_names = nr_metrics,
					   .filter = filter_regex(),
					   .bars = bars } };
	struct summary summary = summarise(results);
	struct results files = benchmark_files(results);
	char *machines = describe_machines(&files), *quantity = NULL;
	int status;

	report.merged = merge(results, per_thread);
	report.view.scales = measure_scales(&report.merged, &report.view);
	if (!per_thread)
		warn_of_machines(results);
	if (sort) {
		quantity = clean_name(sort);
		report.view.sort = quantity;
		for (size_t i = 0; i < report.merged.nr_trees; i++)
			sort_regions(report.merged.trees[i], quantity);
	}
	status = arrange_and_show(&report, &summary, &files, machines);
	free(report.view.scales.items);
	merged_free(&report.merged);
	summary_free(&summary);
	free(files.files);
	free(machines);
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
		{ "metric", 'm', "LIST", "show only these events, metrics or time", .parse = parse_metrics },
		{ "filter", 0, "REGEX", "show only what has a name that matches", .parse = parse_filter },
		{ "sort", 's', "METRIC", "put the greatest first, by this event, metric or time", .value = &sort },
		{ "bars", 'b', NULL, "draw bars and histograms, as on a terminal", .flag = &bars },
		{ "baseline", 'B', "NAME", "also give each median as a multiple of this benchmark's", .value = &baseline },
		{ "latest", 'l', NULL, "leave out all but the last run of each program", .flag = &latest },
		{ "summary", 0, NULL, "summarise the runs in CSV and JSON too", .flag = &summary_asked },
		POOL_OPTION,
	},
	.run = report,
};
