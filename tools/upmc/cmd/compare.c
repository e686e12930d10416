// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc compare: runs two commands in turn, so that a drift of the machine hits both, and judges them. */
#include <dirent.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include <upmc/events.h>

#include "command.h"
#include "gate/gate.h"
#include "run/runner.h"
#include "values.h"

static const char *events, *runs_option = "10", *output;

struct contender {
	char *command;
	char *folder; /* which gets its result files */
	struct runner *runner;
};

/* Benchmarks and regions find in their environment where to write. */
static struct outcome run_once(struct contender *side, const char *folder, bool counted)
{
	struct outcome ending;

	runner_setenv(side->runner, "UPMC_BENCH_OUTPUT", folder);
	runner_setenv(side->runner, "UPMC_OUTPUT", folder);
	if (counted)
		ending = runner_count(side->runner);
	else
		ending = runner_run(side->runner);
	if (ending.failed)
		print_error("\"%s\" failed with the status %d", side->command, ending.status);
	if (!ending.status && ending.last)
		ending.status = EXIT_UNREADABLE;
	return ending;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static bool is_empty(const char *folder)
{
	DIR *entries = opendir(folder);
	int nr = 0;

	if (!entries)
		return true;
	while (readdir(entries))
		nr++;
	closedir(entries);
	return nr <= 2; /* "." and ".." */
}

static bool holds_benchmarks(const char *folder)
{
	struct results results = { 0 };
	bool found = false;

	if (is_empty(folder))
		return false;
	if (results_add(&results, folder)) {
		for (size_t i = 0; i < results.nr; i++)
			if (results.files[i].result->benchmarks)
				found = true;
	}
	results_free(&results);
	return found;
}

/* A first run warms the caches, and shows whether the commands are benchmark programs. */
static struct outcome warm_up(struct contender sides[NR_SIDES], const char *scratch,
			     bool *has_benchmarks)
{
	char *folder = join_path(scratch, "first/");
	struct outcome ending = run_once(&sides[OLD], folder, false);

	if (!ending.status) {
		*has_benchmarks = holds_benchmarks(folder);
		ending = run_once(&sides[NEW], folder, false);
	}
	free(folder);
	return ending;
}

static bool write_counts(const struct contender *side)
{
	char *path = join_path(side->folder, "command.json");
	struct upmc_result *result;
	int err;

	result = runner_result(side->runner);
	err = upmc_result_write(result, path);
	if (err)
		print_error("%s", upmc_errmsg());
	else
		runner_tell_flaws(side->runner);
	upmc_result_free(result);
	free(path);
	return !err;
}

/* The order is old, new, new, old, so that a steady drift favours neither. */
static struct outcome run_in_turn(struct contender sides[NR_SIDES], unsigned int runs, bool counted)
{
	/* With this order, a steady drift favours neither side. */
	static const enum side order[] = { OLD, NEW, NEW, OLD };
	struct outcome ending = { 0 };

	for (unsigned int i = 0; i < NR_SIDES * runs; i++) {
		struct contender *side = &sides[order[i % ARRAY_SIZE(order)]];

		ending = run_once(side, side->folder, counted);
		if (ending.status)
			break;
	}
	return ending;
}

/* Fills each side's folder with results. *@ending gets that of the last run. */
static bool measure(struct contender sides[NR_SIDES], unsigned int runs, const char *scratch,
		    struct outcome *ending)
{
	bool has_benchmarks = false;

	*ending = warm_up(sides, scratch, &has_benchmarks);
	if (ending->status)
		return false;
	if (has_benchmarks) {
		*ending = run_in_turn(sides, runs, false);
		return !ending->status;
	}

	gate.regions = true;
	for (enum side side = OLD; side < NR_SIDES; side++)
		if (runner_choose_events(sides[side].runner, NULL))
			return false;
	*ending = run_in_turn(sides, runs, true);
	if (ending->status)
		return false;
	for (enum side side = OLD; side < NR_SIDES; side++)
		if (!write_counts(&sides[side]))
			return false;
	return true;
}

/* Without --events, what is compared is what is counted. */
static void choose_events(void)
{
	char list[UPMC_MAX_LIST_BYTES + 2] = "";

	if (events) {
		setenv("UPMC_EVENTS", events, 1);
		return;
	}
	if (!gate.names_given || environment("UPMC_EVENTS"))
		return;
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (strcasecmp(gate.criteria[i].name, UPMC_TIME) != 0)
			snprintf(strchr(list, '\0'), sizeof(list) - strlen(list), "%s,",
				 gate.criteria[i].name);
	if (*list)
		setenv("UPMC_EVENTS", list, 1);
}

static int make_folder(const char *folder)
{
	char *as_folder = join_path(folder, ""), *file;
	int err = upmc_result_path(&file, as_folder);

	free(file);
	free(as_folder);
	return err;
}

static int prepare(struct contender *side, const char *parent, const char *name)
{
	char *absolute;

	side->folder = join_path(parent, name);
	if (make_folder(side->folder))
		return usage_error("%s", upmc_errmsg());
	/* The command may change its working directory. */
	absolute = realpath(side->folder, NULL);
	if (absolute) {
		free(side->folder);
		side->folder = absolute;
	}
	if (!is_empty(side->folder))
		return usage_error("%s holds earlier runs; give another --output", side->folder);
	return 0;
}

static int measure_and_judge(char **commands, unsigned int runs, const char *scratch,
			     struct outcome *ending)
{
	struct contender sides[NR_SIDES] = { { .command = commands[OLD] },
					     { .command = commands[NEW] } };
	int status;

	for (enum side side = OLD; side < NR_SIDES; side++)
		sides[side].runner = runner_of_line(commands[side], NULL);
	status = prepare(&sides[OLD], output ?: scratch, "old");
	if (status)
		goto out;
	status = prepare(&sides[NEW], output ?: scratch, "new");
	if (status)
		goto out;
	if (measure(sides, runs, scratch, ending))
		status = run_gate((char *[]){ sides[OLD].folder, sides[NEW].folder }, commands);
	else
		status = EXIT_UNREADABLE;
out:
	for (enum side side = OLD; side < NR_SIDES; side++) {
		runner_free(sides[side].runner);
		free(sides[side].folder);
	}
	return status;
}

static int compare_commands(int nr_operands, char **operands)
{
	struct outcome ending = { 0 };
	unsigned int runs;
	char *scratch;
	int status;

	status = parse_count("--repeat", runs_option, MAX_RUNS, &runs);
	if (status)
		return status;
	run_options.quiet = true;
	status = run_setup();
	if (status)
		return status;
	choose_events();
	scratch = join_path(environment("TMPDIR") ?: "/tmp", "upmc-XXXXXX");
	if (mkdtemp(scratch)) {
		status = measure_and_judge(operands, runs, scratch, &ending);
		nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	} else {
		status = usage_error("cannot make the folder %s: %m", scratch);
	}
	free(scratch);
	if (asked_to_end())
		die_of(asked_to_end());
	return status;
}

COMMAND(compare) = {
	.name = "compare",
	.operands = "OLD-COMMAND NEW-COMMAND",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Run two commands in turn, and compare them",
	.details = "Each is one argument, which the shell runs with no input or output. Benchmark programs are\n"
		   "compared by their benchmarks, and others as a whole and by their regions. The exit status\n"
		   "is that of \"upmc diff\", and 2 if a command fails.",
	.formats = GATE_FORMATS,
	.options = {
		{ "repeat", 'r', "N", "run each this many times (default: 10)", .value = &runs_option },
		{ "events", 'e', "LIST", "count these; by default those of --metric", .value = &events },
		{ "output", 'o', "FOLDER", "keep the result files, in FOLDER/old and FOLDER/new", .value = &output },
		GATE_OPTIONS,
	},
	.run = compare_commands,
};
