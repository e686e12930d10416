// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc compare: runs commands in turn, and judges the others against the first. */
#include <string.h>
#include <sys/param.h>

#include "command.h"
#include "compare/contest.h"
#include "compare/folders.h"
#include "gate/gate.h"
#include "results/flaws.h"
#include "values.h"

/* Without --max-repeat, the runs may grow to this multiple of --repeat. */
#define USUAL_GROWTH 4

static char *events_option;
static const char *runs_option = "10", *most_runs_option, *output;
static const char **names;
static size_t nr_names;

static int parse_name(const char *name)
{
	if (!*name)
		return usage_error("--name needs a name");
	names = grow(names, nr_names, sizeof(*names));
	names[nr_names++] = name;
	return 0;
}

static int parse_runs(struct contest *contest)
{
	int status = parse_count("--repeat", runs_option, MAX_RUNS, &contest->least_runs);

	if (status)
		return status;
	contest->most_runs = MIN(USUAL_GROWTH * contest->least_runs, MAX_RUNS);
	if (most_runs_option)
		status = parse_count("--max-repeat", most_runs_option, MAX_RUNS,
				     &contest->most_runs);
	if (status)
		return status;
	if (contest->most_runs < contest->least_runs)
		return usage_error("--max-repeat is less than the %u of --repeat",
				   contest->least_runs);
	/* Nothing can fail, so there is nothing for more runs to settle. */
	if (!has_any_threshold())
		contest->most_runs = contest->least_runs;
	return 0;
}

static bool can_count(const char *event)
{
	struct upmc_set *set;
	int err = upmc_open(&set, event, NULL);

	upmc_close(set);
	return !err;
}

static bool names_an_event(void)
{
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (!gate.criteria[i].by_default &&
		    strcasecmp(gate.criteria[i].name, UPMC_TIME) != 0)
			return true;
	return false;
}

/* What is compared is what is counted. Gives a list for the caller to free, or NULL for the usual. */
static char *choose_events(void)
{
	char *list;

	if (events_option)
		return must(strdup(events_option));
	if (environment("UPMC_EVENTS") || !names_an_event())
		return NULL;
	list = must(strdup(""));
	for (size_t i = 0; i < gate.nr_criteria; i++) {
		const struct criterion *criterion = &gate.criteria[i];
		char *shorter = list;

		if (!strcasecmp(criterion->name, UPMC_TIME))
			continue;
		if (criterion->by_default && !can_count(criterion->name))
			continue;
		list = text_printf("%s%s,", shorter, criterion->name);
		free(shorter);
	}
	return list;
}

static char *make_folder_of(size_t position, const char *parent)
{
	char name[32] = "old";

	if (position == 1)
		strcpy(name, "new");
	if (position > 1)
		snprintf(name, sizeof(name), "new%zu", position);
	return make_empty_folder(parent, name);
}

static int hold_in_folders(struct contest *contest, char **lines, size_t nr, const char *scratch)
{
	char *spare = make_empty_folder(scratch, "spare"), *events = choose_events();
	int status = EXIT_UNREADABLE;

	contest->contenders = must(calloc(nr, sizeof(*contest->contenders)));
	for (size_t i = 0; spare && i < nr; i++) {
		struct contender *contender = &contest->contenders[i];

		*contender = (struct contender){ .line = lines[i],
						 .name = i < nr_names ? names[i] : NULL,
						 .events = events,
						 .folder = make_folder_of(i, output ?: scratch),
						 .spare_folder = spare };
		if (!contender->folder)
			break;
		contender_open(contender);
		contest->nr++;
	}
	if (contest->nr == nr)
		status = hold_contest(contest);
	for (size_t i = 0; i < contest->nr; i++) {
		contender_close(&contest->contenders[i]);
		free(contest->contenders[i].folder);
	}
	free(contest->contenders);
	free(events);
	free(spare);
	return status;
}

static int compare_commands(int nr_operands, char **operands)
{
	struct contest contest = { 0 };
	char *scratch;
	int status;

	if (nr_names > (size_t)nr_operands)
		return usage_error("there are %zu names for %d commands", nr_names, nr_operands);
	add_default_criteria();
	status = parse_runs(&contest);
	if (status)
		return status;
	run_options.quiet = true;
	run_options.nr_warm_ups = 1;
	failure_is_no_flaw = run_options.ignore_failure;
	if (run_setup())
		return EXIT_UNREADABLE;
	scratch = make_scratch_folder();
	if (!scratch)
		return EXIT_UNREADABLE;

	status = hold_in_folders(&contest, operands, nr_operands, scratch);
	remove_folder(scratch);
	free(scratch);
	if (asked_to_end())
		die_of(asked_to_end());
	return status;
}

COMMAND(compare) = {
	.name = "compare",
	.operands = "OLD-COMMAND NEW-COMMAND...",
	.min_operands = 2,
	.max_operands = ANY_NUMBER,
	.summary = "Run commands in turn, and compare the others with the first",
	.details = "Each is one argument, as a shell would take it, and gets no input or output. Benchmark\n"
		   "programs are compared by their benchmarks, and others as a whole and by their regions. The\n"
		   "exit status is that of \"upmc diff\", and 2 if a command fails.",
	.formats = GATE_FORMATS,
	.options = {
		{ "repeat", 'r', "N", "run each this many times (default: 10)", .value = &runs_option },
		{ "max-repeat", 0, "N", "go on up to this many while a threshold is in doubt (default: 4 times that)", .value = &most_runs_option },
		{ "events", 'e', "LIST", "count these; by default those that are compared", .list = &events_option },
		{ "name", 'n', "NAME", "call the next command this; may be repeated", .parse = parse_name },
		{ "output", 'o', "FOLDER", "keep the result files, in FOLDER/old, FOLDER/new, FOLDER/new2 and so on", .value = &output },
		RUN_OPTIONS,
		GATE_OPTIONS,
	},
	.run = compare_commands,
};
