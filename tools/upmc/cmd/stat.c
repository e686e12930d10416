// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc stat: counts a command, with its threads and children. */
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "report/report.h"
#include "result/file.h"
#include "result/labels.h"
#include "stat/counting.h"
#include "values.h"

static const char *events, *runs_option = "1", *output, *name_option;

static int parse_label(const char *text)
{
	return upmc_label_assign(text) ? usage_error("%s", upmc_errmsg()) : 0;
}

/* This comes before the runs, so that a bad path does not waste them. */
static int choose_path(char **path)
{
	char unique[UPMC_UNIQUE_NAME_SIZE], *copy;
	struct stat status;
	int err;

	if (!*output)
		return usage_error("--output needs a path");
	upmc_unique_name(unique);
	if (output[strlen(output) - 1] == '/' ||
	    (!stat(output, &status) && S_ISDIR(status.st_mode)))
		*path = must(upmc_join_path(output, unique));
	else
		*path = must(strdup(output));
	copy = must(strdup(*path));
	err = upmc_output_kind(*path) == UPMC_OUTPUT_FILE ? upmc_prepare_directory(dirname(copy)) :
							    0;
	free(copy);
	return err ? fail("%s", upmc_errmsg()) : 0;
}

static void name_after(char name[UPMC_MAX_NAME + 1], char *const *argv)
{
	size_t used = snprintf(name, UPMC_MAX_NAME + 1, "%s", name_option ?: *argv);

	while (!name_option && *++argv && used < UPMC_MAX_NAME)
		used += snprintf(name + used, UPMC_MAX_NAME + 1 - used, " %s", *argv);
}

/* Standard output is the command's, so ours becomes standard error. */
static bool report(const struct counting *counting, char *const *argv, const char *path)
{
	char name[UPMC_MAX_NAME + 1];
	struct results results = { 0 };
	const struct view view = { 0 };
	bool ok = !counting->lost;

	name_after(name, argv);
	results_take(&results, path ?: name, counting_result(counting, name));
	if (path && upmc_result_write(results.files->result, path))
		ok = !fail("%s", upmc_errmsg());
	dup2(STDERR_FILENO, STDOUT_FILENO);
	if (output_is_for_people()) {
		output_conditions(results.files->result);
		output_benchmarks(results.files, &view);
	} else {
		output_rows(&results, &(const struct merged){ 0 }, &view);
	}
	if (counting->lost)
		print_error("%s", counting->lost);
	results_free(&results);
	return ok;
}

static int count(int nr_operands, char **operands)
{
	struct counting counting = { 0 };
	struct ending first = { 0 };
	unsigned int runs = 0;
	char *path = NULL;
	int status = parse_count("--repeat", runs_option, MAX_RUNS, &runs) ?:
			     (output ? choose_path(&path) : 0)		   ?:
			     counting_open(&counting, events);

	while (!status && runs--) {
		struct ending ending = counting_run(&counting, operands, false);

		first = first.status && !ending.signal ? first : ending;
		if (!ending.ran || ending.signal || ending.interrupted)
			break;
	}
	if (counting.series[0].nr && !report(&counting, operands, path) && !first.status)
		status = EXIT_FAILURE;
	counting_close(&counting);
	free(path);
	output_finish();
	fflush(stdout);
	return status ?: end_likewise(&first);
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
