// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * upmc-profile MARKS PERIOD GUEST PROGRAM [FLAW]: turns what perf report prints on standard input into
 * result files in the working folder. Documentation/results.md describes them.
 *
 * Each line has four fields between tabs: a number of samples, a thread's name, a file and a symbol.
 * If runners have left MARKS, as lib/measure/bench/profile.h describes, each runner gets a file with
 * its benchmarks. Otherwise there is one file, for the whole run of PROGRAM.
 */
#include <ctype.h>
#include <err.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "result/conditions.h"
#include "result/result.h"

static const char *const quantities[] = { UPMC_TIME, "instructions" };
static const char *period, *guest, *flaw;

/*
 * A run has a "program", a "token" and "scopes". A scope is a benchmark or the whole run, with its
 * "calls" and the samples of its "functions". Each of the marks leads to a scope.
 */
static json_t *runs, *marks;

static void *must(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

static json_t *object_in(json_t *object, const char *key)
{
	if (!json_object_get(object, key))
		json_object_set_new_nocheck(object, key, json_object());
	return must(json_object_get(object, key));
}

static json_int_t number_in(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static void add_to(json_t *object, const char *key, json_int_t amount)
{
	json_object_set_new_nocheck(object, key, json_integer(number_in(object, key) + amount));
}

static json_t *add_scope(const char *token, const char *program, const char *name, json_int_t calls)
{
	char key[2 * UPMC_MAX_NAME];
	json_t *run, *scope;

	snprintf(key, sizeof(key), "%s/%s", program, token);
	run = object_in(runs, key);
	json_object_set_new(run, "program", json_string_nocheck(program));
	json_object_set_new(run, "token", json_string_nocheck(token));
	scope = object_in(object_in(run, "scopes"), name);
	add_to(scope, "calls", calls);
	return scope;
}

static void read_marks(const char *path)
{
	enum {
		MARK,
		CALLS,
		TOKEN,
		PROGRAM,
		BENCHMARK,
		NR_FIELDS
	};
	size_t sizes[NR_FIELDS] = { 0 }, i = 0;
	char *fields[NR_FIELDS] = { NULL };
	FILE *file = fopen(path, "r");

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	for (; getdelim(&fields[i], &sizes[i], 0, file) > 0; i = (i + 1) % NR_FIELDS) {
		if (i == BENCHMARK)
			json_object_set_nocheck(marks, fields[MARK],
						add_scope(fields[TOKEN], fields[PROGRAM],
							  fields[BENCHMARK],
							  strtoll(fields[CALLS], NULL, 10)));
	}
	for (i = 0; i < NR_FIELDS; i++)
		free(fields[i]);
	fclose(file);
}

/* Perf pads its fields with spaces. */
static char *next_field(char **rest)
{
	char *field = strsep(rest, "\t\n"), *end;

	if (!field)
		return NULL;
	field += strspn(field, " ");
	end = field + strlen(field);
	while (end > field && end[-1] == ' ')
		*--end = '\0';
	return field;
}

/* A compiler gives parts and copies of a function endings that change from build to build. */
static void drop_endings(char *name)
{
	static const char *const endings[] = { ".constprop.", ".isra.", ".part.",
					       ".lto_priv.",  ".llvm.", ".cold" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		char *ending = strstr(name, endings[i]);

		if (ending)
			*ending = '\0';
	}
}

/* @symbol starts with the mode, as in "[.] main". Code without a symbol goes by the name of its file. */
static void add_samples(json_t *scope, const char *file, const char *symbol, json_int_t nr)
{
	char name[UPMC_MAX_NAME + 1];

	symbol += strlen("[.] ");
	if (!isdigit((unsigned char)*symbol))
		snprintf(name, sizeof(name), "%s", symbol);
	else if (*file == '[')
		snprintf(name, sizeof(name), "%s", file);
	else
		snprintf(name, sizeof(name), "[%s]", file);
	drop_endings(name);
	add_to(object_in(scope, "functions"), name, nr);
}

/* @whole is the scope of samples without a mark, or NULL. */
static void read_samples(json_t *whole)
{
	char *line = NULL;
	size_t size;

	while (getline(&line, &size, stdin) > 0) {
		char *rest = line, *nr = next_field(&rest), *thread = next_field(&rest);
		char *file = next_field(&rest), *symbol = next_field(&rest);
		json_t *scope;

		if (!*nr || *nr == '#')
			continue;
		if (!symbol || strlen(symbol) < strlen("[.] x"))
			errx(EXIT_FAILURE, "cannot read the report of perf, at \"%s\"", line);
		/* These two only start the user's program. */
		if (!strcmp(thread, "upmc-relay") || !strcmp(thread, "sh"))
			continue;
		scope = json_object_get(marks, thread) ?: whole;
		if (scope)
			add_samples(scope, file, symbol, strtoll(nr, NULL, 10));
	}
	free(line);
}

/* In a guest an instruction takes a nanosecond, so both quantities have the same count. */
static const uint64_t *counts_of(struct upmc_result *result, uint64_t instructions)
{
	uint64_t *counts = must(upmc_result_alloc(result, ARRAY_SIZE(quantities), sizeof(*counts)));

	counts[0] = instructions;
	counts[1] = instructions;
	return counts;
}

struct builder {
	struct upmc_result *result;
	struct upmc_thread *thread;
	const struct upmc_region **tail;
};

/* Samples do not tell one call from another, so the least and the greatest are both the mean. */
static struct upmc_region *add_region(struct builder *builder, const char *name, uint64_t calls,
				      uint64_t samples)
{
	struct upmc_region *region = must(upmc_result_alloc(builder->result, 1, sizeof(*region)));
	uint64_t instructions = samples * strtoull(period, NULL, 10);

	region->index = builder->thread->nr_regions++;
	region->name = name;
	region->calls = calls;
	region->total = counts_of(builder->result, instructions);
	region->self = region->total;
	region->min = counts_of(builder->result, instructions / calls);
	region->max = region->min;
	upmc_append(builder->tail, region);
	return region;
}

static int most_first(const void *a, const void *b, void *functions)
{
	const char *first = *(const char *const *)a, *second = *(const char *const *)b;

	if (number_in(functions, first) > number_in(functions, second))
		return -1;
	if (number_in(functions, first) < number_in(functions, second))
		return 1;
	return strcmp(first, second);
}

static void add_regions(struct builder *builder, const char *name, json_t *scope)
{
	json_t *functions = object_in(scope, "functions"), *samples;
	const char **names = must(calloc(json_object_size(functions) + 1, sizeof(*names)));
	uint64_t calls = number_in(scope, "calls"), sum = 0;
	struct upmc_region *top;
	const char *function;
	size_t nr = 0;

	json_object_foreach(functions, function, samples) {
		names[nr++] = function;
		sum += json_integer_value(samples);
	}
	qsort_r(names, nr, sizeof(*names), most_first, functions);
	top = add_region(builder, name, calls, sum);
	top->self = counts_of(builder->result, 0);
	for (size_t i = 0; i < nr; i++) {
		struct upmc_region *region =
			add_region(builder, names[i], calls, number_in(functions, names[i]));

		region->parent = top;
		region->depth = 1;
	}
	free(names);
}

static void set_condition(struct upmc_result *result, const char *key, const char *value)
{
	for (const struct upmc_pair *pair = result->conditions; pair; pair = pair->next)
		if (!strcmp(pair->key, key))
			((struct upmc_pair *)pair)->value = value;
}

static void describe(struct upmc_result *result, const json_t *run)
{
	if (upmc_result_set_conditions(result, UPMC_BACKEND_PERF, &quantities[1], 1, NULL, NULL))
		errx(EXIT_FAILURE, "%s", upmc_errmsg());
	set_condition(result, "program", text_in(run, "program"));
	upmc_result_add_condition(result, "period", "%s", period);
	if (json_object_size(marks)) {
		set_condition(result, "run", text_in(run, "token"));
		upmc_result_add_condition(result, "per_call", "true");
	}
	if (flaw)
		upmc_result_add_condition(result, "flaw", "%s", flaw);
}

/* This is run number @nth of its program, from 1. */
static void write_run(json_t *run, json_int_t nth)
{
	struct builder builder = { .result = must(upmc_result_new()) };
	const char *program = text_in(run, "program"), *name;
	char path[2 * UPMC_MAX_NAME], number[32] = "";
	json_t *scope;

	builder.thread = must(upmc_result_alloc(builder.result, 1, sizeof(*builder.thread)));
	*builder.thread = (struct upmc_thread){ .name = program,
						.metrics = quantities,
						.nr_metrics = ARRAY_SIZE(quantities) };
	builder.tail = &builder.thread->regions;
	builder.result->threads = builder.thread;
	json_object_foreach(json_object_get(run, "scopes"), name, scope)
		add_regions(&builder, name, scope);
	describe(builder.result, run);

	if (nth > 1)
		snprintf(number, sizeof(number), "-%" JSON_INTEGER_FORMAT, nth);
	snprintf(path, sizeof(path), "%.200s-%s%s.profile.json", program, guest, number);
	if (upmc_result_write(builder.result, path))
		errx(EXIT_FAILURE, "%s", upmc_errmsg());
	upmc_result_free(builder.result);
}

int main(int argc, char **argv)
{
	json_t *nr_runs = must(json_object()), *whole = NULL, *run;
	const char *key;

	if (argc != 5 && argc != 6)
		errx(EXIT_FAILURE, "usage: upmc-profile MARKS PERIOD GUEST PROGRAM [FLAW]");
	period = argv[2];
	guest = argv[3];
	flaw = argv[5];
	runs = must(json_object());
	marks = must(json_object());
	read_marks(argv[1]);
	if (!json_object_size(marks))
		whole = add_scope("", argv[4], "whole run", 1);
	read_samples(whole);
	json_object_foreach(runs, key, run) {
		add_to(nr_runs, text_in(run, "program"), 1);
		write_run(run, number_in(nr_runs, text_in(run, "program")));
	}
	json_decref(nr_runs);
	return EXIT_SUCCESS;
}
