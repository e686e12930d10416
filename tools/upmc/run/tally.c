// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "run/tally.h"
#include "util.h"

static struct group *find_group(struct tally *tally, const char *flaw)
{
	struct group *group;

	for (size_t i = 0; i < tally->nr; i++)
		if (!strcmp(tally->groups[i].flaw ?: "", flaw ?: ""))
			return &tally->groups[i];
	tally->groups = grow(tally->groups, tally->nr, sizeof(*group));
	group = &tally->groups[tally->nr++];
	*group = (struct group){ 0 };
	if (flaw)
		group->flaw = must(strdup(flaw));
	return group;
}

void tally_add(struct tally *tally, const char *flaw, const struct sample *sample)
{
	struct group *group = find_group(tally, flaw);

	if (!sample)
		return;
	for (size_t i = 0; i < MAX_QUANTITIES; i++) {
		if (!sample->given[i]) {
			free(group->counts[i]);
			group->counts[i] = NULL;
		} else if (group->counts[i] || !group->nr_runs) {
			group->counts[i] = grow(group->counts[i], group->nr_runs, sizeof(uint64_t));
			group->counts[i][group->nr_runs] = sample->values[i];
		}
	}
	group->nr_runs++;
}

static void add_series(struct upmc_result *result, struct upmc_benchmark *benchmark,
		       const struct quantity *quantity, const uint64_t *counts, size_t nr)
{
	double *samples = must(calloc(nr + 1, sizeof(*samples)));
	struct upmc_metric *added;

	for (size_t i = 0; i < nr; i++)
		samples[i] = (double)counts[i];
	if (upmc_result_add_series(&added, result, benchmark, quantity->name, samples, nr))
		out_of_memory();
	/* The library's own copy is not exact past 2^53. */
	if (nr)
		memcpy((uint64_t *)added->counts, counts, nr * sizeof(*counts));
	added->pass = quantity->pass;
	free(samples);
}

static void add_benchmark(const struct group *group, const struct quantities *quantities,
			  const char *name, struct upmc_result *result)
{
	struct upmc_benchmark *benchmark;

	if (upmc_result_add_benchmark(&benchmark, result, name))
		out_of_memory();
	benchmark->flags = UPMC_BENCHMARK_PROCESS | UPMC_BENCHMARK_RUNS;
	benchmark->flaw = group->flaw;
	/* Every run gives its time, and a benchmark has that series even without a run. */
	for (size_t i = 0; i < quantities->nr; i++)
		if (i == 0 || group->counts[i])
			add_series(result, benchmark, &quantities->list[i], group->counts[i],
				   group->nr_runs);
}

void tally_to_result(const struct tally *tally, const struct quantities *quantities,
		     const char *name, struct upmc_result *result)
{
	for (size_t i = 0; i < tally->nr; i++)
		if (!tally->groups[i].flaw)
			add_benchmark(&tally->groups[i], quantities, name, result);
	for (size_t i = 0; i < tally->nr; i++)
		if (tally->groups[i].flaw)
			add_benchmark(&tally->groups[i], quantities, name, result);
}

void tally_tell_flaws(const struct tally *tally)
{
	size_t nr_runs = 0, nr_flawed = 0, size;
	char *reasons;
	FILE *file = must(open_memstream(&reasons, &size));

	for (size_t i = 0; i < tally->nr; i++) {
		const struct group *group = &tally->groups[i];

		nr_runs += group->nr_runs;
		if (!group->flaw)
			continue;
		nr_flawed += group->nr_runs;
		if (ftell(file))
			fputs("; ", file);
		fprintf(file, "it %s", group->flaw);
		if (group->nr_runs > 1 && tally->nr > 1)
			fprintf(file, " (%zu times)", group->nr_runs);
	}
	if (fclose(file))
		out_of_memory();
	if (nr_flawed && nr_runs == 1)
		print_error("the run was not whole: %s", reasons);
	else if (nr_flawed == 1)
		print_error("1 of %zu runs was not whole: %s", nr_runs, reasons);
	else if (nr_flawed)
		print_error("%zu of %zu runs were not whole: %s", nr_flawed, nr_runs, reasons);
	else if (size)
		print_error("some runs did not take place: %s", reasons);
	free(reasons);
}

void tally_free(struct tally *tally)
{
	for (size_t i = 0; i < tally->nr; i++) {
		for (size_t j = 0; j < MAX_QUANTITIES; j++)
			free(tally->groups[i].counts[j]);
		free(tally->groups[i].flaw);
	}
	free(tally->groups);
}
