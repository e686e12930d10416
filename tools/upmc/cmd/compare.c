// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc compare: runs two commands in turn, so that a drift of the machine hits both, and judges them. */
#include <dirent.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "command.h"
#include "gate/gate.h"
#include "result/file.h"
#include "stat/counting.h"
#include "values.h"

static const char *events, *runs_option = "10", *output;

struct contender {
	char *command;
	char *folder; /* which gets its result files */
	struct counting counting;
};

/* Benchmarks and regions find in their environment where to write. */
static struct ending run_once(struct contender *side, const char *folder, bool counted)
{
	char *const argv[] = { "/bin/sh", "-c", side->command, NULL };
	struct ending ending;

	setenv("UPMC_BENCH_OUTPUT", folder, 1);
	setenv("UPMC_OUTPUT", folder, 1);
	ending = counted ? counting_run(&side->counting, argv, true) : run_child(argv, true);
	if (ending.interrupted)
		ending.status = ending.status ?: EXIT_UNREADABLE;
	else if (ending.status)
		print_error("\"%s\" failed with the status %d", side->command, ending.status);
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

	while (entries && readdir(entries))
		nr++;
	if (entries)
		closedir(entries);
	return nr <= 2;
}

/* A first run warms the caches, and shows whether the commands are benchmark programs. */
static struct ending warm_up(struct contender sides[NR_SIDES], const char *scratch,
			     bool *has_benchmarks)
{
	char *folder = must(upmc_join_path(scratch, "first/"));
	struct ending ending = run_once(&sides[OLD], folder, false);
	struct results results = { 0 };

	if (!ending.status && !is_empty(folder) && results_add(&results, folder))
		for (size_t i = 0; i < results.nr; i++)
			*has_benchmarks |= results.files[i].result->benchmarks != NULL;
	if (!ending.status)
		ending = run_once(&sides[NEW], folder, false);
	results_free(&results);
	free(folder);
	return ending;
}

static bool write_counts(const struct contender *side)
{
	struct upmc_result *result =
		counting_result(&side->counting, side->command[0] ? side->command : "sh");
	char *path = must(upmc_join_path(side->folder, "command.json"));
	int err = upmc_result_write(result, path);

	if (err || side->counting.lost)
		print_error("%s", err ? upmc_errmsg() : side->counting.lost);
	upmc_result_free(result);
	free(path);
	return !err;
}

/* The order is old, new, new, old, so that a steady drift favours neither. */
static int run_in_turn(struct contender sides[NR_SIDES], unsigned int runs, const char *scratch,
		       struct ending *ending)
{
	bool has_benchmarks = false;

	*ending = warm_up(sides, scratch, &has_benchmarks);
	for (enum side side = OLD; !ending->status && !has_benchmarks && side < NR_SIDES; side++)
		if (counting_open(&sides[side].counting, NULL))
			return EXIT_UNREADABLE;
	for (unsigned int i = 0; !ending->status && i < NR_SIDES * runs; i++) {
		struct contender *side = &sides[(i ^ i >> 1) & 1];

		*ending = run_once(side, side->folder, !has_benchmarks);
	}
	gate.regions |= !has_benchmarks;
	if (ending->status ||
	    (!has_benchmarks && !(write_counts(&sides[OLD]) && write_counts(&sides[NEW]))))
		return EXIT_UNREADABLE;
	return 0;
}

/* Without --events, what is compared is what is counted. */
static void choose_events(void)
{
	char list[UPMC_MAX_LIST_BYTES + 2] = "";

	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (strcasecmp(gate.criteria[i].metric, UPMC_TIME) != 0)
			snprintf(strchr(list, '\0'), sizeof(list) - strlen(list), "%s,",
				 gate.criteria[i].metric);
	if (events || (gate.metrics_given && *list && !upmc_setting(NULL, "UPMC_EVENTS")))
		setenv("UPMC_EVENTS", events ?: list, 1);
}

static int prepare(struct contender *side, const char *parent, const char *name)
{
	char *folder = must(upmc_join_path(parent, name)), *absolute;
	int err = upmc_prepare_directory(folder);

	absolute = err ? NULL : realpath(folder, NULL);
	side->folder = absolute ?: folder;
	if (absolute)
		free(folder);
	if (err)
		return usage_error("%s", upmc_errmsg());
	return is_empty(side->folder) ?
		       0 :
		       usage_error("%s holds earlier runs; give another --output", side->folder);
}

static int compare_commands(int nr_operands, char **operands)
{
	struct contender sides[NR_SIDES] = { { .command = operands[OLD] },
					     { .command = operands[NEW] } };
	char *scratch = must(upmc_join_path(upmc_setting(NULL, "TMPDIR") ?: "/tmp", "upmc-XXXXXX"));
	struct results results[NR_SIDES] = { 0 };
	struct ending ending = { 0 };
	unsigned int runs = 0;
	int status = parse_count("--repeat", runs_option, MAX_RUNS, &runs);
	bool made = !status && mkdtemp(scratch);

	if (!status && !made)
		status = usage_error("cannot make the folder %s: %m", scratch);
	choose_events();
	status = status							?:
			 prepare(&sides[OLD], output ?: scratch, "old") ?:
			 prepare(&sides[NEW], output ?: scratch, "new") ?:
			 run_in_turn(sides, runs, scratch, &ending);
	if (!status)
		status = results_add(&results[OLD], sides[OLD].folder) &&
					 results_add(&results[NEW], sides[NEW].folder) ?
				 run_gate(results, operands) :
				 EXIT_UNREADABLE;
	if (made)
		nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	for (enum side side = OLD; side < NR_SIDES; side++) {
		results_free(&results[side]);
		counting_close(&sides[side].counting);
		free(sides[side].folder);
	}
	free(scratch);
	return ending.interrupted ? end_likewise(&ending) : status;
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
