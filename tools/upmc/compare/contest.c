// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <sys/param.h>

#include "compare/contest.h"
#include "gate/gate.h"

static bool warm_up(const struct contest *contest)
{
	for (unsigned int round = 0; round < run_options.nr_warm_ups; round++)
		for (size_t i = 0; i < contest->nr; i++)
			if (!contender_warm_up(&contest->contenders[i]))
				return false;
	return true;
}

/* Every other round goes backwards, so that a steady drift favours no command. */
static bool run_round(const struct contest *contest, unsigned int round, unsigned int runs)
{
	for (size_t i = 0; i < contest->nr; i++) {
		struct contender *contender =
			&contest->contenders[round % 2 ? contest->nr - 1 - i : i];

		show_progress(round * contest->nr + i, runs * contest->nr);
		while (contender->nr_runs <= round)
			if (!contender_run(contender))
				return false;
	}
	return true;
}

static unsigned int rounds_done(const struct contest *contest)
{
	unsigned int rounds = contest->contenders[0].nr_runs;

	for (size_t i = 1; i < contest->nr; i++)
		rounds = MIN(rounds, contest->contenders[i].nr_runs);
	return rounds;
}

static bool run_until(const struct contest *contest, unsigned int runs)
{
	for (unsigned int round = rounds_done(contest); round < runs; round++)
		if (!run_round(contest, round, runs))
			return false;
	return true;
}

static bool write_all(const struct contest *contest)
{
	for (size_t i = 0; i < contest->nr; i++)
		if (!contender_write(&contest->contenders[i]))
			return false;
	return true;
}

static unsigned int next_stage(const struct contest *contest, unsigned int runs)
{
	return MIN(2 * runs, contest->most_runs);
}

/* Each look at the runs is a further chance of a false alarm, so the looks share that chance. */
static double alpha_of_a_look(const struct contest *contest)
{
	unsigned int looks = 1;

	for (unsigned int runs = contest->least_runs; runs < contest->most_runs; looks++)
		runs = next_stage(contest, runs);
	return ALPHA / looks;
}

/* As suite_judge(). */
static bool judge(struct suite *suite, const struct contest *contest)
{
	struct input *inputs = must(calloc(contest->nr, sizeof(*inputs)));
	bool ok;

	for (size_t i = 0; i < contest->nr; i++) {
		inputs[i].name = runner_name(contest->contenders[i].runner);
		inputs[i].path = contest->contenders[i].folder;
	}
	if (contest->contenders[0].writes != WRITES_BENCHMARKS)
		gate.regions = true;
	ok = suite_judge(suite, inputs, contest->nr, alpha_of_a_look(contest));
	free(inputs);
	return ok;
}

#define NOT_YET (-1)

/* Runs each command until it has had @runs. Returns the exit status, or NOT_YET. */
static int hold_stage(const struct contest *contest, unsigned int runs)
{
	bool finished = run_until(contest, runs);
	struct suite suite;
	int status;

	if (!write_all(contest))
		return EXIT_UNREADABLE;
	if (!finished && (!asked_to_end() || !rounds_done(contest)))
		return EXIT_UNREADABLE;

	if (!judge(&suite, contest)) {
		status = EXIT_UNREADABLE;
	} else if (finished && runs < contest->most_runs && suite_is_open(&suite)) {
		status = NOT_YET;
	} else {
		if (!finished)
			add_doubt(&suite.remarks, "it was interrupted after %u of %u runs",
				  rounds_done(contest), runs);
		for (size_t i = 0; i < contest->nr; i++)
			runner_tell_flaws(contest->contenders[i].runner);
		status = show_suite(&suite);
	}
	suite_free(&suite);
	return status;
}

int hold_contest(const struct contest *contest)
{
	if (!warm_up(contest))
		return EXIT_UNREADABLE;
	for (unsigned int runs = contest->least_runs;; runs = next_stage(contest, runs)) {
		int status = hold_stage(contest, runs);

		if (status != NOT_YET)
			return status;
		print_error("this is not settled yet, so each command gets %u runs",
			    next_stage(contest, runs));
	}
}
