// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Tries a set through what may reset or reprogram a PMU: idle, another perf user, and migration. */
#include <string.h>
#include <time.h>

#include "check/check.h"

/* Returns the error of a read, if one failed. */
static int try_loop(struct trial *trial, const struct loop *loop)
{
	struct loop_result result;
	struct reader reader;
	int err;

	/* The main trial says why. */
	trial->skipped = open_upmc_reader(&reader, 1, UPMC_BACKEND_AUTO);
	if (trial->skipped)
		return 0;
	err = run_loop(&reader, loop, &result);
	if (!err)
		judge_loop(trial, "upmc", loop, result.worst_error);
	upmc_close(reader.set);
	return err;
}

/* Long enough for the idle states that power the PMU down. */
static void idle(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 15000000 }, NULL);
}

void try_idle(struct trial *trial)
{
	static const struct loop loop = { "idle", 4000, .repeats = 3, .disturb = idle };

	if (try_loop(trial, &loop))
		remark(trial->failures, "after idle, %s", upmc_errmsg());
}

/* Each open and close has perf reprogram the PMU. */
static void visit_perf(void)
{
	struct reader reader;

	open_perf_reader(&reader, 1);
	close_perf_reader(&reader);
}

void try_neighbour(struct trial *trial)
{
	static const struct loop loop = { "neighbour", 4000, .repeats = 5, .disturb = visit_perf };
	struct reader theirs, ours = { 0 };
	struct loop_result result;

	trial->skipped = open_perf_reader(&theirs, 1);
	if (trial->skipped)
		return;
	if (try_loop(trial, &loop))
		remark(trial->failures, "beside a perf event, %s", upmc_errmsg());
	if (!trial->skipped && !open_upmc_reader(&ours, 1, UPMC_BACKEND_AUTO)) {
		if (run_loop(&theirs, &(struct loop){ "neighbour", 4000, .repeats = 5 }, &result))
			remark(trial->failures, "a set kept a perf event from counting");
		else
			judge_loop(trial, "perf", &loop, result.worst_error);
	}
	upmc_close(ours.set);
	close_perf_reader(&theirs);
}

/* The CPUs of the trial, and the one that the thread is on. */
static int ends[2], end;

static void migrate(void)
{
	end ^= 1;
	move_to(ends[end]);
}

/* Each CPU hands a set to the next and takes it back, so every pair of neighbours is tried. */
void try_migration(struct trial *trial)
{
	static const struct loop loop = { "migration", 4000, .repeats = 6, .disturb = migrate };

	ends[0] = ends[1] = trial->cpu;
	do
		ends[1] = (ends[1] + 1) % UPMC_MAX_CPUS;
	while (!CPU_ISSET_S(ends[1], CPUS_SIZE, trial->allowed));
	trial->skipped = ends[0] == ends[1];
	if (trial->skipped || !try_loop(trial, &loop))
		return;
	/* Not every set can follow a thread to another core type, and that is no wrong count. */
	trial->skipped = strstr(upmc_errmsg(), "core type");
	remark(trial->skipped ? trial->notes : trial->failures, "on the way to CPU %d, %s", ends[1],
	       upmc_errmsg());
}
