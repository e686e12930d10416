// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Relatives share the condition "run". Files from before 1.2.0 lack that, and name only the ID of
 * their parent process, which another run may have had too.
 */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "util.h"
#include "results/lineage.h"

/* Repeated process IDs can make a circle of parents. */
#define MAX_GENERATIONS 100

/* Gives a key that holds @what, and that only files of the same program and kind can share. */
static char *key_for(const struct result_file *file, const char *what)
{
	return text_printf("%d %s\n%s", content_of(file), condition(file, "program"), what);
}

/* @key is the condition that holds the ID: "pid" or "parent". */
static char *key_of_process(const struct result_file *file, const char *key)
{
	char process[64];

	snprintf(process, sizeof(process), "process %" PRId32 " %" PRId64, rank_of(file),
		 condition_number(file, key));
	return key_for(file, process);
}

/* Gives an object that lists, for each process ID, the positions of the files that have it. */
static json_t *index_processes(const struct results *results)
{
	json_t *index = json_object();

	for (size_t i = 0; i < results->nr; i++) {
		char *key = key_of_process(&results->files[i], "pid");

		if (!json_object_get(index, key))
			json_object_set_new_nocheck(index, key, json_array());
		json_array_append_new(json_object_get(index, key), json_integer((json_int_t)i));
		free(key);
	}
	return index;
}

/* Of the files with the ID of its parent, gives the one that is nearest in time; or NULL. */
static const struct result_file *find_parent(const struct results *results, const json_t *index,
					     const struct result_file *child)
{
	const struct result_file *nearest = NULL;
	const json_t *positions, *position;
	char *key;
	size_t i;

	if (!condition_number(child, "parent"))
		return NULL;
	key = key_of_process(child, "parent");
	positions = json_object_get(index, key);
	free(key);
	json_array_foreach(positions, i, position) {
		const struct result_file *file = &results->files[json_integer_value(position)];

		if (!nearest ||
		    fabs(file->written - child->written) < fabs(nearest->written - child->written))
			nearest = file;
	}
	return nearest;
}

static char *key_of_lineage(const struct results *results, const json_t *index,
			    const struct result_file *file)
{
	const char *token = upmc_pair_find(file->result->conditions, "run");

	if (token)
		return key_for(file, token);
	for (int generation = 0; generation < MAX_GENERATIONS; generation++) {
		const struct result_file *parent = find_parent(results, index, file);

		if (!parent)
			break;
		file = parent;
	}
	/* The children of a parent that left no file still belong together. */
	if (condition_number(file, "parent"))
		return key_of_process(file, "parent");
	return text_printf("file %td", file - results->files);
}

size_t *number_lineages(const struct results *results)
{
	size_t *numbers = must(calloc(results->nr + 1, sizeof(*numbers)));
	json_t *index = index_processes(results), *known = json_object();

	for (size_t i = 0; i < results->nr; i++) {
		char *key = key_of_lineage(results, index, &results->files[i]);

		if (!json_object_get(known, key))
			json_object_set_new_nocheck(
				known, key, json_integer((json_int_t)json_object_size(known)));
		numbers[i] = (size_t)json_integer_value(json_object_get(known, key));
		free(key);
	}
	json_decref(known);
	json_decref(index);
	return numbers;
}
