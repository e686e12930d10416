// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A result gives a sample as (count - overhead) / batch. Here the overhead is the median of N copies,
 * and the counts are those of 2N. The machine drifts, so each count is first moved by as much as
 * the N copies of its own round lay from that median.
 */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "asm/difference.h"
#include "util.h"

/* One series of the result, while it is gathered. */
struct gathered {
	size_t nr;
	double *differences; /* each sample of 2N copies, less the N copies of its round */
	size_t nr_bases;
	double *bases; /* those N copies, for each round */
	uint64_t lost;

	/* The result keeps these. */
	uint64_t *counts;
	bool *switched;
};

/* This sorts the values. */
static double median(double *values, size_t nr)
{
	if (!nr)
		return NAN;
	upmc_sort(values, nr);
	return upmc_percentile(values, nr, 50);
}

static double median_count(const struct upmc_metric *series)
{
	double *values, middle;

	if (!series)
		return NAN;
	values = must(calloc(series->nr_samples + 1, sizeof(*values)));
	for (size_t i = 0; i < series->nr_samples; i++)
		values[i] = (double)series->counts[i];
	middle = median(values, series->nr_samples);
	free(values);
	return middle;
}

/* Every job has the same series in the same order, though what fits into a pass may change. */
static const struct upmc_metric *counterpart(const struct upmc_benchmark *benchmark, size_t index,
					     const char *name)
{
	const struct upmc_metric *series = benchmark->metrics;

	for (size_t i = 0; series && i < index; i++)
		series = series->next;
	if (series && !strcmp(series->name, name))
		return series;
	return upmc_metric_find(benchmark, name);
}

/* Adds one round, in multiples of @unit. Without a base or a unit, its samples are lost. */
static void gather(struct gathered *all, const struct upmc_metric *shorter,
		   const struct upmc_metric *longer, double unit)
{
	double base = median_count(shorter);

	if (!longer)
		return;
	all->lost += longer->lost;
	if (isnan(base) || isnan(unit) || unit <= 0) {
		all->lost += longer->nr_samples;
		return;
	}
	all->bases[all->nr_bases++] = base / unit;
	for (size_t i = 0; i < longer->nr_samples; i++) {
		all->differences[all->nr] = ((double)longer->counts[i] - base) / unit;
		all->switched[all->nr++] = longer->switched[i];
	}
}

static int add_series(struct upmc_result *result, struct upmc_benchmark *benchmark,
		      const char *name, uint64_t pass, struct gathered *all)
{
	struct upmc_metric *series;
	double overhead = 0;

	if (all->nr_bases)
		overhead = round(median(all->bases, all->nr_bases));
	for (size_t i = 0; i < all->nr; i++) {
		double difference = round(all->differences[i]);

		all->counts[i] = (uint64_t)fmax(overhead + difference, 0);
		all->differences[i] = fmax(difference, 0) / (double)benchmark->batch;
	}
	if (upmc_result_add_series(&series, result, benchmark, name, all->differences, all->nr))
		return fail("%s", upmc_errmsg());
	series->counts = all->counts;
	series->switched = all->switched;
	series->overhead = (uint64_t)overhead;
	series->pass = pass;
	series->lost = all->lost;
	for (size_t i = 0; i < all->nr; i++)
		if (all->switched[i])
			series->nr_switched++;
	return 0;
}

/* Leaves the last series' memory to the result, and starts on the next. */
static void start_series(struct gathered *all)
{
	all->counts += all->nr;
	all->switched += all->nr;
	all->nr = 0;
	all->nr_bases = 0;
	all->lost = 0;
}

static void gather_quantity(struct gathered *all, const struct rounds *rounds, size_t index,
			    const char *name)
{
	start_series(all);
	for (size_t i = 0; i < rounds->nr; i++) {
		const struct step *code = &rounds->items[i].code;

		gather(all, counterpart(code->shorter, index, name),
		       counterpart(code->longer, index, name), 1);
	}
}

/* An addition takes one cycle, so the chain of the same round says how long a cycle was. */
static void gather_estimate(struct gathered *all, const struct rounds *rounds)
{
	start_series(all);
	for (size_t i = 0; i < rounds->nr; i++) {
		const struct step *code = &rounds->items[i].code, *chain = &rounds->items[i].chain;
		double chain_ns = median_count(chain->longer->metrics) -
				  median_count(chain->shorter->metrics);

		gather(all, code->shorter->metrics, code->longer->metrics,
		       chain_ns / (double)rounds->chain_copies);
	}
}

static int add_all_series(struct upmc_result *result, struct upmc_benchmark *benchmark,
			  const struct rounds *rounds, struct gathered *all)
{
	const struct upmc_metric *model = rounds->items[0].code.longer->metrics;

	for (size_t index = 0; model; model = model->next, index++) {
		gather_quantity(all, rounds, index, model->name);
		if (add_series(result, benchmark, model->name, model->pass, all))
			return EXIT_FAILURE;
		/* The estimate is made from time, which comes first. */
		if (index || !rounds->chain_copies)
			continue;
		gather_estimate(all, rounds);
		if (add_series(result, benchmark, ESTIMATED_CYCLES, model->pass, all))
			return EXIT_FAILURE;
	}
	return 0;
}

static size_t longest_series(const struct upmc_benchmark *benchmark)
{
	size_t most = 0;

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		most = MAX(most, series->nr_samples);
	return most;
}

/* No series of the result has more samples than this. */
static size_t most_samples(const struct rounds *rounds)
{
	size_t sum = 0;

	for (size_t i = 0; i < rounds->nr; i++)
		sum += longest_series(rounds->items[i].code.longer);
	return sum;
}

int add_difference(struct upmc_result *result, const char *name, const struct rounds *rounds,
		   void **owned)
{
	/* There is room for time, the estimate and the events. */
	size_t most = most_samples(rounds) + 1, room = most * (2 + UPMC_MAX_EVENTS);
	struct gathered all = {
		.differences = must(calloc(most, sizeof(*all.differences))),
		.bases = must(calloc(rounds->nr, sizeof(*all.bases))),
		.counts = must(calloc(room, sizeof(*all.counts) + sizeof(*all.switched))),
	};
	struct upmc_benchmark *benchmark;
	int status;

	*owned = all.counts;
	all.switched = (bool *)(all.counts + room);
	if (upmc_result_add_benchmark(&benchmark, result, name)) {
		status = fail("%s", upmc_errmsg());
	} else {
		benchmark->batch = rounds->code_copies;
		status = add_all_series(result, benchmark, rounds, &all);
	}
	free(all.differences);
	free(all.bases);
	return status;
}
