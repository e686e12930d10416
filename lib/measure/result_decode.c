// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From JSON to a result. Unknown members are passed over, which is how the format grows. */
#include <upmc/region.h>

#include "measure/fields.h"
#include "measure/result.h"
#include "measure/result_decode.h"

/* A thread whose regions are still to come. */
struct thread {
	struct upmc_thread record;
	const struct upmc_region **tail;
	size_t expected;
	struct upmc_region *regions;
};

/* The last link of each list. */
struct builder {
	struct upmc_decoder decoder;
	const struct upmc_benchmark **benchmarks;
	const struct upmc_thread **thread_link;
	const struct upmc_counter_result **counters;
	const struct upmc_timer_result **timers;
	struct thread *threads;
	size_t nr_threads;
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

static const json_t *metrics_of(struct upmc_decoder *d, const json_t *record)
{
	const json_t *array = upmc_field_array(d, record, "metrics", UPMC_REQUIRED);

	if (json_array_size(array) < 1 || json_array_size(array) > UPMC_MAX_METRICS)
		upmc_decode_fail(d, "metrics", "does not hold time and up to 64 events");
	return d->err ? NULL : array;
}

static struct upmc_metric *decode_metric(struct upmc_decoder *d, const json_t *json, uint64_t batch)
{
	const json_t *positions = upmc_field_array(d, json, "switched", UPMC_OPTIONAL);
	size_t n = json_array_size(json_object_get(json, "counts"));
	struct upmc_metric *metric = upmc_decode_alloc(d, 1, sizeof(*metric));
	bool *switched = upmc_decode_alloc(d, n, sizeof(*switched));

	if (!metric || !switched)
		return NULL;
	metric->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	metric->pass = upmc_field_count(d, json, "pass", UPMC_OPTIONAL);
	metric->lost = upmc_field_count(d, json, "lost", UPMC_OPTIONAL);
	metric->overhead = upmc_field_count(d, json, "overhead", UPMC_REQUIRED);
	metric->nr_samples = n;
	metric->counts = upmc_field_counts(d, json, "counts", n, UPMC_REQUIRED);
	metric->switched = switched;
	for (size_t i = 0; i < json_array_size(positions); i++) {
		uint64_t sample = upmc_decode_count(d, json_array_get(positions, i), "switched");

		if (sample < n)
			switched[sample] = true;
		else
			upmc_decode_fail(d, "switched", "names a sample that is not there");
	}
	if (d->err)
		return NULL;
	upmc_metric_summarise(d->result, metric, batch);
	return metric;
}

static void decode_benchmark(struct builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	struct upmc_benchmark *benchmark = upmc_decode_alloc(d, 1, sizeof(*benchmark));
	const json_t *metrics = metrics_of(d, json);
	const struct upmc_metric **tail;

	if (!benchmark)
		return;
	upmc_append(builder->benchmarks, benchmark);
	benchmark->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	benchmark->batch = upmc_field_count(d, json, "batch", UPMC_REQUIRED);
	benchmark->work = upmc_field_count(d, json, "work", UPMC_OPTIONAL);
	benchmark->unit =
		upmc_field_text(d, json, "unit", benchmark->work ? UPMC_REQUIRED : UPMC_OPTIONAL);
	if (!benchmark->batch)
		upmc_decode_fail(d, "batch", "is 0");
	tail = &benchmark->metrics;
	for (size_t i = 0; i < json_array_size(metrics); i++) {
		struct upmc_metric *metric =
			decode_metric(d, json_array_get(metrics, i), benchmark->batch);

		if (metric)
			upmc_append(tail, metric);
	}
}

static void decode_thread(struct builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	struct thread *thread = &builder->threads[d->index];
	struct upmc_thread *record = &thread->record;
	const json_t *metrics = metrics_of(d, json);
	const char **names = upmc_decode_alloc(d, json_array_size(metrics), sizeof(*names));

	upmc_append(builder->thread_link, record);
	record->tid = upmc_field_count(d, json, "tid", UPMC_REQUIRED);
	record->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	record->note = upmc_field_text(d, json, "note", UPMC_OPTIONAL);
	record->errors = upmc_field_count(d, json, "errors", UPMC_OPTIONAL);
	record->first_error = upmc_field_text(d, json, "first_error", UPMC_OPTIONAL);
	record->nr_metrics = json_array_size(metrics);
	record->metrics = names;
	for (size_t i = 0; names && i < record->nr_metrics; i++)
		names[i] = upmc_decode_text(d, json_array_get(metrics, i), "metrics");
	thread->tail = &record->regions;
}

static struct thread *thread_of(struct builder *builder, const json_t *region)
{
	uint64_t index = upmc_field_count(&builder->decoder, region, "thread", UPMC_REQUIRED);

	if (index >= builder->nr_threads)
		upmc_decode_fail(&builder->decoder, "thread", "names a thread that is not there");
	return builder->decoder.err ? NULL : &builder->threads[index];
}

/* A first look at the regions lets each thread keep its own in an array, to find parents in. */
static void expect_region(struct builder *builder, const json_t *json)
{
	struct thread *thread = thread_of(builder, json);

	if (thread)
		thread->expected++;
}

static void decode_parent(struct upmc_decoder *d, const json_t *json, const struct thread *thread,
			  struct upmc_region *region)
{
	uint64_t parent = upmc_decode_count(d, json, "parent");

	if (parent >= region->index) {
		upmc_decode_fail(d, "parent", "is not an earlier region of the thread");
		return;
	}
	region->parent = &thread->regions[parent];
	region->depth = region->parent->depth + 1;
	if (region->depth >= UPMC_REGION_MAX_DEPTH)
		upmc_decode_fail(d, "parent", "nests the region more than 256 deep");
}

static void decode_region(struct builder *builder, const json_t *json)
{
	struct upmc_decoder *d = &builder->decoder;
	const json_t *parent = upmc_field(d, json, "parent", UPMC_OPTIONAL);
	struct thread *thread = thread_of(builder, json);
	struct upmc_region *region;
	size_t n;

	if (thread && !thread->regions)
		thread->regions = upmc_decode_alloc(d, thread->expected, sizeof(*region));
	if (!thread || !thread->regions)
		return;
	n = thread->record.nr_metrics;
	region = &thread->regions[thread->record.nr_regions];
	region->index = thread->record.nr_regions++;
	upmc_append(thread->tail, region);
	if (parent)
		decode_parent(d, parent, thread, region);
	region->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	region->calls = upmc_field_count(d, json, "calls", UPMC_REQUIRED);
	region->lost = upmc_field_count(d, json, "lost", UPMC_OPTIONAL);
	region->unfinished = upmc_field_count(d, json, "unfinished", UPMC_OPTIONAL);
	region->open = upmc_field_count(d, json, "open", UPMC_OPTIONAL);
	region->reads = upmc_field_count(d, json, "reads", UPMC_OPTIONAL);
	region->total = upmc_field_counts(d, json, "total", n, UPMC_REQUIRED);
	region->self = upmc_field_counts(d, json, "self", n, UPMC_REQUIRED);
	region->min = upmc_field_counts(d, json, "min", n, UPMC_REQUIRED);
	region->max = upmc_field_counts(d, json, "max", n, UPMC_REQUIRED);
	region->last_read = upmc_field_counts(d, json, "last_read", n, UPMC_OPTIONAL);
}

static void decode_counter(struct builder *builder, const json_t *json)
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

static void decode_timer(struct builder *builder, const json_t *json)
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

static void decode_list(struct builder *builder, const json_t *json, const char *key,
			void (*decode)(struct builder *builder, const json_t *record))
{
	struct upmc_decoder *d = &builder->decoder;
	const json_t *array = upmc_field_array(d, json, key, UPMC_OPTIONAL);

	d->list = key;
	for (d->index = 0; !d->err && d->index < json_array_size(array); d->index++)
		decode(builder, json_array_get(array, d->index));
	d->list = NULL;
}

int upmc_result_decode(struct upmc_result *result, const json_t *json, const char *name)
{
	struct builder builder = {
		.decoder = { .result = result, .file = name },
		.benchmarks = &result->benchmarks,
		.thread_link = &result->threads,
		.counters = &result->counters,
		.timers = &result->timers,
		.nr_threads = json_array_size(json_object_get(json, "threads")),
	};
	struct upmc_decoder *d = &builder.decoder;

	builder.threads = upmc_decode_alloc(d, builder.nr_threads, sizeof(*builder.threads));
	decode_pairs(d, json, "conditions", &result->conditions);
	decode_pairs(d, json, "labels", &result->labels);
	decode_list(&builder, json, "benchmarks", decode_benchmark);
	decode_list(&builder, json, "threads", decode_thread);
	decode_list(&builder, json, "regions", expect_region);
	decode_list(&builder, json, "regions", decode_region);
	decode_list(&builder, json, "counters", decode_counter);
	decode_list(&builder, json, "timers", decode_timer);
	return d->err ?: upmc_result_check(result);
}
