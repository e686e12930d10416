// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark program's table and file. Both grow as benchmarks finish, since the next may crash. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/runner.h"
#include "result/file.h"
#include "result/rank.h"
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
	struct upmc_table table;
	bool failed;
} output;

bool upmc_bench_failed(int err)
{
	if (err)
		upmc_print_error(program_invocation_short_name, upmc_errmsg());
	return err;
}

/* All the ranks of an MPI job are given the same command line. */
static char *path_for_rank(const char *given)
{
	size_t stem = strlen(given);
	char *path;

	if (upmc_rank() <= 0)
		return strdup(given);
	if (stem > 5 && !strcmp(given + stem - 5, ".json"))
		stem -= 5;
	if (asprintf(&path, "%.*s-rank%ld%s", (int)stem, given, upmc_rank(), given + stem) < 0)
		return NULL;
	return path;
}

/* This comes before the benchmarks, so that a bad path does not waste their run. */
static int check_file(const char *path)
{
	char *copy = strdup(path);
	int err = copy ? upmc_prepare_directory(dirname(copy)) : upmc_no_memory();

	free(copy);
	if (!err && access(path, F_OK) && errno != ENOENT)
		return upmc_fail(-errno, "cannot write %.300s: %m", path);
	return err;
}

static int choose_path(const char *given)
{
	char name[UPMC_UNIQUE_NAME_SIZE], *path, *cwd;
	struct stat status;
	int err;

	if (given[strlen(given) - 1] == '/' ||
	    (strcmp(given, "-") != 0 && !stat(given, &status) && S_ISDIR(status.st_mode))) {
		upmc_unique_name(name);
		path = upmc_join_path(given, name);
	} else {
		output.kind = upmc_output_kind(given);
		path = output.kind == UPMC_OUTPUT_FILE ? path_for_rank(given) : strdup(given);
	}
	output.path = path;
	if (!path || output.kind != UPMC_OUTPUT_FILE)
		return path ? 0 : upmc_no_memory();

	err = check_file(path);
	/* A benchmark may change the working directory. */
	cwd = err || *path == '/' ? NULL : getcwd(NULL, 0);
	if (cwd) {
		output.path = upmc_join_path(cwd, path);
		free(path);
		free(cwd);
	}
	return err ?: output.path ? 0 : upmc_no_memory();
}

static void print(const struct upmc_benchmark *benchmark)
{
	int err = upmc_stream_benchmark(&output.table, output.stream, benchmark);

	if (!err && fflush(output.stream))
		err = upmc_fail(-errno, "cannot write the table: %m");
	output.failed = output.failed || upmc_bench_failed(err);
}

static void finished(struct upmc_bench *bench, const struct upmc_benchmark *benchmark)
{
	bool first = benchmark == bench->result->benchmarks;

	if (output.pid != getpid())
		return;
	if (first)
		upmc_result_describe(bench->result, &bench->counting);
	/* After a failure the last write tries again, and says what is wrong. */
	if (output.path && output.kind == UPMC_OUTPUT_FILE)
		output.in_file =
			first ? !upmc_result_write(bench->result, output.path) :
				output.in_file && !upmc_result_append(benchmark, output.path);
	if (first) {
		upmc_result_print_conditions(output.stream, bench->result);
		fputc('\n', output.stream);
	}
	print(benchmark);
}

int upmc_bench_output_open(struct upmc_bench *bench, const char *given)
{
	int err;

	output = (struct output){ 0 };
	err = given ? choose_path(given) : 0;
	if (err) {
		free(output.path);
		return err;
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

	if (output.path && result->benchmarks)
		output.failed |= upmc_bench_failed(upmc_result_write(result, output.path));
	upmc_table_free(&output.table);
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
