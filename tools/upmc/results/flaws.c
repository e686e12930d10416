// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "util.h"
#include "results/flaws.h"

bool failure_is_no_flaw;

static const char *unless_ignored(const char *flaw)
{
	if (flaw && failure_is_no_flaw &&
	    !strncmp(flaw, UPMC_FLAW_STATUS, strlen(UPMC_FLAW_STATUS)))
		return NULL;
	return flaw;
}

const char *flaw_of_file(const struct result_file *file)
{
	return unless_ignored(upmc_pair_find(file->result->conditions, "flaw"));
}

static const char *flaw_of_run(const struct run *run)
{
	for (size_t i = 0; i < run->nr_files; i++)
		if (flaw_of_file(run->files[i]))
			return flaw_of_file(run->files[i]);
	return NULL;
}

/* Whether some process wrote its file while it went on, and never again. */
static bool was_written_early(const struct run *run)
{
	for (size_t i = 0; i < run->nr_files; i++)
		if (upmc_pair_find(run->files[i]->result->conditions, "early"))
			return true;
	return false;
}

/*
 * A process that flushes its regions may then call exec or _exit(), or be killed. Its file looks
 * the same, so it must have as many calls as this: the fewest of any run that ended in the usual
 * way, or else of any in OLD.
 */
static uint64_t calls_of_a_whole_run(const struct subject *subject)
{
	uint64_t of_ended = UINT64_MAX, of_old = UINT64_MAX;

	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < subject->sides[side].nr; i++) {
			const struct record *record = &subject->sides[side].items[i];

			if (!was_written_early(record->run))
				of_ended = MIN(of_ended, record->branch->calls);
			if (side == OLD)
				of_old = MIN(of_old, record->branch->calls);
		}
	}
	if (of_ended != UINT64_MAX)
		return of_ended;
	if (of_old != UINT64_MAX)
		return of_old;
	return 0;
}

/* What the other runs of a region show that a whole one has. */
struct expected {
	uint64_t calls;
	size_t nr_ranks;
};

static const char *flaw_of_region(const struct records *records, size_t i,
				  const struct expected *expected)
{
	const struct record *record = &records->items[i];

	if (record->branch->unfinished || record->branch->open)
		return "was cut short";
	if (record->branch->in_coroutine)
		return "was in a coroutine, and may include other work";
	if (record->branch->lost)
		return "lost its counters";
	if (record->tree->errors)
		return "had region calls refused";
	/* Threads that count other events are added up apart, and so give a run a further record. */
	if ((i > 0 && record[-1].run == record->run) ||
	    (i + 1 < records->nr && record[1].run == record->run))
		return "did not count the same events in all threads";
	if (record->run->nr_ranks < expected->nr_ranks)
		return "has fewer ranks than another";
	if (record->branch->calls < expected->calls && was_written_early(record->run))
		return "was last flushed after fewer calls than the others made";
	return NULL;
}

static const char *flaw_of_record(const struct records *records, size_t i,
				  const struct expected *expected)
{
	const struct record *record = &records->items[i];
	const char *flaw = flaw_of_run(record->run);

	if (flaw)
		return flaw;
	if (record->benchmark)
		return unless_ignored(record->benchmark->flaw);
	return flaw_of_region(records, i, expected);
}

/* A command that was interrupted between two runs has a record without any, which counts as one. */
static size_t runs_in(const struct record *record)
{
	if (record->benchmark && (record->benchmark->flags & UPMC_BENCHMARK_RUNS))
		return MAX(record->benchmark->metrics->nr_samples, 1);
	return 1;
}

static void sift(struct records *records, const struct expected *expected)
{
	struct records whole = { 0 };

	for (size_t i = 0; i < records->nr; i++) {
		const char *flaw = flaw_of_record(records, i, expected);

		if (flaw) {
			whole.nr_flawed += runs_in(&records->items[i]);
			whole.flaw = whole.flaw ?: flaw;
			continue;
		}
		whole.items = grow(whole.items, whole.nr, sizeof(*whole.items));
		whole.items[whole.nr++] = records->items[i];
	}
	free(records->items);
	*records = whole;
}

void set_flawed_aside(struct subject *subject)
{
	struct expected expected = { 0 };

	if (subject->kind == KIND_REGION)
		expected.calls = calls_of_a_whole_run(subject);
	/* NEW must have as many ranks as OLD, since a rank that is killed leaves no file. */
	for (enum side side = OLD; side < NR_SIDES; side++) {
		struct records *records = &subject->sides[side];

		for (size_t i = 0; i < records->nr; i++)
			expected.nr_ranks = MAX(expected.nr_ranks, records->items[i].run->nr_ranks);
		sift(records, &expected);
	}
}
