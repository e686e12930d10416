// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "util.h"
#include "results/files.h"

/* Gives 0 for a result without a date. */
static time_t date_of(const struct upmc_result *result)
{
	const char *text = upmc_pair_find(result->conditions, "date") ?: "";
	struct tm tm = { 0 };

	if (!strptime(text, "%FT%TZ", &tm))
		return 0;
	return timegm(&tm);
}

/* The date has whole seconds. The file's own time is finer, unless it is that of a copy. */
static double time_written(const char *path, const struct upmc_result *result)
{
	time_t date = date_of(result);
	struct stat status;

	if (stat(path, &status))
		return (double)date;
	if (date && llabs(status.st_mtime - date) > 1)
		return (double)date;
	return (double)status.st_mtime + (double)status.st_mtim.tv_nsec / 1e9;
}

void results_take(struct results *results, const char *name, struct upmc_result *result)
{
	results->files = grow(results->files, results->nr, sizeof(*results->files));
	results->files[results->nr++] =
		(struct result_file){ must(strdup(name)), result, time_written(name, result) };
}

static bool add_stream(struct results *results, FILE *file, const char *name)
{
	struct upmc_result *result;

	if (upmc_result_read(&result, file, name)) {
		print_error("%s", upmc_errmsg());
		return false;
	}
	results_take(results, name, result);
	return true;
}

static bool add_file(struct results *results, const char *path)
{
	FILE *file;
	bool ok;

	if (!strcmp(path, "-"))
		return add_stream(results, stdin, "standard input");
	file = fopen(path, "r");
	if (!file) {
		print_error("cannot open %s: %m", path);
		return false;
	}
	ok = add_stream(results, file, path);
	fclose(file);
	return ok;
}

static int is_result(const struct dirent *entry)
{
	const char *extension = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && extension && strcasecmp(extension, ".json") == 0;
}

static bool add_folder(struct results *results, const char *folder)
{
	struct dirent **entries;
	int nr = scandir(folder, &entries, is_result, versionsort);
	bool ok = nr > 0;

	if (nr < 0) {
		print_error("cannot read the folder %s: %m", folder);
		return false;
	}
	if (nr == 0)
		print_error("the folder %s has no .json file", folder);
	for (int i = 0; i < nr; i++) {
		char *path = join_path(folder, entries[i]->d_name);

		if (ok)
			ok = add_file(results, path);
		free(path);
		free(entries[i]);
	}
	free(entries);
	return ok;
}

static bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool results_add(struct results *results, const char *path)
{
	if (is_folder(path))
		return add_folder(results, path);
	return add_file(results, path);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

bool results_add_nested(struct results *results, const char *path)
{
	struct dirent **entries;
	int nr = scandir(path, &entries, is_visible, versionsort);
	size_t nr_before = results->nr;
	bool ok = true, nested = true;

	if (nr < 0)
		return results_add(results, path);
	for (int i = 0; i < nr; i++)
		if (is_result(entries[i]))
			nested = false;
	for (int i = 0; i < nr; i++) {
		char *inner = join_path(path, entries[i]->d_name);

		if (ok && nested && is_folder(inner))
			ok = add_folder(results, inner);
		free(inner);
		free(entries[i]);
	}
	free(entries);
	if (ok && results->nr == nr_before)
		return add_folder(results, path);
	return ok;
}

static void free_file(struct result_file *file)
{
	free(file->path);
	upmc_result_free(file->result);
}

void results_drop(struct results *results, const bool *unwanted)
{
	size_t kept = 0;

	for (size_t i = 0; i < results->nr; i++) {
		if (unwanted[i])
			free_file(&results->files[i]);
		else
			results->files[kept++] = results->files[i];
	}
	results->nr = kept;
}

void results_free(struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		free_file(&results->files[i]);
	free(results->files);
}

enum content content_of(const struct result_file *file)
{
	if (file->result->benchmarks)
		return CONTENT_BENCHMARKS;
	if (condition_number(file, "period") > 0)
		return CONTENT_PROFILE;
	return CONTENT_REGIONS;
}

bool holds_benchmarks(const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		if (results->files[i].result->benchmarks)
			return true;
	return false;
}

const char *condition(const struct result_file *file, const char *key)
{
	return upmc_pair_find(file->result->conditions, key) ?: "unknown";
}

int64_t condition_number(const struct result_file *file, const char *key)
{
	return strtoll(condition(file, key), NULL, 10);
}

int32_t rank_of(const struct result_file *file)
{
	return (int32_t)condition_number(file, "rank");
}

/* A file that lacks the condition is not one that looked and could not tell. */
bool has_core_type(const struct result_file *file)
{
	return strcmp(upmc_pair_find(file->result->conditions, "core_type") ?: "", "unknown") != 0;
}

bool mixes_core_types(const struct result_file *file)
{
	return strstr(condition(file, "core_type"), " + ");
}

const char *processor_difference(const struct result_file *a, const struct result_file *b)
{
	static const char *const keys[] = { "architecture", "cpu" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(condition(a, keys[i]), condition(b, keys[i])) != 0)
			return keys[i];
	}
	return NULL;
}

const char *machine_difference(const struct result_file *a, const struct result_file *b)
{
	if (processor_difference(a, b))
		return processor_difference(a, b);
	if (has_core_type(a) && has_core_type(b) &&
	    strcmp(condition(a, "core_type"), condition(b, "core_type")) != 0)
		return "core_type";
	return NULL;
}

/* The event parser cannot do this: the file may come from a CPU with other events. */
char *clean_name(const char *typed)
{
	char *name = must(strdup(typed)), *end = name;

	for (; *typed; typed++) {
		if (!isspace((unsigned char)*typed) && *typed != '"' && *typed != '\'')
			*end++ = *typed;
	}
	while (end > name && end[-1] == ',')
		end--;
	*end = '\0';
	return name;
}
