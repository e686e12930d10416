// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/derived.h"
#include "results/method.h"

#define SHADOW_IN_DOUBTS 4

/* Time is the first series, and the runner always leaves its loop in that. */
static bool keeps_loop(const struct upmc_benchmark *run)
{
	return run && run->metrics->overlaps;
}

static const struct upmc_benchmark *find_model(const struct subject *subject)
{
	for (enum side side = OLD; side < NR_SIDES; side++)
		for (size_t i = 0; i < subject->sides[side].nr; i++)
			if (keeps_loop(subject->sides[side].items[i].benchmark))
				return subject->sides[side].items[i].benchmark;
	return NULL;
}

/* How an old overhead divides, for a whole batch. */
struct division {
	uint64_t reads;
	double margin;
};

/*
 * An old overhead does not tell its reads from its loop. So the smaller of the two is taken to be as
 * in the @model, and may be off by all of that. Where that is the loop, the old reads are known, and
 * any great difference from the new ones is what a cold set-up used to add to the job.
 */
static struct division divide(const struct upmc_metric *old, uint64_t old_batch,
			      const struct upmc_metric *model, uint64_t model_batch)
{
	double overhead = (double)old->overhead;
	double reads = fmax((double)model->overhead - (double)model->loop, 0);
	double loop = (double)model->loop / (double)model_batch * (double)old_batch;
	double old_reads = fmax(overhead - loop, 0);

	if (reads < loop)
		return (struct division){ (uint64_t)fmin(reads, overhead), reads };
	return (struct division){ (uint64_t)old_reads, loop + 2 * fabs(reads - old_reads) };
}

static void convert_series(struct upmc_result *result, struct upmc_benchmark *copy,
			   const struct upmc_metric *old, const struct upmc_benchmark *model_run)
{
	const struct upmc_metric *model = upmc_metric_find(model_run, old->name);
	double *samples = must(calloc(old->nr_samples + 1, sizeof(*samples)));
	struct division division = { .reads = old->overhead };
	bool overlaps = model && model->overlaps;
	struct upmc_metric *series;
	uint64_t subtracted;

	if (model)
		division = divide(old, copy->batch, model, model_run->batch);
	subtracted = overlaps ? division.reads : old->overhead;
	for (size_t i = 0; i < old->nr_samples; i++)
		if (old->counts[i] > subtracted)
			samples[i] = (double)(old->counts[i] - subtracted) / (double)copy->batch;
	if (upmc_result_add_series(&series, result, copy, old->name, samples, old->nr_samples))
		exit(fail("%s", upmc_errmsg()));
	series->pass = old->pass;
	series->overhead = old->overhead;
	series->loop = old->overhead - division.reads;
	series->overlaps = overlaps;
	if (overlaps)
		series->doubt = (uint64_t)ceil(division.margin);
	free(samples);
}

static const struct upmc_benchmark *convert(struct subjects *all, const struct upmc_benchmark *old,
					    const struct upmc_benchmark *model)
{
	struct upmc_benchmark *copy;

	if (!all->converted && upmc_result_create(&all->converted))
		out_of_memory();
	if (upmc_result_add_benchmark(&copy, all->converted, ""))
		out_of_memory();
	*copy = *old;
	copy->next = NULL;
	copy->metrics = NULL;
	for (const struct upmc_metric *series = old->metrics; series; series = series->next)
		convert_series(all->converted, copy, series, model);
	return copy;
}

static void unify(struct subjects *all, struct subject *subject)
{
	const struct upmc_benchmark *model = find_model(subject);

	if (!model)
		return;
	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < subject->sides[side].nr; i++) {
			struct record *record = &subject->sides[side].items[i];

			if (keeps_loop(record->benchmark) || !record->benchmark->metrics->overhead)
				continue;
			record->benchmark = convert(all, record->benchmark, model);
			subject->model = model;
			subject->converted = record->benchmark;
		}
	}
}

bool unify_methods(struct subjects *all)
{
	for (size_t i = 0; i < all->nr; i++)
		unify(all, all->items[i]);
	return all->converted;
}

/* The old reads had no fence to keep the body out of their shadow, which is several doubts long. */
static double series_margin(const struct subject *subject, const struct upmc_metric *model)
{
	const struct upmc_metric *converted = upmc_metric_find(subject->converted, model->name);

	if (!converted || !model->overlaps)
		return 0;
	return (double)converted->doubt / (double)subject->converted->batch +
	       SHADOW_IN_DOUBTS * (double)model->doubt / (double)subject->model->batch;
}

/* A derived value is taken to be as far off, in proportion, as all of its parts together. */
static double derived_margin(const struct subject *subject, const struct upmc_derived *derived)
{
	double share = 0;

	for (const struct upmc_metric *series = subject->model->metrics; series;
	     series = series->next) {
		double margin = series_margin(subject, series);

		if (derived->formula && !strcasestr(derived->formula, series->name))
			continue;
		/* Of the ratios, only IPC has a part that overlaps. */
		if (!derived->formula &&
		    (strcmp(derived->name, "IPC") || !strcasestr(series->name, "cycles")))
			continue;
		if (margin > 0)
			share += margin / fmax(series->median - margin, margin);
	}
	return share * fabs(derived->value);
}

double method_margin(const struct subject *subject, const char *name)
{
	const struct upmc_derived *derived;
	const struct upmc_metric *series;
	struct derived_list list;
	double margin = 0;

	if (!subject->converted)
		return 0;
	series = upmc_metric_find(subject->model, name);
	if (series)
		return series_margin(subject, series);
	list = derive_benchmark(subject->model);
	derived = find_derived(&list, name);
	if (derived && !isnan(derived->value))
		margin = derived_margin(subject, derived);
	free(list.items);
	return margin;
}
