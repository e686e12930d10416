// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark program's table and files. They grow as benchmarks finish, since the next may crash. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/growing.h"
#include "bench/runner.h"
#include "result/render.h"
#include "text/warn.h"

/* There is one, as there is one main function. */
static struct output {
	struct upmc_bench *bench;
	pid_t pid; /* a benchmark's own children write nothing */
	struct upmc_growing_file file, copy;
	FILE *stream; /* for the table */
	struct upmc_benchmark_table printed;
	bool failed;
} output;

void upmc_bench_print_error(void)
{
	upmc_print_error(program_invocation_short_name, upmc_errmsg());
}

static void print(const struct upmc_benchmark *benchmark)
{
	int err = upmc_stream_benchmark(&output.printed, output.stream, output.bench->result,
					benchmark);

	if (!err && fflush(output.stream))
		err = upmc_fail(-errno, "cannot write the table: %m");
	if (err && !output.failed) {
		upmc_bench_print_error();
		output.failed = true;
	}
}

static void finished(struct upmc_bench *bench, const struct upmc_benchmark *benchmark)
{
	bool first = benchmark == bench->result->benchmarks;

	if (output.pid != getpid())
		return;
	if (first)
		upmc_result_describe(bench->result, &bench->counting);
	upmc_growing_add(&output.file, bench->result, benchmark);
	upmc_growing_add(&output.copy, bench->result, benchmark);
	if (first) {
		upmc_result_print_conditions(output.stream, bench->result);
		fputc('\n', output.stream);
	}
	print(benchmark);
}

/* This comes before the benchmarks, so that a bad path does not waste their run. */
static int open_files(const char *given, const char *folder)
{
	int err = 0;

	if (given)
		err = upmc_growing_open(&output.file, given);
	if (!err && folder)
		err = upmc_growing_open_copy(&output.copy, folder, &output.file);
	if (err) {
		upmc_growing_close(&output.file);
		upmc_growing_close(&output.copy);
	}
	return err;
}

int upmc_bench_output_open(struct upmc_bench *bench, const char *given, const char *folder)
{
	output = (struct output){ 0 };
	if (!bench->only_lists) {
		int err = open_files(given, folder);

		if (err)
			return err;
	}
	output.bench = bench;
	output.pid = getpid();
	output.stream = output.file.kind == UPMC_OUTPUT_STDOUT ? stderr : stdout;
	bench->finished = finished;
	return 0;
}

static void finish_file(struct upmc_growing_file *file, bool cut_short)
{
	const struct upmc_result *result = output.bench->result;

	if (result->benchmarks && upmc_growing_save(file, result, cut_short)) {
		upmc_bench_print_error();
		output.failed = true;
	}
	if (file->written && strcmp(file->written, file->path) != 0) {
		upmc_set_errmsg(
			"%.200s stays as it was; the benchmarks that finished are in %.200s",
			file->path, file->written);
		upmc_bench_print_error();
	}
	upmc_growing_close(file);
}

static void finish(bool cut_short)
{
	finish_file(&output.file, cut_short);
	finish_file(&output.copy, cut_short);
	upmc_table_free(&output.printed.table);
	output.bench = NULL;
}

bool upmc_bench_output_close(void)
{
	finish(false);
	return !output.failed;
}

static __attribute__((destructor)) void at_exit(void)
{
	if (!output.bench || output.pid != getpid())
		return;
	upmc_print_error(program_invocation_short_name, "the program " UPMC_FLAW_CUT_SHORT);
	finish(true);
}
