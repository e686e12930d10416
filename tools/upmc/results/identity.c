// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "util.h"
#include "results/identity.h"

/* The keys of --pool. */
static const char **pooled;
static size_t nr_pooled;

int parse_pool(const char *key)
{
	if (!*key)
		return usage_error("--pool needs the key of a label, or \"build\"");
	pooled = grow(pooled, nr_pooled, sizeof(*pooled));
	pooled[nr_pooled++] = key;
	return 0;
}

static bool is_pooled(const char *key)
{
	for (size_t i = 0; i < nr_pooled; i++)
		if (!strcasecmp(pooled[i], key))
			return true;
	return false;
}

/* Gives one of @labels that @others lack or give another value, or NULL. */
static const struct upmc_pair *unshared_label(const struct upmc_pair *labels,
					      const struct upmc_pair *others)
{
	for (const struct upmc_pair *label = labels; label; label = label->next) {
		const char *other = upmc_pair_find(others, label->key);

		if (is_pooled(label->key))
			continue;
		if (!other || strcmp(other, label->value) != 0)
			return label;
	}
	return NULL;
}

static char *describe(const char *key, const char *a, const char *b)
{
	return text_printf("%s (%.40s and %.40s)", key, a ?: "none", b ?: "none");
}

char *run_difference(const struct run *a, const struct run *b)
{
	const struct upmc_result *x = a->files[0]->result, *y = b->files[0]->result;
	const struct upmc_pair *label = unshared_label(x->labels, y->labels);
	const char *one, *other;

	if (label)
		return describe(label->key, label->value, upmc_pair_find(y->labels, label->key));
	label = unshared_label(y->labels, x->labels);
	if (label)
		return describe(label->key, NULL, label->value);

	/* A build that is not known differs from none. */
	one = upmc_pair_find(x->conditions, "build");
	other = upmc_pair_find(y->conditions, "build");
	if (one && other && strcmp(one, other) != 0 && !is_pooled("build"))
		return describe("build", one, other);
	return NULL;
}

char *mixture_of(const struct records *records)
{
	const struct run *model = NULL;

	for (size_t i = 0; i < records->nr; i++) {
		const struct run *run = records->items[i].run;
		char *difference = run_difference(model ?: run, run);

		if (difference)
			return difference;
		if (!model || upmc_pair_find(run->files[0]->result->conditions, "build"))
			model = run;
	}
	return NULL;
}

/* Holds each record against the first that has @property, which is 0 where it is not known. */
static bool any_differs(const struct subject *subject,
			uint64_t (*property)(const struct upmc_benchmark *benchmark))
{
	uint64_t known = 0;

	if (subject->kind == KIND_REGION)
		return false;
	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < subject->sides[side].nr; i++) {
			uint64_t value = property(subject->sides[side].items[i].benchmark);

			if (known && value && value != known)
				return true;
			known = known ?: value;
		}
	}
	return false;
}

/* A benchmark that states no work differs from one that does. */
static uint64_t work_of(const struct upmc_benchmark *benchmark)
{
	return benchmark->work ?: UINT64_MAX;
}

static uint64_t size_of(const struct upmc_benchmark *benchmark)
{
	return benchmark->size;
}

bool work_differs(const struct subject *subject)
{
	return any_differs(subject, work_of);
}

bool size_differs(const struct subject *subject)
{
	return any_differs(subject, size_of);
}

const struct upmc_pair *formulas_of(const struct record *record)
{
	if (record->benchmark)
		return record->benchmark->formulas;
	return record->tree->file->result->formulas;
}

const struct upmc_pair *find_formula(const struct record *record, const char *name)
{
	for (const struct upmc_pair *pair = formulas_of(record); pair; pair = pair->next)
		if (!strcasecmp(pair->key, name))
			return pair;
	return NULL;
}

bool formula_differs(const struct subject *subject, const char *name)
{
	const struct upmc_pair *known = NULL;

	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < subject->sides[side].nr; i++) {
			const struct upmc_pair *formula =
				find_formula(&subject->sides[side].items[i], name);

			if (known && formula && strcasecmp(known->value, formula->value) != 0)
				return true;
			known = known ?: formula;
		}
	}
	return false;
}

/* One process can write several files in a second, but hardly measure the same nanoseconds. */
static uint64_t first_time(const struct upmc_result *result)
{
	if (result->benchmarks && result->benchmarks->metrics->nr_samples)
		return result->benchmarks->metrics->counts[0];
	if (result->threads && result->threads->regions)
		return result->threads->regions->total[0];
	return 0;
}

/* Gives what a copy of @file has in common with it, or NULL if that would not tell runs apart. */
static char *key_of_copies(const struct result_file *file)
{
	if (!condition_number(file, "pid"))
		return NULL;
	return text_printf("%s %s %s %s %" PRIu64, basename(file->path), condition(file, "run"),
			   condition(file, "pid"), condition(file, "date"),
			   first_time(file->result));
}

size_t drop_shared_runs(struct results *new, const struct results *old)
{
	bool *shared = must(calloc(new->nr + 1, sizeof(*shared)));
	json_t *in_old = json_object();
	size_t nr = 0;

	for (size_t i = 0; i < old->nr; i++) {
		char *key = key_of_copies(&old->files[i]);

		if (key)
			json_object_set_new_nocheck(in_old, key, json_true());
		free(key);
	}
	for (size_t i = 0; i < new->nr; i++) {
		char *key = key_of_copies(&new->files[i]);

		shared[i] = key && json_object_get(in_old, key);
		if (shared[i])
			nr++;
		free(key);
	}
	if (nr == new->nr)
		nr = 0;
	else
		results_drop(new, shared);
	json_decref(in_old);
	free(shared);
	return nr;
}
