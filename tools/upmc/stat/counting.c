// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "base/environment.h"
#include "command.h"
#include "result/conditions.h"
#include "results/files.h"
#include "stat/counting.h"

static const struct upmc_opts of_commands = { .size = sizeof(of_commands), .flags = UPMC_COMMANDS };

static int try_open(const char *list)
{
	struct upmc_set *set;
	int err = upmc_open(&set, list, &of_commands);

	upmc_close(set);
	return err;
}

/*
 * Without a PMU the hardware events are left out, and so is any of the usual events that cannot be
 * counted. The metrics that need them stay, and have no value.
 */
static int leave_out_the_uncountable(struct counting *counting, bool chosen, uint64_t *left_out)
{
	const struct upmc_plan *plan = counting->plan;

	for (size_t i = 0; i < plan->nr_events; i++) {
		int err = try_open(plan->names[i]);

		if (err && chosen && err != -ENODEV)
			return fail("%s", upmc_errmsg());
		if (!err)
			continue;
		counting->left_out =
			counting->left_out ?:
					     must(strndup(upmc_errmsg(), err == -ENODEV ?
										 strcspn(upmc_errmsg(), ";") :
										 SIZE_MAX));
		*left_out |= 1ULL << i;
	}
	return 0;
}

static int divide_into_passes(struct counting *counting, bool chosen)
{
	struct upmc_pass *passes;
	uint64_t left_out = 0;

	if (leave_out_the_uncountable(counting, chosen, &left_out))
		return EXIT_FAILURE;
	if (upmc_passes_open(&passes, counting->plan, left_out, &of_commands))
		return fail("%s", upmc_errmsg());
	for (const struct upmc_pass *pass = passes; pass; pass = pass->next) {
		for (size_t i = 0; i < pass->nr_events; i++)
			counting->series[counting->nr_series++] =
				(struct series){ .name = pass->names[i],
						 .pass = counting->nr_passes };
		counting->lists[counting->nr_passes++] = must(strdup(pass->events));
	}
	upmc_passes_close(passes);
	return 0;
}

int counting_open(struct counting *counting, const char *events)
{
	const char *chosen = upmc_setting(events, "UPMC_EVENTS");
	char usual[64];

	*counting = (struct counting){ .series = { { .name = UPMC_TIME } }, .nr_series = 1 };
	if (!chosen)
		snprintf(usual, sizeof(usual), "%s,task-clock,page-faults", upmc_default_events(2));
	if ((!chosen || *chosen) && upmc_plan_open(&counting->plan, chosen ?: usual))
		return fail("%s", upmc_errmsg());
	if (counting->plan && divide_into_passes(counting, chosen))
		return EXIT_FAILURE;
	counting->nr_passes = counting->nr_passes ?: 1;
	return 0;
}

void counting_close(struct counting *counting)
{
	for (size_t i = 0; i < counting->nr_passes; i++)
		free(counting->lists[i]);
	for (size_t i = 0; i < counting->nr_series; i++)
		free(counting->series[i].counts);
	free(counting->left_out);
	free(counting->lost);
	upmc_plan_close(counting->plan);
}

static void record(struct series *series, uint64_t count)
{
	series->counts = grow(series->counts, series->nr, sizeof(count));
	series->counts[series->nr++] = count;
}

static struct ending run_pass(struct counting *counting, size_t pass, char *const *argv, bool quiet)
{
	uint64_t values[UPMC_MAX_EVENTS] = { 0 }, *value = values;
	struct upmc_set *set = NULL;
	int err = counting->lists[pass] ? upmc_open(&set, counting->lists[pass], &of_commands) : 0;
	struct ending ending = run_child(argv, quiet);

	if (set)
		err = upmc_read_slow(set, values, upmc_num_events(set));
	if (err && !counting->lost)
		counting->lost = must(strdup(upmc_errmsg()));
	upmc_close(set);
	if (ending.ran && !pass)
		record(&counting->series[0], ending.elapsed_ns);
	for (struct series *series = counting->series + 1;
	     ending.ran && series < counting->series + counting->nr_series; series++) {
		if (series->pass == pass && err)
			series->lost++;
		else if (series->pass == pass)
			record(series, *value++);
	}
	return ending;
}

struct ending counting_run(struct counting *counting, char *const *argv, bool quiet)
{
	struct ending first = { 0 };

	for (size_t pass = 0; pass < counting->nr_passes; pass++) {
		struct ending ending = run_pass(counting, pass, argv, quiet);

		if (!ending.ran || ending.signal || ending.interrupted)
			return ending;
		first = first.status ? first : ending;
	}
	return first;
}

struct upmc_result *counting_result(const struct counting *counting, const char *name)
{
	struct upmc_result *result = must(upmc_result_new());
	struct upmc_benchmark *benchmark = must(upmc_result_alloc(result, 1, sizeof(*benchmark)));
	const struct upmc_metric **tail = &benchmark->metrics;
	const char *names[UPMC_MAX_METRICS];
	struct upmc_counting how = { .events = names + 1,
				     .nr_events = counting->nr_series - 1,
				     .left_out = counting->left_out };

	*benchmark =
		(struct upmc_benchmark){ .name = must((char *)upmc_result_text(result, name)),
					 .batch = 1,
					 .flags = UPMC_BENCHMARK_PROCESS | UPMC_BENCHMARK_RUNS };
	for (size_t i = 0; i < counting->nr_series; i++) {
		const struct series *series = &counting->series[i];
		struct upmc_metric *metric = must(upmc_result_alloc(result, 1, sizeof(*metric)));

		*metric = (struct upmc_metric){ .name = series->name,
						.pass = series->pass,
						.lost = series->lost,
						.nr_samples = series->nr,
						.counts = series->counts,
						.switched = must(upmc_result_alloc(
							result, series->nr, sizeof(bool))) };
		upmc_metric_summarise(result, metric, 1);
		upmc_append(tail, metric);
		names[i] = series->name;
	}
	result->benchmarks = benchmark;
	result->formulas = benchmark->formulas = counting->plan ? counting->plan->formulas : NULL;
	how.backends = how.nr_events ? 1U << UPMC_BACKEND_PERF : 0;
	upmc_result_describe(result, &how);
	return must(upmc_result_check(result) ? NULL : result);
}
