// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "report/summary.h"
#include "results/flaws.h"
#include "results/identity.h"
#include "results/method.h"
#include "results/values.h"
#include "text/verdicts.h"
#include "util.h"

/* A summary has the overhead and the verdict of one run. A leak in any must not be lost. */
static const struct upmc_benchmark *choose_run(const struct records *records)
{
	for (size_t i = 0; i < records->nr; i++)
		if (upmc_has_leak(records->items[i].benchmark))
			return records->items[i].benchmark;
	return records->items[0].benchmark;
}

/* A rank or a program may have made the name longer than a result takes. */
static struct upmc_benchmark *add_row(struct upmc_result *result, const struct subject *subject,
				      const struct upmc_benchmark *model)
{
	struct upmc_benchmark *benchmark;

	if (upmc_result_add_benchmark(&benchmark, result, ""))
		out_of_memory();
	*benchmark = *model;
	benchmark->next = NULL;
	benchmark->name = subject->name;
	benchmark->metrics = NULL;
	benchmark->flags |= UPMC_BENCHMARK_RUNS;
	return benchmark;
}

static const struct upmc_benchmark *add_whole_runs(struct upmc_result *result,
						   const struct subject *subject)
{
	const struct records *records = &subject->sides[OLD];
	const struct upmc_benchmark *chosen = choose_run(records);
	struct upmc_benchmark *benchmark = add_row(result, subject, chosen);

	for (const struct upmc_metric *old = chosen->metrics; old; old = old->next) {
		struct values values = values_of(records, old->name);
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
	return benchmark;
}

/* Runs that are not whole get a row that says so, and has no figures. */
static void add_flawed_runs(struct upmc_result *result, const struct subject *subject)
{
	const struct upmc_benchmark model = { .batch = 1, .flaw = subject->sides[OLD].flaw };
	struct upmc_metric *series;

	if (upmc_result_add_series(&series, result, add_row(result, subject, &model), UPMC_TIME,
				   NULL, 0))
		out_of_memory();
}

/* Says what differs among the runs of @subject, in a text for the caller to free; or gives NULL. */
static char *find_mixture(const struct subject *subject)
{
	const struct records *records = &subject->sides[OLD];

	if (work_differs(subject) || size_differs(subject))
		return must(strdup("their work"));
	for (const struct upmc_pair *pair = formulas_of(records->items); pair; pair = pair->next)
		if (formula_differs(subject, pair->key))
			return text_printf("the formula of %s", pair->key);
	return mixture_of(records);
}

static void add_subject(struct summary *summary, const struct subject *subject)
{
	const struct records *records = &subject->sides[OLD];
	const struct upmc_benchmark *whole = NULL;
	char *mixture = NULL;

	if (records->nr)
		whole = add_whole_runs(summary->result, subject);
	if (records->nr_flawed)
		add_flawed_runs(summary->result, subject);
	if (records->nr > 1) {
		summary->repeated = true;
		mixture = find_mixture(subject);
	}
	if (whole && !mixture) {
		summary->sound = grow(summary->sound, summary->nr_sound,
				      sizeof(const struct upmc_benchmark *));
		summary->sound[summary->nr_sound++] = whole;
	}
	if (summary->mixture)
		free(mixture);
	else
		summary->mixture = mixture;
}

/* Gives the first file of benchmarks that is whole, or else the first; NULL if there is none. */
static const struct result_file *choose_file(const struct results *results)
{
	const struct result_file *first = NULL;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (!file->result->benchmarks)
			continue;
		if (!flaw_of_file(file))
			return file;
		first = first ?: file;
	}
	return first;
}

/* The summary takes the place and the conditions of one file of benchmarks. */
static void list_files(struct summary *summary, const struct results *results)
{
	const struct result_file *chosen = choose_file(results);
	struct results *list = &summary->files;

	list->files = must(calloc(results->nr, sizeof(*list->files)));
	for (size_t i = 0; i < results->nr; i++) {
		const struct result_file *file = &results->files[i];

		if (!file->result->benchmarks) {
			list->files[list->nr++] = *file;
		} else if (file == chosen) {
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

	if (upmc_result_create(&summary.result))
		out_of_memory();
	subjects_gather(&summary.subjects, results, NULL);
	unify_methods(&summary.subjects);
	for (size_t i = 0; i < summary.subjects.nr; i++)
		add_subject(&summary, summary.subjects.items[i]);
	list_files(&summary, results);
	return summary;
}

void summary_free(struct summary *summary)
{
	free(summary->files.files);
	free(summary->mixture);
	free(summary->sound);
	subjects_free(&summary->subjects);
	upmc_result_free(summary->result);
}
