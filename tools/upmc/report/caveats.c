// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "util.h"
#include "report/caveats.h"
#include "results/flaws.h"
#include "results/identity.h"

static void tell_of_flaws(const struct results *results, say_fn *say)
{
	const struct result_file *first = NULL;
	size_t nr = 0;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (content_of(file) != CONTENT_REGIONS || !flaw_of_file(file))
			continue;
		first = first ?: file;
		nr++;
	}
	if (!first)
		return;
	if (nr == 1)
		say("This includes a run that is not whole: that of %s %s.", first->path,
		    flaw_of_file(first));
	else
		say("This includes %zu files of runs that are not whole: that of %s %s.", nr,
		    first->path, flaw_of_file(first));
}

/* Returns whether it found two runs that are not of one thing. */
static bool tell_of_pair(const struct run *a, const struct run *b, say_fn *say)
{
	char *difference;

	if (!same_program(a, b)) {
		say("This adds up different programs, such as %s and %s; --per-thread shows them apart.",
		    program_of(a), program_of(b));
		return true;
	}
	difference = run_difference(a, b);
	if (!difference)
		return false;
	say("The runs of %s differ in %s.", program_of(a), difference);
	free(difference);
	return true;
}

static void tell_of_mixture(const struct results *results, say_fn *say)
{
	struct runs runs = list_runs(results);
	const struct run **ordered = runs_in_order(&runs);

	/* The runs of regions come first. */
	for (size_t i = 1; i < runs.nr && content_of_run(ordered[i]) == CONTENT_REGIONS; i++)
		if (tell_of_pair(ordered[i - 1], ordered[i], say))
			break;
	free(ordered);
	runs_free(&runs);
}

void tell_of_sums(const struct results *results, const struct merged *merged, say_fn *say)
{
	if (!merged->apart) {
		size_t runs = count_runs(results);

		if (runs > 1)
			say("This adds up %zu runs; --latest shows the last alone.", runs);
		tell_of_mixture(results, say);
	}
	tell_of_flaws(results, say);
}

void tell_of_joining(say_fn *say)
{
	say("The outermost regions of workers are joined with those of the same name in their leading thread.");
	say("The figures of a region around them count its own thread alone.");
}

static bool any_has_joined(const struct merged *merged)
{
	for (size_t i = 0; i < merged->nr_trees; i++)
		if (merged->trees[i]->has_joined)
			return true;
	return false;
}

void warn_of_sums(const struct results *results, const struct merged *merged)
{
	tell_of_sums(results, merged, print_error);
	if (any_has_joined(merged))
		tell_of_joining(print_error);
	for (size_t i = 0; i < merged->nr_trees; i++) {
		if (merged->trees[i]->first_error) {
			print_error("warning: region calls were refused; the first: %s",
				    merged->trees[i]->first_error);
			return;
		}
	}
}

void warn_of_machines(const struct results *results)
{
	const struct result_file *first = NULL;

	for (const struct result_file *file = results->files; file < results->files + results->nr;
	     file++) {
		if (!file->result->threads || content_of(file) == CONTENT_PROFILE)
			continue;
		if (!first)
			first = file;
		if (machine_difference(first, file)) {
			print_error(
				"warning: adding up regions of different machines: %s and %s differ in %s",
				first->path, file->path, machine_difference(first, file));
			return;
		}
	}
}
