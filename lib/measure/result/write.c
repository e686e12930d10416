// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A result as JSON; Documentation/results.md has the format. Records are encoded one at a time,
 * each on its line, so that writing takes no memory for a tree of the whole file.
 */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "result/file.h"
#include "result/result.h"
#include "text/json.h"

/* ASCII, because JSON lets through control characters that terminals obey. */
#define FLAGS (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

struct writer {
	FILE *file;
	const char *separator;
	int err; /* the first error, after which nothing more is written */
};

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

static json_t *encode_series(const struct upmc_metric *series)
{
	json_t *switched = json_array(), *summary = NULL;

	for (size_t i = 0; i < series->nr_samples; i++) {
		if (series->switched[i])
			switched = push(switched, upmc_json_count(i));
	}
	if (series->nr_samples)
		summary = json_pack("{sf sf sf sf sf sf}", "min", series->min, "median",
				    series->median, "p90", series->p90, "p99", series->p99, "max",
				    series->max, "spread", series->spread);
	return json_pack("{so so* so so so so so}", "name", upmc_json_text(series->name),
			 "per_call", summary, "pass", upmc_json_count(series->pass), "lost",
			 upmc_json_count(series->lost), "overhead",
			 upmc_json_count(series->overhead), "switched", switched, "counts",
			 counts(series->counts, series->nr_samples));
}

static json_t *encode_benchmark(const struct upmc_benchmark *benchmark)
{
	json_t *quantities = json_array();

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		quantities = push(quantities, encode_series(series));
	return json_pack("{so so* so* so* so* so* so so so* so}", "name",
			 upmc_json_text(benchmark->name), "size", unless_zero(benchmark->size),
			 "process", unless_false(benchmark->flags & UPMC_BENCHMARK_PROCESS), "runs",
			 unless_false(benchmark->flags & UPMC_BENCHMARK_RUNS), "cpu_ns",
			 unless_zero(benchmark->cpu_ns), "other_cpu_ns",
			 unless_zero(benchmark->other_cpu_ns), "batch",
			 upmc_json_count(benchmark->batch), "work",
			 upmc_json_count(benchmark->work), "unit", upmc_json_text(benchmark->unit),
			 "metrics", quantities);
}

static json_t *encode_thread(const struct upmc_thread *thread)
{
	json_t *quantities = json_array();

	for (size_t i = 0; i < thread->nr_metrics; i++)
		quantities = push(quantities, upmc_json_text(thread->metrics[i]));
	return json_pack("{so so so so* so so*}", "tid", upmc_json_count(thread->tid), "name",
			 upmc_json_text(thread->name), "metrics", quantities, "note",
			 upmc_json_text(thread->note), "errors", upmc_json_count(thread->errors),
			 "first_error", upmc_json_text(thread->first_error));
}

static json_t *encode_region(const struct upmc_region *region, size_t thread, size_t n)
{
	json_t *parent = NULL;

	if (region->parent)
		parent = upmc_json_count(region->parent->index);
	return json_pack("{so so* so so so* so* so* so* so so so so so*}", "thread",
			 upmc_json_count(thread), "parent", parent, "name",
			 upmc_json_text(region->name), "calls", upmc_json_count(region->calls),
			 "lost", unless_zero(region->lost), "unfinished",
			 unless_zero(region->unfinished), "open", unless_zero(region->open),
			 "reads", unless_zero(region->reads), "total", counts(region->total, n),
			 "self", counts(region->self, n), "min", counts(region->min, n), "max",
			 counts(region->max, n), "last_read", counts(region->last_read, n));
}

static json_t *encode_counter(const struct upmc_counter_result *counter)
{
	return json_pack("{so sI}", "name", upmc_json_text(counter->name), "value",
			 (json_int_t)counter->value);
}

static json_t *encode_timer(const struct upmc_timer_result *timer)
{
	return json_pack("{so so so so so so}", "name", upmc_json_text(timer->name), "starts",
			 upmc_json_count(timer->starts), "cpu_ns",
			 upmc_json_count(timer->total.cpu_ns), "elapsed_ns",
			 upmc_json_count(timer->total.elapsed_ns), "lap_cpu_ns",
			 upmc_json_count(timer->lap.cpu_ns), "lap_elapsed_ns",
			 upmc_json_count(timer->lap.elapsed_ns));
}

static int dump(FILE *file, const char *before, const json_t *json)
{
	if (!json)
		return -ENOMEM;
	if (fputs(before, file) == EOF)
		return -errno;
	if (json_dumpf(json, file, FLAGS))
		return -errno;
	return 0;
}

/* Writes @before, then @json, whose reference it takes. */
static void put(struct writer *writer, const char *before, json_t *json)
{
	/* Jansson copes with a decimal comma, but not with a sign of several bytes. */
	locale_t locale = uselocale(upmc_c_locale());

	if (!writer->err)
		writer->err = dump(writer->file, before, json);
	json_decref(json);
	uselocale(locale);
}

static void put_record(struct writer *writer, json_t *json)
{
	put(writer, writer->separator, json);
	writer->separator = ",\n";
}

/* Writes what lies between two lists of records. */
static void put_frame(struct writer *writer, const char *frame)
{
	if (writer->err)
		return;
	if (fputs(frame, writer->file) == EOF)
		writer->err = -errno;
	writer->separator = "\n";
}

#define STRING(macro) STRING_(macro)
#define STRING_(number) #number

static int fill(FILE *file, const void *arg)
{
	const struct upmc_result *result = arg;
	struct writer writer = { .file = file };
	const struct upmc_thread *thread;
	size_t i = 0;

	put_frame(&writer, "{\"format\":\"" UPMC_RESULT_FORMAT
			   "\",\"version\":" STRING(UPMC_RESULT_VERSION));
	put(&writer, ",\n\"conditions\":", upmc_json_pairs(result->conditions));
	put(&writer, ",\n\"labels\":", upmc_json_pairs(result->labels));
	if (result->formulas)
		put(&writer, ",\n\"formulas\":", upmc_json_pairs(result->formulas));
	put_frame(&writer, ",\n\"benchmarks\":[");
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		put_record(&writer, encode_benchmark(item));
	put_frame(&writer, "],\n\"threads\":[");
	for (thread = result->threads; thread; thread = thread->next)
		put_record(&writer, encode_thread(thread));
	put_frame(&writer, "],\n\"regions\":[");
	for (thread = result->threads; thread; thread = thread->next, i++) {
		for (const struct upmc_region *item = thread->regions; item; item = item->next)
			put_record(&writer, encode_region(item, i, thread->nr_metrics));
	}
	put_frame(&writer, "],\n\"counters\":[");
	for (const struct upmc_counter_result *item = result->counters; item; item = item->next)
		put_record(&writer, encode_counter(item));
	put_frame(&writer, "],\n\"timers\":[");
	for (const struct upmc_timer_result *item = result->timers; item; item = item->next)
		put_record(&writer, encode_timer(item));
	put_frame(&writer, "]}\n");
	return writer.err;
}

int upmc_result_write(const struct upmc_result *result, const char *path)
{
	return upmc_write_output(path, true, fill, result);
}

int upmc_result_write_new(const struct upmc_result *result, const char *path)
{
	return upmc_write_output(path, false, fill, result);
}

/* What follows the last benchmark in a file that holds nothing else. */
static const char ending[] =
	"],\n\"threads\":[],\n\"regions\":[],\n\"counters\":[],\n\"timers\":[]}\n";

/* One write takes the file from one whole state to the next. */
static int replace_ending(int fd, const char *text, size_t size)
{
	const ssize_t length = sizeof(ending) - 1;
	off_t place = lseek(fd, -length, SEEK_END);
	char found[sizeof(ending)] = "";

	if (place < 0)
		return -EBADMSG;
	if (pread(fd, found, length, place) != length || strcmp(found, ending) != 0)
		return -EBADMSG;
	if (pwrite(fd, text, size, place) == (ssize_t)size)
		return 0;

	/* Only a part was written, so the old ending is put back. */
	if (ftruncate(fd, place + length))
		return -errno;
	if (pwrite(fd, ending, length, place) != length)
		return -errno;
	return -ENOSPC;
}

static int append_text(const char *path, const char *text, size_t size)
{
	int fd, err;

	upmc_shield();
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0) {
		err = -errno;
		goto unshield;
	}
	err = replace_ending(fd, text, size);
	close(fd);
unshield:
	upmc_unshield();
	return err;
}

int upmc_result_append(const struct upmc_benchmark *benchmark, const char *path)
{
	struct writer writer = { 0 };
	char *text = NULL;
	size_t size;

	writer.file = open_memstream(&text, &size);
	if (!writer.file)
		return upmc_no_memory();
	put(&writer, ",\n", encode_benchmark(benchmark));
	put_frame(&writer, ending);
	if (fclose(writer.file))
		writer.err = -ENOMEM;

	if (!writer.err)
		writer.err = append_text(path, text, size);
	free(text);
	if (writer.err)
		return upmc_fail(writer.err, "cannot add to %s: %s", path, strerror(-writer.err));
	return 0;
}
