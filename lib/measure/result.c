// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result's memory, and looking things up in it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "measure/result.h"
#include "set/error.h"

struct block {
	struct block *next;
	uint64_t data[];
};

struct owner {
	struct upmc_result result;
	struct block *blocks;
	bool out_of_memory;
};

struct upmc_result *upmc_result_new(void)
{
	struct owner *owner = calloc(1, sizeof(*owner));

	return owner ? &owner->result : NULL;
}

void *upmc_result_alloc(struct upmc_result *result, size_t n, size_t size)
{
	struct owner *owner = (struct owner *)result;
	struct block *block = NULL;

	if (n <= (SIZE_MAX - sizeof(*block)) / size)
		block = calloc(1, sizeof(*block) + n * size);
	if (!block) {
		owner->out_of_memory = true;
		return NULL;
	}
	block->next = owner->blocks;
	owner->blocks = block;
	return block->data;
}

const char *upmc_result_text(struct upmc_result *result, const char *text)
{
	size_t size;
	char *copy;

	if (!text)
		return NULL;
	size = strlen(text) + 1;
	copy = upmc_result_alloc(result, size, 1);
	return copy ? memcpy(copy, text, size) : NULL;
}

struct upmc_pair *upmc_result_pair(struct upmc_result *result, const char *key, const char *value)
{
	struct upmc_pair *pair = upmc_result_alloc(result, 1, sizeof(*pair));

	if (!pair)
		return NULL;
	pair->key = upmc_result_text(result, key);
	pair->value = upmc_result_text(result, value);
	return pair->key && pair->value ? pair : NULL;
}

int upmc_result_check(const struct upmc_result *result)
{
	return ((const struct owner *)result)->out_of_memory ? upmc_no_memory() : 0;
}

void upmc_result_free(struct upmc_result *result)
{
	struct owner *owner = (struct owner *)result;

	while (owner && owner->blocks) {
		struct block *block = owner->blocks;

		owner->blocks = block->next;
		free(block);
	}
	free(owner);
}

const char *upmc_pair_find(const struct upmc_pair *list, const char *key)
{
	while (list && strcmp(list->key, key) != 0)
		list = list->next;
	return list ? list->value : NULL;
}

const struct upmc_metric *upmc_metric_find(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *metric = benchmark->metrics;

	while (metric && strcasecmp(metric->name, name) != 0)
		metric = metric->next;
	return metric;
}
