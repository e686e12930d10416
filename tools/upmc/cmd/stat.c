// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc stat: counts a command, with its threads and children. */
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "report/report.h"
#include "run/input.h"
#include "run/runner.h"
#include "values.h"

static char *events;
static const char *runs_option = "1", *output, *name;

static const struct view plain_view;

static int show_as_text(const void *arg)
{
	const struct results *results = arg;

	output_conditions(results->files->result);
	output_benchmarks(results->files, &plain_view);
	return EXIT_SUCCESS;
}

/* Returns an exit status. */
static int save(const struct upmc_result *result, const char *path)
{
	int status = EXIT_SUCCESS;
	char *written;

	if (upmc_result_save(result, path, &written))
		return fail("%s", upmc_errmsg());
	/* A script must not go on to take the earlier result for this one. */
	if (strcmp(written, path) != 0)
		status = fail("%s keeps its earlier result, which is whole; this one is in %s",
			      path, written);
	free(written);
	return status;
}

/* Returns an exit status. */
static int report(const struct runner *runner, const char *path)
{
	static const struct forms forms = { .text = show_as_text,
					    .records = show_benchmark_records };
	struct results results = { 0 };
	int status = EXIT_SUCCESS;

	results_take(&results, path ?: runner_name(runner), runner_result(runner));
	if (path)
		status = save(results.files->result, path);
	/* Standard output is the command's, so ours becomes standard error. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	output_offer(&forms, &results);
	results_free(&results);
	return status;
}

/* Gives the outcome that the tool is to have: a death by a signal, or else the first failure. */
static struct outcome repeat(struct runner *runner, unsigned int runs)
{
	unsigned int total = run_options.nr_warm_ups + runs;
	struct outcome overall = { 0 };

	for (unsigned int i = 0; i < total; i++) {
		struct outcome outcome;

		show_progress(i, total);
		if (i < run_options.nr_warm_ups)
			outcome = runner_run(runner);
		else
			outcome = runner_count(runner);
		if (!overall.status || outcome.signal)
			overall = outcome;
		if (outcome.failed && i < run_options.nr_warm_ups)
			print_error("a warm-up run was not whole: it %s", outcome.flaw);
		if (outcome.last || outcome.signal)
			break;
	}
	return overall;
}

/* Returns an exit status, unless the command's signal ends the tool. */
static int measure(struct runner *runner, unsigned int runs, const char *path, bool private)
{
	struct outcome outcome;
	int status;

	status = runner_choose_events(runner, events);
	if (status)
		return status;
	if (runs > 1 || run_options.nr_warm_ups || runner_nr_passes(runner) > 1) {
		status = input_repeat();
		if (status)
			return status;
	}
	outcome = repeat(runner, runs);
	if (runner_has_runs(runner)) {
		/* The name has the command's arguments, and those may hold a password. */
		if (private)
			make_files_private();
		status = report(runner, path);
		output_finish();
		if (runner_tell_flaws(runner))
			status = EXIT_FAILURE;
		warn_if_busy();
	}
	if (outcome.signal)
		die_of(outcome.signal);
	return outcome.status ?: status;
}

static int count(int nr_operands, char **operands)
{
	struct runner *runner;
	unsigned int runs;
	char *path;
	int status;

	status = parse_count("--repeat", runs_option, MAX_RUNS, &runs);
	if (status)
		return status;
	status = run_setup();
	if (status)
		return status;
	status = parse_output(output, &path);
	if (status)
		return status;
	runner = runner_of_words(operands, name);
	status = measure(runner, runs, path, !name && nr_operands > 1);
	runner_free(runner);
	free(path);
	/* main() would change the command's status if the counts could not be shown. */
	exit(status);
}

#define NO_ATTACHING "upmc does not attach to what runs already; use \"perf stat\""
#define WHOLE_CPUS "\"upmc collect\" counts whole CPUs"

static const struct absent_option options_of_perf[] = {
	{ "all-cpus", 'a', WHOLE_CPUS },
	{ "all-kernel", 0, "add :k to the events, as in {cycles,instructions}:k" },
	{ "all-user", 0, "events count user mode unless they end in :k or :uk" },
	{ "cgroup", 'G', "upmc does not count cgroups; use \"perf stat\"" },
	{ "cpu", 'C', WHOLE_CPUS ", and --cpu pins the command" },
	{ "delay", 'D', "upmc counts the whole command; regions count a part of one" },
	{ "detailed", 'd', "name the metrics, as in -e ipc,branch,cache,tlb" },
	{ "field-separator", 'x', "use --csv" },
	{ "interval-print", 'I', "upmc gives a command's totals; use \"perf stat\"" },
	{ "json-output", 'j', "use --json" },
	{ "metrics", 'M', "-e takes metrics too, and \"upmc list\" shows them" },
	{ "pid", 'p', NO_ATTACHING },
	{ "tid", 't', NO_ATTACHING },
	{ "topdown", 0, "use -e topdown" },
	{ 0 },
};

COMMAND(stat) = {
	.name = "stat",
	.operands = "[--] COMMAND [ARGUMENT]...",
	.min_operands = 1,
	.max_operands = ANY_NUMBER,
	.runs_operands = true,
	.summary = "Count a command, with its threads and children",
	.details = "The counts go to standard error, and the exit status is the command's. Events count user\n"
		   "mode, unless they end in :k or :uk. For those that do not fit, the command runs again.",
	.formats = { &csv_writer, &markdown_writer },
	.options = {
		{ "events", 'e', "LIST", "events and metrics (default: cycles, instructions, task-clock, page-faults and max-rss)", .list = &events },
		{ "repeat", 'r', "N", "run it this many times", .value = &runs_option },
		{ "output", 'o', "PATH", "write a result file, or a new one in a folder (PATH/)", .value = &output },
		{ "name", 'n', "NAME", "call it this in the result, and not by its words", .value = &name },
		{ "label", 'l', "KEY=VALUE", "record a label; may be repeated", .parse = parse_label },
		RUN_OPTIONS,
	},
	.absent_options = options_of_perf,
	.run = count,
};
