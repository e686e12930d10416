// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From JSON to a result. Unknown members are passed over, which is how the format grows. */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <upmc/region.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/macros.h"
#include "result/fields.h"
#include "result/result.h"
#include "result/decode.h"
#include "result/decode_series.h"
#include "text/better.h"

/* A thread, whose record may come before or after its regions. */
struct upmc_pending_thread {
	uint64_t position;
	struct upmc_pending_thread *next;
	struct upmc_thread record;
	const struct upmc_region **tail;
	struct upmc_region **regions; /* to find parents in */
	size_t capacity; /* of @regions */
	size_t first_region; /* the position in the file of its first region */
	size_t nr_counts; /* how many totals that region has; all others must have as many */
};

static void decode_pairs(struct upmc_decoder *d, const json_t *json, const char *member,
			 const struct upmc_pair **tail)
{
	json_t *object = (json_t *)upmc_field(d, json, member, UPMC_OPTIONAL), *value;
	const char *key;

	if (object && !json_is_object(object))
		upmc_decode_fail(d, member, "is not an object");
	json_object_foreach(object, key, value) {
		struct upmc_pair *pair = NULL;

		if (json_is_string(value))
			pair = upmc_result_pair(d->result, key, json_string_value(value));
		else
			upmc_decode_fail(d, member, "holds a value that is not a string");
		if (pair)
			upmc_append(tail, pair);
	}
}

static enum upmc_better decode_direction(struct upmc_decoder *d, const json_t *json)
{
	const char *word = json_string_value(json) ?: "";

	if (upmc_same_name(word, upmc_better_word(UPMC_BETTER_LOWER)))
		return UPMC_BETTER_LOWER;
	if (upmc_same_name(word, upmc_better_word(UPMC_BETTER_HIGHER)))
		return UPMC_BETTER_HIGHER;
	upmc_decode_fail(d, "better", "holds a value that is neither \"higher\" nor \"lower\"");
	return UPMC_BETTER_UNKNOWN;
}

static void decode_formulas(struct upmc_decoder *d, const json_t *top)
{
	const json_t *directions = upmc_field(d, top, "better", UPMC_OPTIONAL);

	if (directions && !json_is_object(directions))
		upmc_decode_fail(d, "better", "is not an object");
	decode_pairs(d, top, "formulas", &d->result->formulas);
	for (const struct upmc_pair *item = d->result->formulas; item; item = item->next) {
		const json_t *direction = upmc_field(d, directions, item->key, UPMC_OPTIONAL);

		if (direction)
			((struct upmc_pair *)item)->better = decode_direction(d, direction);
	}
}

/* The member "metrics" has an entry for each quantity: a series, or in a thread just a name. */
static const json_t *quantities_of(struct upmc_decoder *d, const json_t *record)
{
	const json_t *array = upmc_field_array(d, record, "metrics", UPMC_REQUIRED);

	if (json_array_size(array) < 1 || json_array_size(array) > UPMC_MAX_QUANTITIES)
		upmc_decode_fail(d, "metrics", "does not hold time and up to 64 events");
	return d->err ? NULL : array;
}

static void decode_benchmark(struct upmc_builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	struct upmc_benchmark *benchmark = upmc_decode_alloc(d, 1, sizeof(*benchmark));
	const json_t *quantities = quantities_of(d, json);
	const struct upmc_metric **tail;

	if (!benchmark)
		return;
	upmc_append(builder->benchmarks, benchmark);
	benchmark->size = upmc_field_count(d, json, "size", UPMC_OPTIONAL);
	benchmark->cpu_ns = upmc_field_count(d, json, "cpu_ns", UPMC_OPTIONAL);
	benchmark->other_cpu_ns = upmc_field_count(d, json, "other_cpu_ns", UPMC_OPTIONAL);
	if (json_is_true(json_object_get(json, "process")))
		benchmark->flags |= UPMC_BENCHMARK_PROCESS;
	if (json_is_true(json_object_get(json, "runs")))
		benchmark->flags |= UPMC_BENCHMARK_RUNS;
	benchmark->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	benchmark->flaw = upmc_field_text(d, json, "flaw", UPMC_OPTIONAL);
	benchmark->batch = upmc_field_count(d, json, "batch", UPMC_REQUIRED);
	benchmark->work = upmc_field_count(d, json, "work", UPMC_OPTIONAL);
	benchmark->unit =
		upmc_field_text(d, json, "unit", benchmark->work ? UPMC_REQUIRED : UPMC_OPTIONAL);
	if (!benchmark->batch)
		upmc_decode_fail(d, "batch", "is 0");
	tail = &benchmark->metrics;
	for (size_t i = 0; i < json_array_size(quantities); i++) {
		struct upmc_metric *series =
			upmc_decode_series(d, json_array_get(quantities, i), benchmark->batch);

		if (series)
			upmc_append(tail, series);
	}
}

/* Finds the thread at @position of the file's list, or adds it. Returns NULL after an error. */
static struct upmc_pending_thread *thread_at(struct upmc_builder *builder, uint64_t position)
{
	struct upmc_pending_thread **found, *thread;

	if (builder->decoder.err)
		return NULL;
	found = tfind(&position, &builder->thread_index, upmc_compare_counts);
	if (found)
		return *found;

	thread = upmc_decode_alloc(&builder->decoder, 1, sizeof(*thread));
	if (!thread)
		return NULL;
	thread->position = position;
	thread->tail = &thread->record.regions;
	thread->next = builder->first_thread;
	builder->first_thread = thread;
	if (!tsearch(thread, &builder->thread_index, upmc_compare_counts)) {
		builder->decoder.err = upmc_no_memory();
		return NULL;
	}
	return thread;
}

static void decode_thread(struct upmc_builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	const json_t *quantities = quantities_of(d, json);
	const char **names = upmc_decode_alloc(d, json_array_size(quantities), sizeof(*names));
	struct upmc_pending_thread *thread = thread_at(builder, d->index);
	struct upmc_thread *record;

	if (!names || !thread)
		return;
	record = &thread->record;
	upmc_append(builder->threads, record);
	record->tid = upmc_field_count(d, json, "tid", UPMC_REQUIRED);
	record->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	record->note = upmc_field_text(d, json, "note", UPMC_OPTIONAL);
	record->errors = upmc_field_count(d, json, "errors", UPMC_OPTIONAL);
	record->first_error = upmc_field_text(d, json, "first_error", UPMC_OPTIONAL);
	record->cpu_ns = upmc_field_count(d, json, "cpu_ns", UPMC_OPTIONAL);
	record->nr_metrics = json_array_size(quantities);
	record->metrics = names;
	for (size_t i = 0; i < record->nr_metrics; i++)
		names[i] = upmc_decode_text(d, json_array_get(quantities, i), "metrics");
}

static void decode_parent(struct upmc_decoder *d, const json_t *json,
			  const struct upmc_pending_thread *thread, struct upmc_region *region)
{
	uint64_t parent = upmc_decode_count(d, json, "parent");

	if (parent >= region->index) {
		upmc_decode_fail(d, "parent", "is not an earlier region of the thread");
		return;
	}
	region->parent = thread->regions[parent];
	region->depth = region->parent->depth + 1;
	if (region->depth >= UPMC_REGION_MAX_DEPTH)
		upmc_decode_fail(d, "parent", "nests the region more than 256 deep");
}

static struct upmc_region *add_region(struct upmc_decoder *d, struct upmc_pending_thread *thread)
{
	struct upmc_region *region = upmc_decode_alloc(d, 1, sizeof(*region));
	size_t nr = thread->record.nr_regions;

	if (!region)
		return NULL;
	if (nr == thread->capacity) {
		struct upmc_region **regions =
			reallocarray(thread->regions, 2 * nr + 1, sizeof(struct upmc_region *));

		if (!regions) {
			d->err = upmc_no_memory();
			return NULL;
		}
		thread->regions = regions;
		thread->capacity = 2 * nr + 1;
	}
	thread->regions[nr] = region;
	region->index = thread->record.nr_regions++;
	upmc_append(thread->tail, region);
	return region;
}

static void decode_region(struct upmc_builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	const json_t *parent = upmc_field(d, json, "parent", UPMC_OPTIONAL);
	struct upmc_pending_thread *thread =
		thread_at(builder, upmc_field_count(d, json, "thread", UPMC_REQUIRED));
	struct upmc_region *region;
	size_t n;

	if (!thread)
		return;
	region = add_region(d, thread);
	if (!region)
		return;
	if (!region->index) {
		thread->first_region = d->index;
		thread->nr_counts = json_array_size(json_object_get(json, "total"));
	}
	n = thread->nr_counts;
	if (parent)
		decode_parent(d, parent, thread, region);
	region->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	region->calls = upmc_field_count(d, json, "calls", UPMC_REQUIRED);
	region->lost = upmc_field_count(d, json, "lost", UPMC_OPTIONAL);
	region->unfinished = upmc_field_count(d, json, "unfinished", UPMC_OPTIONAL);
	region->open = upmc_field_count(d, json, "open", UPMC_OPTIONAL);
	region->in_coroutine = upmc_field_count(d, json, "in_coroutine", UPMC_OPTIONAL);
	region->reads = upmc_field_count(d, json, "reads", UPMC_OPTIONAL);
	region->total = upmc_field_counts(d, json, "total", n, UPMC_REQUIRED);
	region->self = upmc_field_counts(d, json, "self", n, UPMC_REQUIRED);
	region->min = upmc_field_counts(d, json, "min", n, UPMC_REQUIRED);
	region->max = upmc_field_counts(d, json, "max", n, UPMC_REQUIRED);
	region->last_read = upmc_field_counts(d, json, "last_read", n, UPMC_OPTIONAL);
}

static void decode_counter(struct upmc_builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	struct upmc_counter_result *counter = upmc_decode_alloc(d, 1, sizeof(*counter));
	const json_t *value = upmc_field(d, json, "value", UPMC_REQUIRED);

	if (!counter)
		return;
	upmc_append(builder->counters, counter);
	counter->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	counter->value = json_integer_value(value);
	if (!json_is_integer(value))
		upmc_decode_fail(d, "value", "is not an integer");
}

static void decode_timer(struct upmc_builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	struct upmc_timer_result *timer = upmc_decode_alloc(d, 1, sizeof(*timer));

	if (!timer)
		return;
	upmc_append(builder->timers, timer);
	timer->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	timer->starts = upmc_field_count(d, json, "starts", UPMC_REQUIRED);
	timer->total.cpu_ns = upmc_field_count(d, json, "cpu_ns", UPMC_REQUIRED);
	timer->total.elapsed_ns = upmc_field_count(d, json, "elapsed_ns", UPMC_REQUIRED);
	timer->lap.cpu_ns = upmc_field_count(d, json, "lap_cpu_ns", UPMC_REQUIRED);
	timer->lap.elapsed_ns = upmc_field_count(d, json, "lap_elapsed_ns", UPMC_REQUIRED);
}

static const struct list {
	const char *key;
	void (*decode)(struct upmc_builder *builder, const json_t *record);
} lists[] = {
	{ "regions", decode_region }, { "benchmarks", decode_benchmark },
	{ "threads", decode_thread }, { "counters", decode_counter },
	{ "timers", decode_timer },
};

static const struct list *find_list(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (!strcmp(lists[i].key, key))
			return &lists[i];
	return NULL;
}

bool upmc_builder_has_list(const char *key)
{
	return find_list(key);
}

void upmc_builder_open(struct upmc_builder *builder, struct upmc_result *result, const char *file)
{
	*builder = (struct upmc_builder){ .decoder = { .result = result, .file = file } };
	builder->benchmarks = &result->benchmarks;
	builder->threads = &result->threads;
	builder->counters = &result->counters;
	builder->timers = &result->timers;
}

void upmc_builder_add(struct upmc_builder *builder, const char *key, size_t index,
		      const json_t *record)
{
	const struct list *list = find_list(key);

	if (!list || builder->decoder.err)
		return;
	builder->decoder.list = list->key;
	builder->decoder.index = index;
	list->decode(builder, record);
}

int upmc_builder_finish(struct upmc_builder *builder, const json_t *top)
{
	struct upmc_decoder *d = &builder->decoder;
	struct upmc_result *result = d->result;

	d->list = "regions";
	for (const struct upmc_pending_thread *thread = builder->first_thread; thread;
	     thread = thread->next) {
		d->index = thread->first_region;
		if (!thread->record.nr_metrics)
			upmc_decode_fail(d, "thread", "names a thread that is not there");
		if (thread->record.nr_regions && thread->nr_counts != thread->record.nr_metrics)
			upmc_decode_fail(d, "total", "does not have one count per metric");
	}
	d->list = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		upmc_field_array(d, top, lists[i].key, UPMC_OPTIONAL);
	decode_pairs(d, top, "conditions", &result->conditions);
	decode_pairs(d, top, "labels", &result->labels);
	decode_formulas(d, top);
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		((struct upmc_benchmark *)item)->formulas = result->formulas;
	if (d->err)
		return d->err;
	return upmc_result_check(result);
}

/* The threads belong to the result. */
static void keep_thread(void *thread)
{
}

void upmc_builder_close(struct upmc_builder *builder)
{
	for (const struct upmc_pending_thread *thread = builder->first_thread; thread;
	     thread = thread->next)
		free(thread->regions);
	tdestroy(builder->thread_index, keep_thread);
}
