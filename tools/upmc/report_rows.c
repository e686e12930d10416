// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A report for programs: one row per record and metric, the same in CSV and in JSON. */
#include <math.h>

#include <upmc/region.h>

#include "../../lib/text/json.h"
#include "command.h"
#include "output.h"
#include "report.h"
#include "rows.h"

#define NR_TEXTS 8

static const char *const keys[] = {
	"kind",	   "file",     "rank",	 "thread",     "name", "path",	    "metric",
	"unit",	   "calls",    "total",	 "self",       "min",  "median",    "p90",
	"p99",	   "max",      "spread", "per_unit",   "lap",  "last_read", "threads",
	"samples", "switched", "lost",	 "unfinished", "open",
};

struct output {
	struct rows rows;
	bool apart;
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

static json_t *metric_row(const struct upmc_benchmark *benchmark, const struct upmc_metric *metric)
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
	set_count(row, "samples", metric->nr_samples);
	set_count(row, "switched", metric->nr_switched);
	set_count(row, "lost", metric->lost);
	return row;
}

static void emit_benchmark(struct output *out, const struct result_file *file,
			   const struct upmc_benchmark *benchmark)
{
	json_t *common = describe("benchmark", file, benchmark->name);
	const char *name;
	double ratio;

	for (const struct upmc_metric *metric = benchmark->metrics; metric; metric = metric->next)
		emit(out, common, metric->name, metric_row(benchmark, metric));
	for (size_t i = 0; (name = upmc_benchmark_ratio(benchmark, i, &ratio)); i++) {
		if (!isnan(ratio))
			emit(out, common, name, json_pack("{sf}", "median", ratio));
	}
	json_decref(common);
}

static json_t *call_path(const struct branch *branch)
{
	const char *names[UPMC_REGION_MAX_DEPTH] = { 0 };
	size_t depth = branch->depth, size;
	char *path = NULL;
	FILE *file = must(open_memstream(&path, &size));
	json_t *json;

	for (; branch->parent; branch = branch->parent)
		names[branch->depth] = branch->name;
	for (size_t i = 0; i <= depth; i++)
		fprintf(file, "%s%s", i ? "/" : "", names[i]);
	fclose(file);
	json = json_text(must(path));
	free(path);
	return json;
}

static json_t *sums_row(const struct branch *branch, size_t metric)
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
	return row;
}

static void emit_branch(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct output *out = arg;
	json_t *common = describe("region", out->apart ? tree->file : NULL, branch->name);
	const char *name;
	double ratio;

	if (out->apart)
		set_count(common, "thread", tree->thread->tid);
	json_object_set_new(common, "path", call_path(branch));
	for (size_t i = 0; i < tree->thread->nr_metrics; i++)
		emit(out, common, tree->thread->metrics[i], sums_row(branch, i));
	for (size_t i = 0; (name = branch_ratio(tree, branch, i, &ratio)); i++) {
		if (!isnan(ratio))
			emit(out, common, name, json_pack("{sf}", "total", ratio));
	}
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

void print_rows(const struct results *results, const struct merged *merged, const struct view *view)
{
	struct output out = { rows_start(keys, ARRAY_SIZE(keys), NR_TEXTS), merged->apart };

	for (size_t file = 0; file < results->nr; file++) {
		struct benchmark_list list = list_benchmarks(&results->files[file], view);

		for (size_t i = 0; i < list.nr; i++)
			emit_benchmark(&out, &results->files[file], list.items[i]);
		free(list.items);
	}
	for (size_t i = 0; i < merged->nr_trees; i++)
		tree_walk(merged->trees[i], emit_branch, &out);
	for (size_t i = 0; i < merged->nr_tallies; i++)
		emit_tally(&out, merged->tallies[i]);
	rows_finish(&out.rows, json_pack("{so}", "files", describe_files(results)));
}
