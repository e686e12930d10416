// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A report for programs: one row per record and quantity or derived value, the same in CSV and in JSON. */
#include <math.h>

#include "output.h"
#include "report/report.h"
#include "results/flaws.h"
#include "results/profile.h"
#include "text/benchmarks.h"
#include "text/json.h"
#include "text/verdicts.h"

static const struct column columns[] = {
	CSV_TEXT("kind"),
	CSV_TEXT("file"),
	CSV_TEXT("rank"),
	CSV_TEXT("thread"),
	CSV_TEXT("name"),
	CSV_TEXT("path"),
	CSV_TEXT("metric"),
	CSV_TEXT("unit"),
	CSV_NUMBER("calls"),
	CSV_NUMBER("total"),
	CSV_NUMBER("self"),
	CSV_NUMBER("min"),
	CSV_NUMBER("median"),
	CSV_NUMBER("p90"),
	CSV_NUMBER("p99"),
	CSV_NUMBER("max"),
	CSV_NUMBER("spread"),
	CSV_NUMBER("per_unit"),
	CSV_NUMBER("lap"),
	CSV_NUMBER("last_read"),
	CSV_NUMBER("threads"),
	CSV_NUMBER("samples"),
	CSV_NUMBER("switched"),
	CSV_NUMBER("lost"),
	CSV_NUMBER("unfinished"),
	CSV_NUMBER("open"),
	CSV_TEXT("formula"),
	CSV_TEXT("note"),
	CSV_NUMBER("size"),
	CSV_NUMBER("p999"),
	CSV_NUMBER("spread_percent"),
	CSV_NUMBER("relative"),
	CSV_NUMBER("share_percent"),
	CSV_NUMBER("imbalance_percent"),
	CSV_NUMBER("rank_imbalance_percent"),
	CSV_NUMBER("q1"),
	CSV_NUMBER("q3"),
	CSV_NUMBER("upper_bound"),
	CSV_NUMBER("loop"),
	CSV_TEXT("verdict"),
	CSV_NUMBER("t"),
	CSV_NUMBER("difference"),
	CSV_NUMBER("resolution"),
	CSV_TEXT("reason"),
	CSV_TEXT("flaw"),
	CSV_NUMBER("in_coroutine"),
	{ 0 },
};

struct output {
	struct rows rows;
	const struct view *view;
	bool apart;
};

/* Releases @row, after adding to it what its record's rows have in @common. */
static void emit(struct output *out, json_t *common, const char *name, json_t *row)
{
	json_t *whole;

	if (name && !shows_quantity(out->view, name)) {
		json_decref(row);
		return;
	}
	whole = must(json_copy(common));
	if (name)
		json_object_set_new(whole, "metric", json_text(name));
	json_object_update_new(whole, must(row));
	rows_add(&out->rows, whole);
}

/* @file is NULL for a sum over files. */
static json_t *describe(const char *kind, const struct result_file *file, const char *name)
{
	json_t *common = json_pack("{ss}", "kind", kind);

	if (file) {
		const char *rank = upmc_pair_find(file->result->conditions, "rank");

		json_object_set_new(common, "file", json_text(file->path));
		if (rank)
			json_object_set_new(common, "rank", json_text(rank));
		if (flaw_of_file(file))
			json_object_set_new(common, "flaw", json_text(flaw_of_file(file)));
	}
	json_object_set_new(common, "name", json_text(name));
	return common;
}

static void set_count(json_t *row, const char *key, uint64_t count)
{
	json_object_set_new(row, key, upmc_json_count(count));
}

/* Jansson makes no number of what is not finite. */
static void set_if_known(json_t *row, const char *key, double value)
{
	if (isfinite(value))
		json_object_set_new(row, key, json_real(value));
}

/* Each value goes under @key. A metric that is undefined has a row without one. */
static void emit_derived(struct output *out, json_t *common, const struct derived_list *list,
			 const char *key)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_derived *derived = &list->items[i];
		json_t *row;

		if (!upmc_is_worth_showing(derived))
			continue;
		row = json_object();
		set_if_known(row, key, derived->value);
		if (derived->formula)
			json_object_set_new(row, "formula", json_text(derived->formula));
		if (upmc_derived_remark(derived))
			json_object_set_new(row, "note", json_text(upmc_derived_remark(derived)));
		if (*derived->reason)
			json_object_set_new(row, "reason", json_text(derived->reason));
		emit(out, common, derived->name, row);
	}
}

static void add_evidence(json_t *row, const struct upmc_evidence *evidence)
{
	json_object_set_new(row, "verdict", json_text(upmc_verdict(evidence->leak)));
	if (evidence->exact)
		json_object_set_new(row, "note", json_text("exact counts"));
	set_if_known(row, "t", evidence->t);
	set_if_known(row, "difference", evidence->difference);
	set_if_known(row, "resolution", evidence->resolution);
}

static json_t *series_row(const struct upmc_benchmark *benchmark, const struct upmc_metric *series,
			  double relative)
{
	double per_unit = upmc_median_per_unit(benchmark, series);
	json_t *row = json_object();

	if (series->nr_samples)
		json_object_update_new(row, json_pack("{sf sf sf sf sf sf}", "min", series->min,
						      "median", series->median, "p90", series->p90,
						      "p99", series->p99, "max", series->max,
						      "spread", series->spread));
	if (!isnan(per_unit))
		json_object_update_new(
			row, json_pack("{sf ss}", "per_unit", per_unit, "unit", benchmark->unit));
	if (series->nr_samples)
		json_object_update_new(row, json_pack("{sf sf sf}", "p999", series->p999, "q1",
						      series->q1, "q3", series->q3));
	set_if_known(row, "upper_bound", upmc_metric_bound(benchmark, series));
	if (series->overlaps)
		set_if_known(row, "loop", (double)series->loop / (double)benchmark->batch);
	if (series->evidence)
		add_evidence(row, series->evidence);
	set_if_known(row, "spread_percent", upmc_spread_percent(series));
	set_if_known(row, "relative", relative);
	set_count(row, "samples", series->nr_samples);
	set_count(row, "switched", series->nr_switched);
	set_count(row, "lost", series->lost);
	return row;
}

static void emit_benchmark(const struct benchmark_row *row, void *out)
{
	const struct upmc_benchmark *benchmark = row->benchmark;
	json_t *common = describe("benchmark", row->file, benchmark->name);
	const double *relative = row->relative;

	if (benchmark->size)
		set_count(common, "size", benchmark->size);
	if (benchmark->flaw)
		json_object_set_new(common, "flaw", json_text(benchmark->flaw));
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		emit(out, common, series->name, series_row(benchmark, series, *relative++));
	emit_derived(out, common, &row->derived, "median");
	json_decref(common);
}

static json_t *sums_row(const struct branch *branch, size_t quantity, const struct shares *shares)
{
	json_t *row = json_object();

	set_count(row, "calls", branch->calls);
	if (branch->calls) {
		set_count(row, "total", branch->sums[quantity].total);
		set_count(row, "self", branch->sums[quantity].self);
		set_count(row, "min", branch->sums[quantity].min);
		set_count(row, "max", branch->sums[quantity].max);
	}
	if (branch->last_read)
		set_count(row, "last_read", branch->last_read[quantity]);
	set_count(row, "threads", branch->threads);
	set_count(row, "lost", branch->lost);
	set_count(row, "unfinished", branch->unfinished);
	set_count(row, "open", branch->open);
	set_if_known(row, "share_percent", shares->of_total);
	set_if_known(row, "imbalance_percent", shares->thread_imbalance);
	set_if_known(row, "rank_imbalance_percent", shares->rank_imbalance);
	set_count(row, "in_coroutine", branch->in_coroutine);
	return row;
}

static json_t *describe_sampled(const struct tree *tree, const struct branch *branch)
{
	json_t *common = describe("region", tree->file, branch->name);

	json_object_set_new(common, "note", describe_sampling(period_of(tree)));
	set_count(common, "samples", (uint64_t)(sampled_total(tree, branch) / period_of(tree)));
	return common;
}

static void emit_region(const struct region_row *row, void *arg)
{
	const struct tree *tree = row->tree;
	struct output *out = arg;
	json_t *common;
	char *path;

	/* A row has its path, and so needs none of the regions that it lies within. */
	if (!path_passes_filter(out->view, row->branch))
		return;
	if (is_profile(tree))
		common = describe_sampled(tree, row->branch);
	else
		common = describe("region", out->apart ? tree->file : NULL, row->branch->name);
	path = branch_path(row->branch);
	if (out->apart)
		set_count(common, "thread", tree->thread->tid);
	json_object_set_new(common, "path", json_text(path));
	free(path);
	for (size_t i = 0; i < tree->nr_quantities; i++)
		emit(out, common, tree->quantities[i], sums_row(row->branch, i, &row->shares[i]));
	emit_derived(out, common, &row->derived, "total");
	json_decref(common);
}

static json_t *timer_row(uint64_t starts, uint64_t total, uint64_t lap)
{
	return json_pack("{so so so}", "calls", upmc_json_count(starts), "total",
			 upmc_json_count(total), "lap", upmc_json_count(lap));
}

static void emit_tally(struct output *out, const struct tally *tally)
{
	json_t *common = describe(tally->is_timer ? "timer" : "counter",
				  out->apart ? tally->file : NULL, tally->name);

	if (tally->is_timer) {
		emit(out, common, UPMC_TIME,
		     timer_row(tally->starts, tally->total.elapsed_ns, tally->lap.elapsed_ns));
		emit(out, common, TIMER_CPU_TIME,
		     timer_row(tally->starts, tally->total.cpu_ns, tally->lap.cpu_ns));
	} else {
		emit(out, common, NULL, json_pack("{sI}", "total", (json_int_t)tally->value));
	}
	json_decref(common);
}

static json_t *describe_files(const struct results *results)
{
	json_t *files = json_array();

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++)
		json_array_append_new(
			files, json_pack("{so so so}", "file", json_text(file->path), "conditions",
					 upmc_json_pairs(file->result->conditions), "labels",
					 upmc_json_pairs(file->result->labels)));
	return files;
}

static void emit_benchmarks(struct output *out, const struct result_file *files, size_t nr)
{
	struct benchmark_list list = list_benchmarks(files, nr, out->view);

	for_each_benchmark(&list, emit_benchmark, out);
	benchmark_list_free(&list);
}

void output_records(const struct results *results, const struct merged *merged,
		    const struct view *view)
{
	static const struct layout layout = { .csv = columns, .json = "rows", .streamed = true };
	struct output out = { .view = view, .apart = merged->apart };

	output_members(json_pack("{so sI}", "files", describe_files(results), "runs",
				 (json_int_t)count_runs(results)));
	rows_begin(&out.rows, &layout);
	if (view->across_files) {
		emit_benchmarks(&out, results->files, results->nr);
	} else {
		for (size_t i = 0; i < results->nr; i++)
			emit_benchmarks(&out, &results->files[i], 1);
	}
	for (size_t i = 0; i < merged->nr_trees; i++)
		for_each_region(merged->trees[i], view, emit_region, &out);
	for (size_t i = 0; i < merged->nr_tallies; i++)
		if (shows_tally(view, merged->tallies[i]))
			emit_tally(&out, merged->tallies[i]);
	rows_end(&out.rows);
}

int show_benchmark_records(const void *results)
{
	output_records(results, &(const struct merged){ 0 }, &(const struct view){ 0 });
	return EXIT_SUCCESS;
}
