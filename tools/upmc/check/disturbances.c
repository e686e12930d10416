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

	/* The main trial says why no set opens. */
	if (open_upmc_reader(&reader, 1, UPMC_BACKEND_AUTO)) {
		trial->skipped = true;
		return 0;
	}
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

static void try_perf_beside_a_set(struct trial *trial, struct reader *perf)
{
	static const struct loop loop = { "neighbour", 4000, .repeats = 5 };
	struct loop_result result;
	struct reader ours;

	if (open_upmc_reader(&ours, 1, UPMC_BACKEND_AUTO))
		return;
	if (run_loop(perf, &loop, &result))
		remark(trial->failures, "a set kept a perf event from counting");
	else
		judge_loop(trial, "perf", &loop, result.worst_error);
	upmc_close(ours.set);
}

void try_neighbour(struct trial *trial)
{
	static const struct loop loop = { "neighbour", 4000, .repeats = 5, .disturb = visit_perf };
	struct reader perf;

	if (open_perf_reader(&perf, 1)) {
		trial->skipped = true;
		return;
	}
	if (try_loop(trial, &loop))
		remark(trial->failures, "beside a perf event, %s", upmc_errmsg());
	if (!trial->skipped)
		try_perf_beside_a_set(trial, &perf);
	close_perf_reader(&perf);
}

/* The thread goes back and forth between two CPUs. */
static int this_cpu, other_cpu;

static void migrate(void)
{
	int target = other_cpu;

	other_cpu = this_cpu;
	this_cpu = target;
	move_to(target);
}

/* After the last allowed CPU comes the first. */
static int next_cpu(const struct trial *trial)
{
	int cpu = trial->cpu;

	do
		cpu = (cpu + 1) % UPMC_MAX_CPUS;
	while (!CPU_ISSET_S(cpu, CPUS_SIZE, trial->allowed));
	return cpu;
}

/* Each CPU hands a set to the next and takes it back, so every pair of neighbours is tried. */
void try_migration(struct trial *trial)
{
	static const struct loop loop = { "migration", 4000, .repeats = 6, .disturb = migrate };
	json_t *remarks = trial->failures;
	int next = next_cpu(trial);

	if (next == trial->cpu) {
		trial->skipped = true;
		return;
	}
	this_cpu = trial->cpu;
	other_cpu = next;
	if (!try_loop(trial, &loop))
		return;
	/* Not every set can follow a thread to another core type, and that is no wrong count. */
	if (strstr(upmc_errmsg(), "core type")) {
		trial->skipped = true;
		remarks = trial->notes;
	}
	remark(remarks, "on the way to CPU %d, %s", next, upmc_errmsg());
}
