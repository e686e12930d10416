// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "run/coverage.h"
#include "run/execute.h"
#include "run/input.h"
#include "run/name.h"
#include "run/place.h"
#include "run/runner.h"
#include "run/tally.h"
#include "util.h"

/* A run is known by the gravest flaw of its executions. The gravest is the last here. */
enum flaw {
	WHOLE,
	LEFT_CHILDREN,
	STOPPED,
	NOT_COVERED,
	LOST,
	STATUS,
	OTHER_INPUT,
	CUT_SHORT,
	KILLED,
	INTERRUPTED,
};

static const char *const flaw_words[] = {
	[LEFT_CHILDREN] = "left children running, which were counted only in part",
	[STOPPED] = "was stopped for a while",
	[NOT_COVERED] =
		"was not wholly counted, as happens with set-user-ID, set-group-ID and unreadable programs",
	[LOST] = "lost its counts",
	[OTHER_INPUT] = "read an input that cannot be repeated",
	[CUT_SHORT] = "was cut short",
	[INTERRUPTED] = "was interrupted",
};

struct runner {
	struct program program;
	char *name;
	struct quantities quantities;
	struct place place;
	struct tally tally;
	char *lost; /* the cause of the first loss, or NULL */
	char flaw[96]; /* that of the latest run, if it has a number */
};

/* A run that is under way. */
struct run {
	struct runner *runner;
	struct outcome outcome;
	enum flaw flaw;
	struct sample sample;

	/* Of the current pass. */
	struct upmc_set *set;
	struct coverage coverage;
	uint64_t shells[UPMC_MAX_EVENTS]; /* the counts of the shell's start */
	int err; /* of @set */
};

static struct runner *new_runner(char *name)
{
	struct runner *runner = must(calloc(1, sizeof(*runner)));

	runner->name = name;
	quantities_init(&runner->quantities);
	runner->place.nr_kinds = upmc_cpu_kinds(runner->place.kinds);
	return runner;
}

struct runner *runner_of_words(char *const *argv, const char *name)
{
	struct runner *runner;

	if (name)
		runner = new_runner(name_of_text(name));
	else
		runner = new_runner(name_of_words(argv));
	program_of_words(&runner->program, argv);
	return runner;
}

struct runner *runner_of_line(const char *line, const char *name)
{
	struct runner *runner = new_runner(name_of_text(name ?: line));

	program_of_line(&runner->program, line);
	return runner;
}

void runner_free(struct runner *runner)
{
	if (!runner)
		return;
	program_free(&runner->program);
	quantities_free(&runner->quantities);
	tally_free(&runner->tally);
	free(runner->name);
	free(runner->lost);
	free(runner);
}

const char *runner_name(const struct runner *runner)
{
	return runner->name;
}

void runner_setenv(struct runner *runner, const char *variable, const char *value)
{
	program_setenv(&runner->program, variable, value);
}

int runner_choose_events(struct runner *runner, const char *events)
{
	return quantities_choose(&runner->quantities, events);
}

size_t runner_nr_passes(const struct runner *runner)
{
	return runner->quantities.nr_passes;
}

bool runner_takes_counters(const struct runner *runner)
{
	return quantities_take_counters(&runner->quantities);
}

static void mark(struct run *run, enum flaw flaw)
{
	if (flaw > run->flaw)
		run->flaw = flaw;
}

/* For an error that has been printed. */
static void give_up(struct run *run, enum flaw flaw, int status)
{
	mark(run, flaw);
	run->outcome.status = run->outcome.status ?: status;
	run->outcome.last = true;
}

/* Between executions no command can decide what the signal means, so it ends the tool. */
static bool is_interrupted(struct run *run)
{
	int number = asked_to_end();

	if (!number)
		return false;
	mark(run, INTERRUPTED);
	run->outcome = (struct outcome){ EXIT_SIGNALLED + number, number, .last = true };
	return true;
}

static int null_device(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (fd < 0)
		exit(fail("cannot open /dev/null: %m"));
	return fd;
}

/* Returns whether the command can follow. */
static bool prepare(struct run *run)
{
	struct program program;
	struct ending ending;

	if (is_interrupted(run))
		return false;
	if (!run_options.prepare)
		return true;
	program_of_line(&program, run_options.prepare);
	ending =
		execute(&(struct launch){ &program, null_device(), null_device(), unpinned_cpus() },
			NULL, NULL);
	program_free(&program);
	if (is_interrupted(run))
		return false;
	if (!ending.status)
		return true;
	print_error("the preparation \"%s\" failed with the status %d", run_options.prepare,
		    ending.status);
	give_up(run, CUT_SHORT, EXIT_FAILURE);
	return false;
}

static void judge(struct run *run, const struct ending *ending)
{
	if (ending->error) {
		give_up(run, CUT_SHORT, ending->status);
		return;
	}
	if (!run->outcome.status || ending->signal) {
		run->outcome.status = ending->status;
		run->outcome.signal = ending->signal;
	}
	if (ending->left_children)
		mark(run, LEFT_CHILDREN);
	if (ending->was_stopped)
		mark(run, STOPPED);
	if (ending->status && !run_options.ignore_failure)
		mark(run, STATUS);
	if (ending->signal)
		mark(run, KILLED);
	if (asked_to_end()) {
		mark(run, INTERRUPTED);
		run->outcome.last = true;
	}
}

/* What the shell has done so far is not the command's. */
static void start_anew(void *arg)
{
	struct run *run = arg;

	if (run->set)
		run->err = upmc_read(run->set, run->shells, upmc_num_events(run->set));
}

/* Returns whether the command was started. */
static bool start_command(struct run *run, struct ending *ending)
{
	struct launch launch = { .program = &run->runner->program, .output = -1 };

	*ending = (struct ending){ .error = ECANCELED };
	if (run_options.quiet)
		launch.output = null_device();
	if (input_open(&launch.input)) {
		give_up(run, CUT_SHORT, EXIT_FAILURE);
		return false;
	}
	*ending = execute(&launch, start_anew, run);
	judge(run, ending);
	if (input_close(launch.input))
		give_up(run, OTHER_INPUT, EXIT_FAILURE);
	return !ending->error;
}

static struct outcome conclude(struct run *run)
{
	struct outcome outcome = run->outcome;
	char *words = run->runner->flaw;
	size_t size = sizeof(run->runner->flaw);

	outcome.failed = run->flaw == STATUS || run->flaw == KILLED;
	outcome.flaw = flaw_words[run->flaw];
	if (run->flaw == STATUS)
		snprintf(words, size, UPMC_FLAW_STATUS "%d", outcome.status);
	if (run->flaw == KILLED)
		snprintf(words, size, "was killed by signal %d (%s)", outcome.signal,
			 strsignal(outcome.signal));
	if (outcome.failed)
		outcome.flaw = words;
	return outcome;
}

struct outcome runner_run(struct runner *runner)
{
	struct run run = { .runner = runner };
	struct ending ending;

	if (prepare(&run))
		start_command(&run, &ending);
	return conclude(&run);
}

static void give(struct sample *sample, size_t quantity, uint64_t value)
{
	sample->values[quantity] = value;
	sample->given[quantity] = true;
}

static void take_usages(struct run *run, const struct ending *ending)
{
	const struct quantities *quantities = &run->runner->quantities;
	size_t quantity = 1 + quantities->nr_events;

	for (enum usage usage = 0; usage < NR_USAGES; usage++)
		if (quantities->has_usage[usage])
			give(&run->sample, quantity++, usage_value(usage, ending));
}

static void take_counts(struct run *run, size_t pass, const struct ending *ending)
{
	const struct quantities *quantities = &run->runner->quantities;
	uint64_t values[UPMC_MAX_EVENTS] = { 0 };
	size_t nr = 0;

	if (pass == 0)
		give(&run->sample, 0, ending->elapsed_ns);
	if (pass == quantities->nr_passes - 1)
		take_usages(run, ending);
	if (run->set && !run->err)
		run->err = upmc_read(run->set, values, upmc_num_events(run->set));
	if (run->err) {
		mark(run, LOST);
		if (!run->runner->lost)
			run->runner->lost = must(strdup(upmc_errmsg()));
		return;
	}
	for (size_t i = 1; i <= quantities->nr_events; i++) {
		if (quantities->list[i].pass != pass)
			continue;
		give(&run->sample, i, values[nr] - run->shells[nr]);
		nr++;
	}
	if (!coverage_is_whole(&run->coverage, values, ending))
		mark(run, NOT_COVERED);
}

static void count_pass(struct run *run, size_t pass)
{
	struct runner *runner = run->runner;
	const char *events = runner->quantities.passes[pass];
	struct ending ending;

	memset(run->shells, 0, sizeof(run->shells));
	coverage_open(&run->coverage, &runner->quantities, pass);
	if (events)
		run->err = open_for_commands(&run->set, events);
	place_begin(&runner->place);
	busy_begin();
	if (start_command(run, &ending))
		take_counts(run, pass, &ending);
	busy_end(&ending);
	place_end(&runner->place, &ending);
	coverage_close(&run->coverage);
	upmc_close(run->set);
	run->set = NULL;
}

struct outcome runner_count(struct runner *runner)
{
	struct run run = { .runner = runner };
	struct outcome outcome;

	/* The sets would count the preparation too, so it comes before they are opened. */
	for (size_t pass = 0; pass < runner->quantities.nr_passes && prepare(&run); pass++) {
		count_pass(&run, pass);
		if (run.outcome.last || run.outcome.signal)
			break;
	}
	outcome = conclude(&run);
	if (run.sample.given[0])
		tally_add(&runner->tally, outcome.flaw, &run.sample);
	else
		tally_add(&runner->tally, outcome.flaw, NULL);
	return outcome;
}

bool runner_has_runs(const struct runner *runner)
{
	for (size_t i = 0; i < runner->tally.nr; i++)
		if (runner->tally.groups[i].nr_runs)
			return true;
	return false;
}

struct upmc_result *runner_result(const struct runner *runner)
{
	const struct quantities *quantities = &runner->quantities;
	const char *events[UPMC_MAX_EVENTS];
	struct upmc_result *result;

	if (upmc_result_create(&result))
		out_of_memory();
	result->formulas = quantities->formulas;
	tally_to_result(&runner->tally, quantities, runner->name, result);
	for (size_t i = 0; i < quantities->nr_events; i++)
		events[i] = quantities->list[1 + i].name;
	if (upmc_result_set_conditions(result, UPMC_BACKEND_PERF, events, quantities->nr_events,
				       quantities->left_out, place_cpus(&runner->place)))
		out_of_memory();
	record_if_busy(result);
	return result;
}

bool runner_tell_flaws(const struct runner *runner)
{
	tally_tell_flaws(&runner->tally);
	if (runner->lost)
		print_error("%s", runner->lost);
	return runner->lost;
}
