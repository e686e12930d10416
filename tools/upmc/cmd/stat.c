// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc stat: counts a command, with its threads and children. */
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "report/report.h"
#include "run/counting.h"
#include "values.h"

static const char *events, *runs_option = "1", *output, *name_option;

static void name_after(char name[UPMC_MAX_NAME + 1], char *const *argv)
{
	size_t used = snprintf(name, UPMC_MAX_NAME + 1, "%s", name_option ?: argv[0]);

	if (name_option)
		return;
	for (size_t i = 1; argv[i] && used < UPMC_MAX_NAME; i++)
		used += snprintf(name + used, UPMC_MAX_NAME + 1 - used, " %s", argv[i]);
}

static const struct view plain_view;

static int show_as_text(const void *arg)
{
	const struct results *results = arg;

	output_conditions(results->files->result);
	output_benchmarks(results->files, &plain_view);
	return EXIT_SUCCESS;
}

/* Returns an exit status. */
static int report(const struct counting *counting, char *const *argv, const char *path)
{
	static const struct forms forms = { .text = show_as_text,
					    .records = show_benchmark_records };
	char name[UPMC_MAX_NAME + 1];
	struct results results = { 0 };
	int status = EXIT_SUCCESS;

	name_after(name, argv);
	results_take(&results, path ?: name, counting_result(counting, name));
	if (path) {
		if (upmc_result_write(results.files->result, path))
			status = fail("%s", upmc_errmsg());
	}
	/* Standard output is the command's, so ours becomes standard error. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	output_offer(&forms, &results);
	if (counting->lost)
		status = fail("%s", counting->lost);
	results_free(&results);
	return status;
}

/* Gives the ending that the tool is to have: a death by a signal, or else the first failure. */
static struct ending repeat(struct counting *counting, char *const *argv, unsigned int runs)
{
	struct ending outcome = { 0 };

	for (unsigned int i = 0; i < runs; i++) {
		struct ending ending = counting_run(counting, argv, false);

		if (!outcome.status || ending.signal)
			outcome = ending;
		if (ends_the_runs(&ending))
			break;
	}
	return outcome;
}

static int count(int nr_operands, char **operands)
{
	struct ending outcome = { 0 };
	struct counting counting;
	unsigned int runs;
	char *path;
	int status;

	status = parse_count("--repeat", runs_option, MAX_RUNS, &runs);
	if (status)
		return status;
	status = parse_output(output, &path);
	if (status)
		return status;
	status = counting_open(&counting, events);
	if (status)
		goto close;

	outcome = repeat(&counting, operands, runs);
	if (counting.series[0].nr)
		status = report(&counting, operands, path);
close:
	counting_close(&counting);
	free(path);
	if (!outcome.status)
		return status;

	/* If the tool dies of the command's signal, main() cannot do this. */
	output_finish();
	fflush(stdout);
	return end_likewise(&outcome);
}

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
		{ "events", 'e', "LIST", "events and metrics (default: cycles, instructions, task-clock and page-faults)", .value = &events },
		{ "repeat", 'r', "N", "run it this many times", .value = &runs_option },
		{ "output", 'o', "PATH", "write a result file, or a new one in a folder (PATH/)", .value = &output },
		{ "name", 'n', "NAME", "call it this in the result, and not by its words", .value = &name_option },
		{ "label", 'l', "KEY=VALUE", "record a label; may be repeated", .parse = parse_label },
	},
	.run = count,
};
