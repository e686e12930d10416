// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result's memory, and looking things up in it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "result/result.h"
#include "base/error.h"
#include "base/locale.h"

/* Small pieces share blocks, so that a million regions do not each pay for malloc()'s overhead. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_WORDS 0
#else
#define BLOCK_WORDS 4096
#endif

struct block {
	struct block *next;
	uint64_t data[];
};

struct owner {
	struct upmc_result result;
	struct block *blocks;
	uint64_t *spare;
	size_t nr_spare;
	const struct upmc_benchmark *
		*benchmark_link; /* the last link of the list, or one before it */
	bool out_of_memory;
};

struct upmc_result *upmc_result_new(void)
{
	struct owner *owner = calloc(1, sizeof(*owner));

	if (!owner)
		return NULL;
	owner->benchmark_link = &owner->result.benchmarks;
	return &owner->result;
}

static uint64_t *add_block(struct owner *owner, size_t words)
{
	struct block *block = calloc(1, sizeof(*block) + words * sizeof(*block->data));

	if (!block)
		return NULL;
	block->next = owner->blocks;
	owner->blocks = block;
	return block->data;
}

static uint64_t *take_words(struct owner *owner, size_t words)
{
	uint64_t *piece;

	/* A large piece gets a block of its own. */
	if (words >= BLOCK_WORDS / 8)
		return add_block(owner, words);
	if (words >= owner->nr_spare) {
		piece = add_block(owner, BLOCK_WORDS);
		if (!piece)
			return NULL;
		owner->spare = piece;
		owner->nr_spare = BLOCK_WORDS;
	}
	piece = owner->spare;
	owner->spare += words;
	owner->nr_spare -= words;
	return piece;
}

void *upmc_result_alloc(struct upmc_result *result, size_t n, size_t size)
{
	struct owner *owner = (struct owner *)result;
	uint64_t *piece = NULL;

	if (n <= SIZE_MAX / 2 / size)
		piece = take_words(owner, (n * size + sizeof(uint64_t) - 1) / sizeof(uint64_t));
	if (!piece)
		owner->out_of_memory = true;
	return piece;
}

const char *upmc_result_text(struct upmc_result *result, const char *text)
{
	size_t size;
	char *copy;

	if (!text)
		return NULL;
	size = strlen(text) + 1;
	copy = upmc_result_alloc(result, size, 1);
	if (copy)
		memcpy(copy, text, size);
	return copy;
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

const struct upmc_pair *upmc_result_pairs(struct upmc_result *result, const struct upmc_pair *list)
{
	const struct upmc_pair *first = NULL, **tail = &first;

	for (; list; list = list->next) {
		struct upmc_pair *pair = upmc_result_pair(result, list->key, list->value);

		if (!pair)
			continue;
		pair->better = list->better;
		upmc_append(tail, pair);
	}
	return first;
}

void upmc_result_link_benchmark(struct upmc_result *result, struct upmc_benchmark *benchmark)
{
	struct owner *owner = (struct owner *)result;

	while (*owner->benchmark_link)
		owner->benchmark_link = &((struct upmc_benchmark *)*owner->benchmark_link)->next;
	upmc_append(owner->benchmark_link, benchmark);
}

void upmc_benchmark_link_series(struct upmc_benchmark *benchmark, const struct upmc_metric *series)
{
	const struct upmc_metric **link = &benchmark->metrics;

	while (*link)
		link = &((struct upmc_metric *)*link)->next;
	*link = series;
}

int upmc_result_check(const struct upmc_result *result)
{
	if (((const struct owner *)result)->out_of_memory)
		return upmc_no_memory();
	return 0;
}

void upmc_result_free(struct upmc_result *result)
{
	struct owner *owner = (struct owner *)result;

	if (!owner)
		return;
	while (owner->blocks) {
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
	const struct upmc_metric *series = benchmark->metrics;

	while (series && !upmc_same_name(series->name, name))
		series = series->next;
	return series;
}

int upmc_check_name(const char *what, const char *name)
{
	if (!name || !*name)
		return upmc_fail(-EINVAL, "a %s needs a name", what);
	if (strnlen(name, UPMC_MAX_NAME + 1) > UPMC_MAX_NAME)
		return upmc_fail(-ENAMETOOLONG, "the name of %s \"%.32s...\" is over %d bytes long",
				 what, name, UPMC_MAX_NAME);
	return 0;
}
