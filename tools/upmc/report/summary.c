// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "report/summary.h"
#include "results/method.h"
#include "text/verdicts.h"
#include "util.h"

/* A summary has one side, and takes the first for it. */
#define SIDE OLD

/* A summary has the overhead and the verdict of one run. A leak in any must not be lost. */
static const struct upmc_benchmark *choose_run(const struct subject *subject)
{
	for (size_t i = 0; i < subject->nr_runs[SIDE]; i++)
		if (upmc_has_leak(subject->runs[SIDE][i].benchmark))
			return subject->runs[SIDE][i].benchmark;
	return subject->runs[SIDE][0].benchmark;
}

static void add_benchmark(struct upmc_result *result, const struct subject *subject)
{
	const struct upmc_benchmark *chosen = choose_run(subject);
	struct upmc_benchmark *benchmark;

	if (upmc_result_add_benchmark(&benchmark, result, chosen->name))
		out_of_memory();
	*benchmark = *chosen;
	benchmark->next = NULL;
	benchmark->metrics = NULL;
	benchmark->flags |= UPMC_BENCHMARK_RUNS;
	for (const struct upmc_metric *old = chosen->metrics; old; old = old->next) {
		struct values values = subject_values(subject, SIDE, old->name);
		struct upmc_metric *series;

		if (upmc_result_add_series(&series, result, benchmark, old->name, values.sorted,
					   values.nr))
			exit(fail("%s", upmc_errmsg()));
		series->pass = old->pass;
		series->overhead = old->overhead;
		series->loop = old->loop;
		series->doubt = old->doubt;
		series->overlaps = old->overlaps;
		series->evidence = old->evidence;
		free(values.sorted);
	}
}

/* The summary takes the place and the conditions of the first file of benchmarks. */
static void list_files(struct summary *summary, const struct results *results)
{
	struct results *list = &summary->files;
	bool placed = false;

	list->files = must(calloc(results->nr, sizeof(*list->files)));
	for (size_t i = 0; i < results->nr; i++) {
		const struct result_file *file = &results->files[i];

		if (!file->result->benchmarks) {
			list->files[list->nr++] = *file;
		} else if (!placed) {
			placed = true;
			summary->result->conditions = file->result->conditions;
			summary->result->formulas = file->result->formulas;
			list->files[list->nr++] =
				(struct result_file){ "summary of the runs", summary->result,
						      file->written };
		}
	}
}

struct summary summarise(const struct results *results)
{
	struct summary summary = { 0 };
	struct subjects all = { 0 };

	if (upmc_result_create(&summary.result))
		out_of_memory();
	add_benchmarks(&all, SIDE, results, NULL);
	unify_methods(&all);
	for (size_t i = 0; i < all.nr; i++) {
		add_benchmark(summary.result, all.items[i]);
		if (all.items[i]->nr_runs[SIDE] > 1)
			summary.repeated = true;
	}
	subjects_free(&all);
	list_files(&summary, results);
	return summary;
}

void summary_free(struct summary *summary)
{
	free(summary->files.files);
	upmc_result_free(summary->result);
}
