// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "util.h"
#include "run/counting.h"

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

		if (!err)
			continue;
		if (chosen && err != -ENODEV)
			return fail("%s", upmc_errmsg());
		*left_out |= 1ULL << i;
		if (counting->left_out)
			continue;
		counting->left_out = must(strdup(upmc_errmsg()));
		/* The rest of that message suggests software events, which the usual list has. */
		if (err == -ENODEV)
			*strchrnul(counting->left_out, ';') = '\0';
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
	if (!passes)
		return 0;
	counting->nr_passes = 0;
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
	const char *chosen = events ?: environment("UPMC_EVENTS");
	char usual[64];

	/* Without any event, one pass measures time alone. */
	*counting = (struct counting){ .series = { { .name = UPMC_TIME } },
				       .nr_series = 1,
				       .nr_passes = 1 };
	counting->place.nr_kinds = upmc_cpu_kinds(counting->place.kinds);
	if (chosen && !*chosen)
		return 0;
	if (!chosen)
		snprintf(usual, sizeof(usual), "%s,task-clock,page-faults", upmc_default_events(2));
	if (upmc_plan_open(&counting->plan, chosen ?: usual))
		return fail("%s", upmc_errmsg());
	return divide_into_passes(counting, chosen);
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

/* @values is NULL if the pass's counts were lost. */
static void record_events(struct counting *counting, size_t pass, const uint64_t *values)
{
	for (size_t i = 1; i < counting->nr_series; i++) {
		struct series *series = &counting->series[i];

		if (series->pass != pass)
			continue;
		if (values)
			record(series, *values++);
		else
			series->lost++;
	}
}

static struct ending run_pass(struct counting *counting, size_t pass, char *const *argv, bool quiet)
{
	uint64_t values[UPMC_MAX_EVENTS] = { 0 };
	struct upmc_set *set = NULL;
	struct ending ending;
	int err = 0;

	if (counting->lists[pass])
		err = upmc_open(&set, counting->lists[pass], &of_commands);
	place_begin(&counting->place);
	ending = run_child(argv, quiet);
	place_end(&counting->place, &ending);
	if (set)
		err = upmc_read(set, values, upmc_num_events(set));
	if (err && !counting->lost)
		counting->lost = must(strdup(upmc_errmsg()));
	upmc_close(set);

	if (!ending.ran)
		return ending;
	if (pass == 0)
		record(&counting->series[0], ending.elapsed_ns);
	record_events(counting, pass, err ? NULL : values);
	return ending;
}

struct ending counting_run(struct counting *counting, char *const *argv, bool quiet)
{
	struct ending first = { 0 };

	for (size_t pass = 0; pass < counting->nr_passes; pass++) {
		struct ending ending = run_pass(counting, pass, argv, quiet);

		if (ends_the_runs(&ending))
			return ending;
		if (!first.status)
			first = ending;
	}
	return first;
}

static void add_series(struct upmc_result *result, struct upmc_benchmark *benchmark,
		       const struct series *series)
{
	double *samples = must(calloc(series->nr + 1, sizeof(*samples)));
	struct upmc_metric *added;

	for (size_t i = 0; i < series->nr; i++)
		samples[i] = (double)series->counts[i];
	if (upmc_result_add_series(&added, result, benchmark, series->name, samples, series->nr))
		out_of_memory();
	added->counts = series->counts; /* which stay exact past 2^53 */
	added->pass = series->pass;
	added->lost = series->lost;
	free(samples);
}

struct upmc_result *counting_result(const struct counting *counting, const char *name)
{
	const char *names[MAX_QUANTITIES];
	struct upmc_benchmark *benchmark;
	struct upmc_result *result;

	if (upmc_result_create(&result))
		out_of_memory();
	if (counting->plan)
		result->formulas = counting->plan->formulas;
	if (upmc_result_add_benchmark(&benchmark, result, name))
		out_of_memory();
	benchmark->flags = UPMC_BENCHMARK_PROCESS | UPMC_BENCHMARK_RUNS;
	for (size_t i = 0; i < counting->nr_series; i++) {
		add_series(result, benchmark, &counting->series[i]);
		names[i] = counting->series[i].name;
	}
	if (upmc_result_set_conditions(result, UPMC_BACKEND_PERF, names + 1,
				       counting->nr_series - 1, counting->left_out,
				       place_cpus(&counting->place)))
		out_of_memory();
	return result;
}
