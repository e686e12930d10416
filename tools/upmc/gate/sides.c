// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <unistd.h>

#include "util.h"
#include "gate/sides.h"
#include "results/flaws.h"
#include "results/identity.h"

/* The files that take part, first those of OLD and then those of NEW. */
struct files {
	const struct result_file **items;
	size_t nr;
};

static void add_files(struct files *files, const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++) {
		files->items = grow(files->items, files->nr, sizeof(const struct result_file *));
		files->items[files->nr++] = &results->files[i];
	}
}

/* Gives the first file that is @wanted, or else the first of all. */
static const struct result_file *prefer(const struct files *files,
					bool (*wanted)(const struct result_file *file))
{
	for (size_t i = 0; i < files->nr; i++)
		if (wanted(files->items[i]))
			return files->items[i];
	return files->items[0];
}

static bool is_one_machine(const struct files *files, struct remarks *remarks)
{
	/* An unknown core type matches any other, so the files are held against a known one. */
	const struct result_file *model = prefer(files, has_core_type);

	for (size_t i = 0; i < files->nr; i++) {
		const struct result_file *file = files->items[i];
		const char *key = machine_difference(model, file);

		if (!key)
			continue;
		add_doubt(
			remarks,
			"cannot compare different machines: %s is \"%s\" in %s and \"%s\" in %s%s",
			key, condition(model, key), model->path, condition(file, key), file->path,
			strcmp(key, "core_type") == 0 ? "; run both with the same --cpu" : "");
		return false;
	}
	return true;
}

static bool may_mix_core_types(const struct result_file *file)
{
	return !has_core_type(file) || mixes_core_types(file);
}

static bool was_busy(const struct result_file *file)
{
	return upmc_pair_find(file->result->conditions, "busy");
}

static void warn_of_conditions(const struct files *files, struct remarks *remarks)
{
	const struct result_file *file = prefer(files, may_mix_core_types);

	/* Work that needs all the cores can never keep to one type, so that is no reason to refuse it. */
	if (may_mix_core_types(file))
		add_warning(
			remarks,
			"warning: core_type is \"%s\" in %s, so a change may come from where the work ran; pin it with --cpu or taskset",
			condition(file, "core_type"), file->path);
	file = prefer(files, was_busy);
	if (was_busy(file))
		add_warning(remarks, "warning: the machine was busy, so times mean little: %s",
			    condition(file, "busy"));
}

static const struct result_file *first_of_kind(const struct results *results, bool benchmarks)
{
	for (size_t i = 0; i < results->nr; i++)
		if (!!results->files[i].result->benchmarks == benchmarks)
			return &results->files[i];
	return NULL;
}

/* A command and its regions may have different back ends, so like is held against like. */
static void warn_of_changes(const struct match *match, bool benchmarks, struct remarks *remarks)
{
	static const char *const keys[] = { "host", "kernel",  "governor",
					    "smt",  "backend", "emulator" };
	const struct result_file *before = first_of_kind(&match->judged[OLD], benchmarks);
	const struct result_file *after = first_of_kind(&match->judged[NEW], benchmarks);

	if (!before || !after)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(condition(before, keys[i]), condition(after, keys[i])) != 0)
			add_warning(remarks, "warning: %s changed from %s to %s", keys[i],
				    condition(before, keys[i]), condition(after, keys[i]));
	}
}

/* A run that broke off may have left no record of any subject that is compared. */
static void look_for_flaws(const struct input *input, struct remarks *remarks)
{
	for (size_t i = 0; i < input->results.nr; i++) {
		const struct result_file *file = &input->results.files[i];

		if (flaw_of_file(file)) {
			add_doubt(remarks, "the run in %s %s", file->path, flaw_of_file(file));
			return;
		}
	}
}

/* A run that is not whole leaves the file that it should have replaced, which is then stale. */
static void look_for_later_run(const struct input *new, struct remarks *remarks)
{
	size_t stem = strlen(new->path);
	char *part;

	if (stem > 5 && !strcmp(new->path + stem - 5, ".json"))
		stem -= 5;
	part = text_printf("%.*s.partial.json", (int)stem, new->path);
	if (access(part, F_OK) == 0)
		add_doubt(remarks, "%s is stale: a later run was not whole, and is in %s",
			  new->path, part);
	free(part);
}

void check_inputs(const struct input *old, struct input *new, struct remarks *remarks)
{
	size_t nr_shared = drop_shared_runs(&new->results, &old->results);

	if (nr_shared)
		add_warning(remarks, "note: leaving out the files of %s that are also in %s (%zu)",
			    new->name, old->name, nr_shared);
	look_for_flaws(old, remarks);
	look_for_flaws(new, remarks);
	look_for_later_run(new, remarks);
}

static bool has_both_sides(const struct match *match, struct remarks *remarks)
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		const char *name = match->inputs[side]->name;

		if (match->judged[side].nr)
			continue;
		if (match->has_other_machines)
			add_doubt(remarks,
				  "cannot compare different machines: %s holds nothing from %s",
				  name, match->machine);
		else
			add_doubt(remarks, "%s holds no benchmarks%s", name,
				  match->with_regions ? " or regions" : "");
		return false;
	}
	return true;
}

bool check_match(const struct match *match, struct remarks *remarks)
{
	struct files files = { 0 };
	bool fit;

	if (!has_both_sides(match, remarks))
		return false;
	add_files(&files, &match->judged[OLD]);
	add_files(&files, &match->judged[NEW]);
	fit = is_one_machine(&files, remarks);
	if (fit) {
		warn_of_conditions(&files, remarks);
		warn_of_changes(match, true, remarks);
		warn_of_changes(match, false, remarks);
	}
	free(files.items);
	return fit;
}
