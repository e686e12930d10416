// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Tries every counter: all at once, which a virtual machine's host may be short of, and alone. */
#include <stdio.h>
#include <string.h>

#include "check/check.h"

static const struct loop loop = { .name = "counters'", .rounds = 4000, .repeats = 3 };

static void name_counter(char *name, size_t size, const struct reader *reader, unsigned int i)
{
	if (reader->set && reader->set->page)
		snprintf(name, size, "counter %u", reader->set->page->index[i]);
	else
		snprintf(name, size, "counter %u of the %u that %s gives", i + 1, reader->nr,
			 reader->set ? "upmc" : "perf");
}

static void report_frozen(struct trial *trial, const struct reader *reader, unsigned int i)
{
	char name[64];

	name_counter(name, sizeof(name), reader, i);
	remark(trial->failures,
	       "%s is frozen; in a virtual machine, the host may have none left for it", name);
}

/* Returns 0 or the error of a read. */
static int judge_counters(struct trial *trial, struct reader *reader)
{
	struct loop_result results[MAX_COUNTERS];
	int err = run_loop(reader, &loop, results);
	unsigned int nr_still = 0;

	if (err)
		return err;
	for (unsigned int i = 0; i < reader->nr; i++)
		if (!results[i].least)
			nr_still++;
	if (nr_still == reader->nr && nr_still > 1) {
		remark(trial->failures,
		       "none of the %u counters that %s gives moves: the PMU's global enable is closed, by firmware or a hypervisor",
		       reader->nr, reader->set ? "upmc" : "perf");
		return 0;
	}
	for (unsigned int i = 0; i < reader->nr; i++) {
		char name[64];

		name_counter(name, sizeof(name), reader, i);
		if (results[i].least)
			judge_loop(trial, name, &loop, results[i].worst_error);
		else
			report_frozen(trial, reader, i);
	}
	return 0;
}

/* Opens as many counts of @event as perf has counters for. Returns false if that is none. */
static bool fill_with_perf(struct reader *reader, enum upmc_generic event)
{
	unsigned int nr;

	for (nr = 0; nr < MAX_COUNTERS; nr++) {
		if (open_perf_reader_of(reader, nr + 1, event))
			break;
		close_perf_reader(reader);
	}
	if (nr && event == UPMC_GENERIC_INSTRUCTIONS && perf_may_not_filter())
		nr--;
	return nr && !open_perf_reader_of(reader, nr, event);
}

/* The module leaves out a counter that stood still when it was loaded, but perf uses it. */
static void try_perf_together(struct trial *trial)
{
	struct reader reader;

	if (!fill_with_perf(&reader, UPMC_GENERIC_INSTRUCTIONS))
		return;
	judge_counters(trial, &reader);
	close_perf_reader(&reader);
}

/* A host can count instructions on a fixed counter of its own, which hides that it lacks another. */
static void try_perf_with_branches(struct trial *trial)
{
	struct loop_result results[MAX_COUNTERS];
	struct reader reader;
	bool any_moves = false;
	int err;

	if (!fill_with_perf(&reader, UPMC_GENERIC_BRANCHES))
		return;
	err = run_loop(&reader, &loop, results);
	for (unsigned int i = 0; !err && i < reader.nr; i++)
		any_moves |= results[i].least > 0;
	/* If none moves, the CPU lacks the event. */
	for (unsigned int i = 0; any_moves && i < reader.nr; i++)
		if (!results[i].least)
			report_frozen(trial, &reader, i);
	close_perf_reader(&reader);
}

static uint32_t counter_of(const struct reader *reader)
{
	if (!reader->set->page)
		return 0;
	return 1U << reader->set->page->index[0];
}

/*
 * A stopped set keeps its counter, so each further set gets another, unless sets share that one.
 * Returns their number.
 */
static unsigned int try_each_alone(struct trial *trial)
{
	struct reader readers[MAX_COUNTERS];
	uint32_t tried = 0;
	unsigned int nr;

	for (nr = 0; nr < MAX_COUNTERS; nr++) {
		if (open_upmc_reader(&readers[nr], 1, UPMC_BACKEND_MODULE))
			break;
		if (tried & counter_of(&readers[nr])) {
			upmc_close(readers[nr].set);
			break;
		}
		tried |= counter_of(&readers[nr]);
		if (judge_counters(trial, &readers[nr]))
			remark(trial->failures, "%s", upmc_errmsg());
		upmc_stop(readers[nr].set);
	}
	for (unsigned int i = 0; i < nr; i++)
		upmc_close(readers[i].set);
	return nr;
}

static void try_module(struct trial *trial)
{
	unsigned int nr = try_each_alone(trial);
	struct reader reader;

	json_object_set_new(trial->result, "counters", json_integer(nr));
	if (open_upmc_reader(&reader, nr, UPMC_BACKEND_MODULE)) {
		remark(trial->failures, "%s", upmc_errmsg());
		return;
	}
	if (judge_counters(trial, &reader))
		remark(trial->failures, "%s", upmc_errmsg());
	upmc_close(reader.set);
}

void try_counters(struct trial *trial)
{
	struct reader reader;
	bool module;

	if (open_upmc_reader(&reader, 1, UPMC_BACKEND_AUTO)) {
		trial->skipped = true;
		return;
	}
	module = !upmc_fallback_reason(reader.set);
	upmc_close(reader.set);

	if (module)
		try_module(trial);
	/* Perf chooses its counters itself, so they can only be tried together. */
	try_perf_together(trial);
	if (!json_array_size(trial->failures))
		try_perf_with_branches(trial);
}
