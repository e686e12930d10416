// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "result/encode.h"
#include "text/json.h"
#include "text/verdicts.h"

/* Takes both references. Once memory has run out, the array is NULL and stays so. */
static json_t *push(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value) == 0)
		return array;
	json_decref(array);
	return NULL;
}

/* Gives NULL for counts that are absent, so that their member is left out. */
static json_t *counts(const uint64_t *values, size_t n)
{
	json_t *array;

	if (n && !values)
		return NULL;
	array = json_array();
	for (size_t i = 0; i < n; i++)
		array = push(array, upmc_json_count(values[i]));
	return array;
}

/* Leaves out the counts that are nearly always zero. */
static json_t *unless_zero(uint64_t value)
{
	if (!value)
		return NULL;
	return upmc_json_count(value);
}

static json_t *unless_false(bool value)
{
	return value ? json_true() : NULL;
}

/* json_real() gives NULL for what is infinite, and that becomes null. */
static json_t *encode_evidence(const struct upmc_evidence *evidence)
{
	if (!evidence)
		return NULL;
	return json_pack("{sb sb so? sf so?}", "leak", evidence->leak, "exact", evidence->exact,
			 "t", json_real(evidence->t), "difference", evidence->difference,
			 "resolution", json_real(evidence->resolution));
}

static json_t *encode_verdict(const struct upmc_benchmark *benchmark)
{
	if (!upmc_has_verdict(benchmark))
		return NULL;
	return json_string(upmc_verdict(upmc_has_leak(benchmark)));
}

static json_t *encode_series(const struct upmc_benchmark *benchmark,
			     const struct upmc_metric *series)
{
	json_t *switched = json_array(), *summary = NULL;

	for (size_t i = 0; i < series->nr_samples; i++) {
		if (series->switched[i])
			switched = push(switched, upmc_json_count(i));
	}
	if (series->nr_samples)
		summary =
			json_pack("{sf sf sf sf sf sf sf sf}", "min", series->min, "q1", series->q1,
				  "median", series->median, "q3", series->q3, "p90", series->p90,
				  "p99", series->p99, "max", series->max, "spread", series->spread);
	return json_pack(
		"{so so* so* so* so so so so* so* so* so so}", "name", upmc_json_text(series->name),
		"per_call", summary, "evidence", encode_evidence(series->evidence), "upper_bound",
		json_real(upmc_metric_bound(benchmark, series)), "pass",
		upmc_json_count(series->pass), "lost", upmc_json_count(series->lost), "overhead",
		upmc_json_count(series->overhead), "loop", unless_zero(series->loop), "doubt",
		unless_zero(series->doubt), "overlaps", unless_false(series->overlaps), "switched",
		switched, "counts", counts(series->counts, series->nr_samples));
}

json_t *upmc_encode_benchmark(const struct upmc_benchmark *benchmark)
{
	json_t *quantities = json_array();

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		quantities = push(quantities, encode_series(benchmark, series));
	return json_pack(
		"{so so* so* so* so* so* so* so* so so so* so}", "name",
		upmc_json_text(benchmark->name), "flaw", upmc_json_text(benchmark->flaw),
		"constant_time", encode_verdict(benchmark), "size", unless_zero(benchmark->size),
		"process", unless_false(benchmark->flags & UPMC_BENCHMARK_PROCESS), "runs",
		unless_false(benchmark->flags & UPMC_BENCHMARK_RUNS), "cpu_ns",
		unless_zero(benchmark->cpu_ns), "other_cpu_ns",
		unless_zero(benchmark->other_cpu_ns), "batch", upmc_json_count(benchmark->batch),
		"work", upmc_json_count(benchmark->work), "unit", upmc_json_text(benchmark->unit),
		"metrics", quantities);
}

json_t *upmc_encode_thread(const struct upmc_thread *thread)
{
	json_t *quantities = json_array();

	for (size_t i = 0; i < thread->nr_metrics; i++)
		quantities = push(quantities, upmc_json_text(thread->metrics[i]));
	return json_pack("{so so so so* so so* so*}", "tid", upmc_json_count(thread->tid), "name",
			 upmc_json_text(thread->name), "metrics", quantities, "note",
			 upmc_json_text(thread->note), "errors", upmc_json_count(thread->errors),
			 "first_error", upmc_json_text(thread->first_error), "cpu_ns",
			 unless_zero(thread->cpu_ns));
}

json_t *upmc_encode_region(const struct upmc_region *region, size_t thread, size_t n)
{
	json_t *parent = NULL;

	if (region->parent)
		parent = upmc_json_count(region->parent->index);
	return json_pack("{so so* so so so* so* so* so* so* so so so so so*}", "thread",
			 upmc_json_count(thread), "parent", parent, "name",
			 upmc_json_text(region->name), "calls", upmc_json_count(region->calls),
			 "lost", unless_zero(region->lost), "unfinished",
			 unless_zero(region->unfinished), "open", unless_zero(region->open),
			 "in_coroutine", unless_zero(region->in_coroutine), "reads",
			 unless_zero(region->reads), "total", counts(region->total, n), "self",
			 counts(region->self, n), "min", counts(region->min, n), "max",
			 counts(region->max, n), "last_read", counts(region->last_read, n));
}

json_t *upmc_encode_counter(const struct upmc_counter_result *counter)
{
	return json_pack("{so sI}", "name", upmc_json_text(counter->name), "value",
			 (json_int_t)counter->value);
}

json_t *upmc_encode_timer(const struct upmc_timer_result *timer)
{
	return json_pack("{so so so so so so}", "name", upmc_json_text(timer->name), "starts",
			 upmc_json_count(timer->starts), "cpu_ns",
			 upmc_json_count(timer->total.cpu_ns), "elapsed_ns",
			 upmc_json_count(timer->total.elapsed_ns), "lap_cpu_ns",
			 upmc_json_count(timer->lap.cpu_ns), "lap_elapsed_ns",
			 upmc_json_count(timer->lap.elapsed_ns));
}
