// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A report for programs: one row per record and metric, the same in CSV and in JSON. */
#include <math.h>

#include <upmc/region.h>

#include "result/render.h"
#include "results/runs.h"
#include "text/json.h"
#include "command.h"
#include "output.h"
#include "report/report.h"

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
	{ 0 },
};

struct output {
	struct rows rows;
	const struct view *view;
	bool apart;
	double totals[1 + UPMC_MAX_EVENTS]; /* of the tree under way */
};

/* Releases @row, after adding to it what its record's rows have in @common. */
static void emit(struct output *out, json_t *common, const char *metric, json_t *row)
{
	json_t *whole = must(json_copy(common));

	if (metric)
		json_object_set_new(whole, "metric", json_text(metric));
	json_object_update_new(whole, must(row));
	rows_add(&out->rows, whole);
}

/* A metric that is undefined has a row without a value. */
static void emit_derived(struct output *out, json_t *common, const struct upmc_derived *derived,
			 const char *key)
{
	if (derived->asked || !isnan(derived->value))
		emit(out, common, derived->name,
		     json_pack("{so* so* ss*}", key, json_real(derived->value), "formula",
			       derived->asked ? json_text(derived->formula->value) : NULL, "note",
			       derived->split ? "from several passes" : NULL));
}

/* @file is NULL for a sum over files. */
static json_t *describe(const char *kind, const struct result_file *file, const char *name)
{
	const char *rank = file ? upmc_pair_find(file->result->conditions, "rank") : NULL;

	return must(json_pack("{ss so* ss* so}", "kind", kind, "file",
			      file ? json_text(file->path) : NULL, "rank", rank, "name",
			      json_text(name)));
}

static void set_count(json_t *row, const char *key, uint64_t count)
{
	json_object_set_new(row, key, upmc_json_count(count));
}

/* Jansson makes no number of what is not finite. */
static void set_if_known(json_t *row, const char *key, double value)
{
	json_object_set_new(row, key, json_real(value));
}

static json_t *metric_row(const struct upmc_benchmark *benchmark, const struct upmc_metric *metric,
			  double relative)
{
	json_t *row = json_object();

	if (metric->nr_samples)
		json_object_update_new(row, json_pack("{sf sf sf sf sf sf}", "min", metric->min,
						      "median", metric->median, "p90", metric->p90,
						      "p99", metric->p99, "max", metric->max,
						      "spread", metric->spread));
	if (metric->nr_samples && benchmark->work)
		json_object_update_new(row, json_pack("{sf ss}", "per_unit",
						      metric->median / (double)benchmark->work,
						      "unit", benchmark->unit));
	set_if_known(row, "p999", metric->nr_samples ? metric->p999 : NAN);
	set_if_known(row, "spread_percent", 100 * metric->spread / metric->median);
	set_if_known(row, "relative", relative);
	set_count(row, "samples", metric->nr_samples);
	set_count(row, "switched", metric->nr_switched);
	set_count(row, "lost", metric->lost);
	return row;
}

static void emit_benchmark(struct output *out, const struct result_file *file,
			   const struct upmc_benchmark *benchmark)
{
	json_t *common = describe("benchmark", file, benchmark->name);
	struct upmc_derived derived = { 0 };

	if (benchmark->size)
		set_count(common, "size", benchmark->size);
	for (const struct upmc_metric *metric = benchmark->metrics; metric; metric = metric->next)
		emit(out, common, metric->name,
		     metric_row(benchmark, metric,
				relative_to(out->view->baseline, file->result, benchmark, metric)));
	while (upmc_derive_benchmark(&derived, benchmark))
		emit_derived(out, common, &derived, "median");
	json_decref(common);
}

static json_t *sums_row(const struct branch *branch, size_t metric, double total)
{
	json_t *row = json_object();

	set_count(row, "calls", branch->calls);
	if (branch->calls) {
		set_count(row, "total", branch->sums[metric].total);
		set_count(row, "self", branch->sums[metric].self);
		set_count(row, "min", branch->sums[metric].min);
		set_count(row, "max", branch->sums[metric].max);
	}
	if (branch->last_read)
		set_count(row, "last_read", branch->last_read[metric]);
	set_count(row, "threads", branch->threads);
	set_count(row, "lost", branch->lost);
	set_count(row, "unfinished", branch->unfinished);
	set_count(row, "open", branch->open);
	set_if_known(row, "share_percent", 100 * (double)branch->sums[metric].total / total);
	set_if_known(row, "imbalance_percent", branch_imbalance(branch, metric, false));
	set_if_known(row, "rank_imbalance_percent", branch_imbalance(branch, metric, true));
	return row;
}

static void emit_branch(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct output *out = arg;
	json_t *common = describe("region", out->apart ? tree->file : NULL, branch->name);
	struct upmc_derived derived = { 0 };
	char *path = branch_path(branch);

	if (out->apart)
		set_count(common, "thread", tree->thread->tid);
	json_object_set_new(common, "path", json_text(path));
	free(path);
	for (size_t i = 0; i < tree->thread->nr_metrics; i++)
		emit(out, common, tree->thread->metrics[i], sums_row(branch, i, out->totals[i]));
	while (branch_derive(&derived, tree, branch))
		emit_derived(out, common, &derived, "total");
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
		emit(out, common, "cpu-time",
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

void output_rows(const struct results *results, const struct merged *merged,
		 const struct view *view)
{
	static const struct layout layout = { .csv = columns, .json = "rows", .streamed = true };
	struct output out = { .view = view, .apart = merged->apart };

	output_members(json_pack("{so sI}", "files", describe_files(results), "runs",
				 (json_int_t)count_runs(results)));
	rows_begin(&out.rows, &layout);
	for (size_t file = 0; file < results->nr; file++) {
		struct benchmark_list list = list_benchmarks(&results->files[file], view);

		for (size_t i = 0; i < list.nr; i++)
			emit_benchmark(&out, &results->files[file], list.items[i]);
		free(list.items);
	}
	for (size_t i = 0; i < merged->nr_trees; i++) {
		for (size_t metric = 0; metric < merged->trees[i]->thread->nr_metrics; metric++)
			out.totals[metric] = tree_total(merged->trees[i], metric);
		tree_walk(merged->trees[i], emit_branch, &out);
	}
	for (size_t i = 0; i < merged->nr_tallies; i++)
		emit_tally(&out, merged->tallies[i]);
	rows_end(&out.rows);
}
