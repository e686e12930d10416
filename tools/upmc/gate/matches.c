// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "gate/criteria.h"
#include "gate/matches.h"
#include "results/profile.h"

static void borrow(struct results *list, const struct result_file *file)
{
	list->files = grow(list->files, list->nr, sizeof(*file));
	list->files[list->nr++] = *file;
}

static bool takes_part(const struct result_file *file, bool with_regions)
{
	return file->result->benchmarks || (with_regions && file->result->threads);
}

static bool has_machine_of(const struct results *machines, const struct result_file *file)
{
	for (size_t i = 0; i < machines->nr; i++)
		if (!processor_difference(&machines->files[i], file))
			return true;
	return false;
}

/* Adds to @machines the first file of each machine that it lacks. */
static void find_machines(struct results *machines, const struct results *results,
			  bool with_regions)
{
	for (size_t i = 0; i < results->nr; i++) {
		const struct result_file *file = &results->files[i];

		if (takes_part(file, with_regions) && !has_machine_of(machines, file))
			borrow(machines, file);
	}
}

static char *name_machine(const struct results *machines, const struct result_file *machine)
{
	const char *architecture = condition(machine, "architecture");

	for (const struct result_file *other = machines->files;
	     other < machines->files + machines->nr; other++) {
		if (other != machine && !strcmp(condition(other, "architecture"), architecture))
			return text_printf("%s (%s)", architecture, condition(machine, "cpu"));
	}
	return must(strdup(architecture));
}

/* Whether @file is a result that @profile could explain. */
static bool is_of_kind(const struct result_file *profile, const struct result_file *file)
{
	if (profiles_benchmarks(profile))
		return content_of(file) == CONTENT_BENCHMARKS;
	return content_of(file) != CONTENT_PROFILE && !processor_difference(profile, file);
}

static bool is_of_run(const struct result_file *profile, const struct result_file *file)
{
	if (profiles_benchmarks(profile))
		return !strcmp(condition(file, "run"), condition(profile, "run"));
	return upmc_pair_find(file->result->conditions, "profiled");
}

/* A folder may keep the profile of a run whose result has since been replaced. */
static bool is_stale(const struct result_file *profile, const struct results *results)
{
	bool stale = false;

	for (size_t i = 0; i < results->nr; i++) {
		if (!is_of_kind(profile, &results->files[i]))
			continue;
		if (is_of_run(profile, &results->files[i]))
			return false;
		stale = true;
	}
	return stale;
}

/* @machine is a file of the machine that is wanted, or NULL if the side has none that takes part. */
static void take_side(struct match *match, enum side side, const struct result_file *machine,
		      struct remarks *remarks)
{
	const struct results *all = &match->inputs[side]->results;

	if (!machine)
		return;
	for (const struct result_file *file = all->files; file < all->files + all->nr; file++) {
		if (processor_difference(machine, file))
			continue;
		if (content_of(file) != CONTENT_PROFILE) {
			if (takes_part(file, match->with_regions))
				borrow(&match->judged[side], file);
		} else if (is_stale(file, all)) {
			add_warning(
				remarks,
				"note: leaving out %s, the profile of a run that has no result there",
				file->path);
		} else {
			borrow(&match->profiles[side], file);
		}
	}
}

static void judge_profiles(struct match *match)
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		match->judged[side].nr = 0;
		for (size_t i = 0; i < match->profiles[side].nr; i++)
			borrow(&match->judged[side], &match->profiles[side].files[i]);
	}
}

static struct match *add_match(struct matches *matches, const struct match *pattern,
			       const struct result_file *of_old, const struct result_file *of_new,
			       struct remarks *remarks)
{
	struct match *match;

	matches->items = grow(matches->items, matches->nr, sizeof(*match));
	match = &matches->items[matches->nr++];
	*match = *pattern;
	take_side(match, OLD, of_old, remarks);
	take_side(match, NEW, of_new, remarks);
	if (!match->judged[OLD].nr && match->profiles[OLD].nr)
		judge_profiles(match);
	return match;
}

void add_matches(struct matches *matches, const struct input *old, const struct input *new,
		 struct remarks *remarks)
{
	struct match pattern = { .inputs = { old, new },
				 .with_regions = gate.regions || !holds_benchmarks(&old->results) };
	struct results machines = { 0 }, of_new = { 0 };
	struct match *match;

	find_machines(&machines, &old->results, pattern.with_regions);
	find_machines(&of_new, &new->results, pattern.with_regions);
	pattern.has_other_machines = machines.nr > 1 || of_new.nr > 1;
	if (pattern.has_other_machines) {
		find_machines(&machines, &of_new, pattern.with_regions);
		for (const struct result_file *file = machines.files;
		     file < machines.files + machines.nr; file++) {
			match = add_match(matches, &pattern, file, file, remarks);
			match->machine = name_machine(&machines, file);
		}
	} else {
		match = add_match(matches, &pattern, machines.files, of_new.files, remarks);
		if (machines.nr)
			match->machine = name_machine(&machines, machines.files);
	}
	free(machines.files);
	free(of_new.files);
}

void matches_free(struct matches *matches)
{
	for (size_t i = 0; i < matches->nr; i++) {
		struct match *match = &matches->items[i];

		subjects_free(&match->subjects);
		subjects_free(&match->profiled);
		for (enum side side = OLD; side < NR_SIDES; side++) {
			free(match->judged[side].files);
			free(match->profiles[side].files);
		}
		free(match->machine);
	}
	free(matches->items);
}
