// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "output.h"
#include "report/report.h"
#include "report/together.h"
#include "results/flaws.h"

static int oldest_first(const void *first, const void *second)
{
	const struct result_file *a = first, *b = second;

	return ORDER(a->written, b->written) ?: strverscmp(a->path, b->path);
}

struct results benchmark_files(const struct results *results)
{
	struct results list = { .files = must(calloc(results->nr, sizeof(*list.files))) };

	for (size_t i = 0; i < results->nr; i++)
		if (results->files[i].result->benchmarks)
			list.files[list.nr++] = results->files[i];
	qsort(list.files, list.nr, sizeof(*list.files), oldest_first);
	return list;
}

/* A guest may give itself the name of a real CPU. */
static const char *difference_of(const struct result_file *a, const struct result_file *b)
{
	if (upmc_is_emulated(a->result) != upmc_is_emulated(b->result))
		return "emulator";
	return machine_difference(a, b);
}

char *describe_machines(const struct results *files)
{
	const struct result_file *model = files->files;

	for (const struct result_file *file = files->files; file < files->files + files->nr;
	     file++) {
		const char *key = difference_of(model, file);

		if (key)
			return text_printf("%s and %s differ in %s", model->path, file->path, key);
		/* An unknown core type differs from none, and so would hide two that do. */
		if (!has_core_type(model))
			model = file;
	}
	return NULL;
}

bool names_are_distinct(const struct results *files)
{
	json_t *owners = must(json_object());
	bool distinct = true;

	for (size_t i = 0; i < files->nr && distinct; i++) {
		for (const struct upmc_benchmark *item = files->files[i].result->benchmarks; item;
		     item = item->next) {
			const json_t *owner = json_object_get(owners, item->name);

			if (!owner)
				json_object_set_new_nocheck(owners, item->name, json_integer(i));
			else if ((size_t)json_integer_value(owner) != i)
				distinct = false;
		}
	}
	json_decref(owners);
	return distinct;
}

typedef const struct upmc_pair *pairs_fn(const struct upmc_result *result);

static const struct upmc_pair *labels_in(const struct upmc_result *result)
{
	return result->labels;
}

static const struct upmc_pair *formulas_in(const struct upmc_result *result)
{
	return result->formulas;
}

static bool all_have(const struct results *files, pairs_fn *pairs_in, const struct upmc_pair *pair)
{
	for (size_t i = 0; i < files->nr; i++) {
		const char *value = upmc_pair_find(pairs_in(files->files[i].result), pair->key);

		if (!value || strcmp(value, pair->value) != 0)
			return false;
	}
	return true;
}

/* Gives a list that is one allocation, or NULL. */
static struct upmc_pair *common_pairs(const struct results *files, pairs_fn *pairs_in)
{
	struct upmc_pair *common = NULL;
	size_t nr = 0;

	for (const struct upmc_pair *pair = pairs_in(files->files->result); pair;
	     pair = pair->next) {
		if (!all_have(files, pairs_in, pair))
			continue;
		common = grow(common, nr, sizeof(*common));
		common[nr++] = (struct upmc_pair){ .key = pair->key, .value = pair->value };
	}
	for (size_t i = 1; i < nr; i++)
		common[i - 1].next = &common[i];
	return common;
}

void output_common_conditions(const struct results *files)
{
	struct upmc_pair *labels = common_pairs(files, labels_in);
	struct upmc_pair *formulas = common_pairs(files, formulas_in);
	struct upmc_result common = *files->files->result;

	for (const struct result_file *file = files->files; file < files->files + files->nr;
	     file++) {
		if (flaw_of_file(file))
			output_line("The run in %s is not whole: it %s", file->path,
				    flaw_of_file(file));
		else
			common = *file->result;
	}
	common.labels = labels;
	common.formulas = formulas;
	output_conditions(&common);
	free(labels);
	free(formulas);
}
