// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Writes a result file. Records are encoded one at a time, each on its line, so that writing takes
 * no memory for a tree of the whole file.
 */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/write_shield.h"
#include "result/encode.h"
#include "result/file.h"
#include "result/result.h"
#include "text/better.h"
#include "text/json.h"

/* ASCII, because JSON lets through control characters that terminals obey. */
#define FLAGS (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

struct writer {
	FILE *file;
	const char *separator;
	int err; /* the first error, after which nothing more is written */
};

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

/* Gives the word of each formula that states which way is better. */
static json_t *encode_directions(const struct upmc_pair *formula)
{
	json_t *object = json_object();

	for (; formula; formula = formula->next) {
		const char *word = upmc_better_word(formula->better);

		if (word && json_object_set_new(object, formula->key, json_string(word))) {
			json_decref(object);
			return NULL;
		}
	}
	return object;
}

static void put_formulas(struct writer *writer, const struct upmc_pair *formulas)
{
	json_t *directions = encode_directions(formulas);

	put(writer, ",\n\"formulas\":", upmc_json_pairs(formulas));
	if (directions && !json_object_size(directions))
		json_decref(directions);
	else
		put(writer, ",\n\"better\":", directions);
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
		put_formulas(&writer, result->formulas);
	put_frame(&writer, ",\n\"benchmarks\":[");
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		put_record(&writer, upmc_encode_benchmark(item));
	put_frame(&writer, "],\n\"threads\":[");
	for (thread = result->threads; thread; thread = thread->next)
		put_record(&writer, upmc_encode_thread(thread));
	put_frame(&writer, "],\n\"regions\":[");
	for (thread = result->threads; thread; thread = thread->next, i++) {
		for (const struct upmc_region *item = thread->regions; item; item = item->next)
			put_record(&writer, upmc_encode_region(item, i, thread->nr_metrics));
	}
	put_frame(&writer, "],\n\"counters\":[");
	for (const struct upmc_counter_result *item = result->counters; item; item = item->next)
		put_record(&writer, upmc_encode_counter(item));
	put_frame(&writer, "],\n\"timers\":[");
	for (const struct upmc_timer_result *item = result->timers; item; item = item->next)
		put_record(&writer, upmc_encode_timer(item));
	put_frame(&writer, "]}\n");
	return writer.err;
}

int upmc_result_write(const struct upmc_result *result, const char *path)
{
	const struct upmc_content content = { .fill = fill, .arg = result };

	return upmc_write_output(path, &content);
}

int upmc_result_write_unsynced(const struct upmc_result *result, const char *path)
{
	const struct upmc_content content = { .fill = fill, .arg = result, .no_sync = true };

	return upmc_write_output(path, &content);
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
	struct upmc_write_shield shield;
	int fd, err;

	upmc_write_shield(&shield);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0) {
		err = -errno;
		goto unshield;
	}
	err = replace_ending(fd, text, size);
	close(fd);
unshield:
	upmc_write_unshield(&shield);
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
	put(&writer, ",\n", upmc_encode_benchmark(benchmark));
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
