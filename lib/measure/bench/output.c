// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark program's table and file. Both grow as benchmarks finish, since the next may crash. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/runner.h"
#include "result/file.h"
#include "result/render.h"
#include "text/warn.h"

/* There is one, as there is one main function. */
static struct output {
	struct upmc_bench *bench;
	pid_t pid; /* a benchmark's own children write nothing */
	char *path; /* absolute, unless it is standard output; or NULL */
	enum upmc_output_kind kind;
	bool in_file; /* the file holds every benchmark so far */
	FILE *stream; /* for the table */
	struct upmc_benchmark_table printed;
	bool failed;
} output;

void upmc_bench_print_error(void)
{
	upmc_print_error(program_invocation_short_name, upmc_errmsg());
}

/* A benchmark may change the working directory. */
static int make_path_absolute(void)
{
	char *cwd, *path;

	if (*output.path == '/')
		return 0;
	cwd = getcwd(NULL, 0);
	if (!cwd)
		return 0;
	path = upmc_join_path(cwd, output.path);
	free(cwd);
	if (!path)
		return upmc_no_memory();
	free(output.path);
	output.path = path;
	return 0;
}

/* This comes before the benchmarks, so that a bad path does not waste their run. */
static int choose_path(const char *given)
{
	int err = upmc_result_path(&output.path, given);

	if (err)
		return err;
	output.kind = upmc_output_kind(output.path);
	if (output.kind != UPMC_OUTPUT_FILE)
		return 0;
	return make_path_absolute();
}

static void print(const struct upmc_benchmark *benchmark)
{
	int err = upmc_stream_benchmark(&output.printed, output.stream, benchmark);

	if (!err && fflush(output.stream))
		err = upmc_fail(-errno, "cannot write the table: %m");
	if (err && !output.failed) {
		upmc_bench_print_error();
		output.failed = true;
	}
}

/* A failure is not reported here, since the last write tries again and says what is wrong. */
static void add_to_file(const struct upmc_result *result, const struct upmc_benchmark *benchmark)
{
	if (!output.path || output.kind != UPMC_OUTPUT_FILE)
		return;
	if (benchmark == result->benchmarks)
		output.in_file = upmc_result_write(result, output.path) == 0;
	else if (output.in_file)
		output.in_file = upmc_result_append(benchmark, output.path) == 0;
}

static void finished(struct upmc_bench *bench, const struct upmc_benchmark *benchmark)
{
	bool first = benchmark == bench->result->benchmarks;

	if (output.pid != getpid())
		return;
	if (first)
		upmc_result_describe(bench->result, &bench->counting);
	add_to_file(bench->result, benchmark);
	if (first) {
		upmc_result_print_conditions(output.stream, bench->result);
		fputc('\n', output.stream);
	}
	print(benchmark);
}

int upmc_bench_output_open(struct upmc_bench *bench, const char *given)
{
	output = (struct output){ 0 };
	if (given) {
		int err = choose_path(given);

		if (err) {
			free(output.path);
			return err;
		}
	}
	output.bench = bench;
	output.pid = getpid();
	output.stream = output.kind == UPMC_OUTPUT_STDOUT ? stderr : stdout;
	bench->finished = finished;
	return 0;
}

bool upmc_bench_output_close(void)
{
	const struct upmc_result *result = output.bench->result;

	if (output.path && result->benchmarks) {
		int err = upmc_result_write(result, output.path);

		if (err) {
			upmc_bench_print_error();
			output.failed = true;
		}
	}
	upmc_table_free(&output.printed.table);
	free(output.path);
	output.bench = NULL;
	return !output.failed;
}

static __attribute__((destructor)) void at_exit(void)
{
	if (!output.bench || output.pid != getpid())
		return;
	upmc_print_error(program_invocation_short_name,
			 "the program ended before all of its benchmarks had");
	upmc_bench_output_close();
}
