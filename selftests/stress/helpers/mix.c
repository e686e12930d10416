// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * mix COUNT [SEED]: the stress test. It ends after COUNT measurements that agreed with the oracle.
 *
 * The seed decides what each process does. How they interleave is up to the scheduler, so a race
 * may need several replays. The run is cut into epochs, each with a freshly loaded module. A
 * stranger writes the PMU in the second half of each, so that the first may have no loss on Arm.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../parts/mix.h"
#include "../parts/outsiders.h"
#include "machine.h"

#define EPOCH 100000UL

struct board *board;

static int worker(void *unused)
{
	work_until_goal();
	return 0;
}

static int disturber(void *arg)
{
	const struct action *action = arg;

	do {
		action->act();
		board->disturbed[action - disturbances]++;
		nap(action->pace * 1000);
	} while (!goal_reached());
	return 0;
}

static pid_t start(int (*fn)(void *arg), const void *arg)
{
	static uint64_t stream;

	choose_stream(++stream);
	return spawn(fn, (void *)arg);
}

/* After a failure the others stop as usual, and so put the machine back as it was. */
static bool run_epoch(void)
{
	const struct action *action;
	bool passed = true;
	int i, status;

	for (i = 0; i < NR_WORKERS; i++)
		board->workers[i] = start(worker, NULL);
	for (action = disturbances; action->name; action++)
		if (!action->possible || action->possible())
			start(disturber, action);

	while (wait(&status) > 0) {
		if (!status)
			continue;
		if (WIFSIGNALED(status))
			warnx("a process got the signal \"%s\"", strsignal(WTERMSIG(status)));
		passed = false;
		board->goal = 0;
	}
	return passed;
}

static void print_tally(const struct action *actions, const atomic_ulong *tally)
{
	for (; actions->name; actions++, tally++)
		printf("%s %lu%s", actions->name, *tally, actions[1].name ? ", " : "\n");
}

int main(int argc, char **argv)
{
	unsigned long count;

	board = shared_memory(sizeof(*board));
	if (argc == 2 && !strcmp(argv[1], AFTER_EXEC)) {
		work_after_exec();
		return 0;
	}

	count = begin_run(argc, argv);
	invite_stranger();
	while (board->checked < count) {
		board->goal = board->checked + EPOCH < count ? board->checked + EPOCH : count;
		board->peace = (board->checked + board->goal) / 2;
		board->misdeeds = 0;
		REQUIRE(run_epoch(), "failed after %lu measurements", board->checked);
		unload_module();
		load_module();
	}
	printf("%lu measurements right, %lu losses reported, %lu opens refused, %lu of perf's counts right\n",
	       board->checked, board->lost, board->refused, board->perf_checked);
	printf("%lu misdeeds in the last epoch, %lu bare reads right\n", board->misdeeds / 2,
	       board->bare_checked);
	print_tally(work, board->worked);
	print_tally(disturbances, board->disturbed);
	return 0;
}
