// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Benchmarks beside each other: over their runs, and against a baseline. */
#include <math.h>
#include <string.h>

#include "command.h"
#include "report/report.h"
#include "result/result.h"
#include "results/subjects.h"

static void summarise_metric(struct upmc_result *result, const struct subject *subject,
			     const char *name, struct upmc_metric *metric)
{
	struct values values = subject_values(subject, OLD, name);
	double *sorted = must(upmc_result_alloc(result, values.nr, sizeof(*sorted)));

	metric->name = name;
	if (values.nr)
		upmc_series_set_samples(metric,
					memcpy(sorted, values.sorted, values.nr * sizeof(*sorted)),
					values.nr);
	free(values.sorted);
}

struct upmc_result *summarise_runs(const struct results *results, bool *repeated)
{
	struct upmc_result *result = must(upmc_result_new());
	const struct upmc_benchmark **tail = &result->benchmarks;
	struct subjects all = { 0 };

	add_benchmarks(&all, OLD, results, NULL);
	for (size_t i = 0; i < all.nr; i++) {
		const struct upmc_benchmark *first = all.items[i]->runs[OLD][0].benchmark;
		struct upmc_benchmark *summary =
			must(upmc_result_alloc(result, 1, sizeof(*summary)));
		const struct upmc_metric **link = &summary->metrics;

		*repeated |= all.items[i]->nr_runs[OLD] > 1;
		*summary = *first;
		summary->next = NULL;
		summary->metrics = NULL;
		summary->flags |= UPMC_BENCHMARK_RUNS;
		for (const struct upmc_metric *old = first->metrics; old; old = old->next) {
			struct upmc_metric *metric =
				must(upmc_result_alloc(result, 1, sizeof(*metric)));

			summarise_metric(result, all.items[i], old->name, metric);
			metric->pass = old->pass;
			upmc_append(link, metric);
		}
		upmc_append(tail, summary);
	}
	subjects_free(&all);
	return result;
}

size_t stem_length(const char *name)
{
	const char *slash = strrchr(name, '/');

	return slash && slash[1] && !slash[1 + strspn(slash + 1, "0123456789")] ?
		       (size_t)(slash - name) :
		       strlen(name);
}

static bool is_baseline_for(const char *baseline, const char *candidate, const char *name)
{
	size_t stem = stem_length(candidate);

	return !strcmp(candidate, baseline) ||
	       (stem == strlen(baseline) && !strncmp(candidate, baseline, stem) &&
		(!name || !strcmp(candidate + stem, name + stem_length(name))));
}

static const struct upmc_benchmark *
find_baseline(const char *baseline, const struct upmc_result *result, const char *name)
{
	const struct upmc_benchmark *item = result->benchmarks;

	while (item && !is_baseline_for(baseline, item->name, name))
		item = item->next;
	return item;
}

bool has_baseline(const char *baseline, const struct upmc_result *result)
{
	return find_baseline(baseline, result, NULL);
}

double relative_to(const char *baseline, const struct upmc_result *result,
		   const struct upmc_benchmark *benchmark, const struct upmc_metric *metric)
{
	const struct upmc_benchmark *other =
		baseline ? find_baseline(baseline, result, benchmark->name) : NULL;
	const struct upmc_metric *base = other ? upmc_metric_find(other, metric->name) : NULL;

	return base && base->median > 0 && metric->nr_samples ? metric->median / base->median : NAN;
}
