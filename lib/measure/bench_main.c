// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The command line and the output of a benchmark program. */
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "measure/bench.h"
#include "measure/file.h"
#include "measure/process.h"

#define EXIT_USAGE 2
#define MAX_SAMPLES_OPTION 1000000

static const char help[] =
	"Runs this program's benchmarks, and prints what one call of each costs.\n\n"
	"  -f, --filter REGEX     run only the benchmarks whose names match\n"
	"  -c, --cpu N            stay on this CPU\n"
	"  -e, --events LIST      count these; the default is $UPMC_EVENTS or cycles,instructions\n"
	"  -n, --samples N        take this many samples\n"
	"  -w, --warm-up N        first run each benchmark for N microseconds, not 10000\n"
	"  -o, --output PATH      write a result file, or a new one in a directory (PATH/)\n"
	"  -l, --label KEY=VALUE  record a label, such as commit=1a2b3c; may be repeated\n"
	"  -h, --help             print this\n";

static const struct option options[] = {
	{ "filter", required_argument, NULL, 'f' },
	{ "cpu", required_argument, NULL, 'c' },
	{ "events", required_argument, NULL, 'e' },
	{ "samples", required_argument, NULL, 'n' },
	{ "warm-up", required_argument, NULL, 'w' },
	{ "output", required_argument, NULL, 'o' },
	{ "label", required_argument, NULL, 'l' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

struct request {
	struct upmc_bench_opts opts;
	const char *output;
	bool help;
};

static int parse_number(const char *option, unsigned long least, unsigned long most,
			uint32_t *number)
{
	char *end;
	unsigned long value = strtoul(optarg, &end, 10);

	if (end == optarg || end[strspn(end, " \t\r\n")] || value < least || value > most)
		return upmc_fail(-EINVAL, "%s takes a number from %lu to %lu, not \"%s\"", option,
				 least, most, optarg);
	*number = value;
	return 0;
}

static int parse_option(struct request *request, int letter, const char *word)
{
	uint32_t us = 0;
	int err;

	switch (letter) {
	case 'f':
		request->opts.filter = optarg;
		return 0;
	case 'c':
		request->opts.flags |= UPMC_BENCH_PIN;
		return parse_number("--cpu", 0, INT_MAX, &request->opts.cpu);
	case 'e':
		request->opts.events = optarg;
		return 0;
	case 'n':
		return parse_number("--samples", 1, MAX_SAMPLES_OPTION, &request->opts.samples);
	case 'w':
		err = parse_number("--warm-up", 1, INT_MAX, &us);
		request->opts.warm_up_us = us;
		return err;
	case 'o':
		request->output = optarg;
		return *optarg ? 0 : upmc_fail(-EINVAL, "--output needs a path");
	case 'l':
		return upmc_label_assign(optarg);
	case 'h':
		request->help = true;
		return 0;
	case ':':
		return upmc_fail(-EINVAL, "%s needs a value; see --help", word);
	default:
		if (optopt && optopt != 'h')
			return upmc_fail(-EINVAL, "there is no option -%c; see --help", optopt);
		return upmc_fail(-EINVAL, "there is no option %s; see --help", word);
	}
}

static int parse(struct request *request, int argc, char **argv)
{
	int letter, err = 0;

	optind = 0; /* the program may have used getopt itself */
	while (!err && (letter = getopt_long(argc, argv, ":f:c:e:n:w:o:l:h", options, NULL)) != -1)
		err = parse_option(request, letter, argv[optind - 1]);
	if (!err && optind < argc)
		return upmc_fail(-EINVAL, "\"%s\" is not an option; see --help", argv[optind]);
	return err;
}

/* This comes before the benchmarks, so that a bad path does not waste their run. */
static int choose_path(char path[PATH_MAX], const char *output)
{
	size_t length = strlen(output), stem = length;
	struct stat status;
	bool exists = stat(output, &status) == 0;
	int err;

	if (output[length - 1] == '/' || (exists && S_ISDIR(status.st_mode)))
		return upmc_make_directory(output) ?: upmc_unique_path(path, output);
	if (length > PATH_MAX - 32)
		return upmc_fail(-ENAMETOOLONG, "the path %.64s... is too long", output);
	snprintf(path, PATH_MAX, "%s", output);
	if (exists && !S_ISREG(status.st_mode))
		return 0;
	err = upmc_make_directory(dirname(path));
	/* All the ranks of an MPI job are given the same command line. */
	if (length > 5 && strcmp(output + length - 5, ".json") == 0)
		stem -= 5;
	if (upmc_rank() > 0)
		snprintf(path, PATH_MAX, "%.*s-rank%ld%s", (int)stem, output, upmc_rank(),
			 output + stem);
	else
		snprintf(path, PATH_MAX, "%s", output);
	return err;
}

static int print_result(const struct upmc_result *result)
{
	const struct upmc_benchmark *benchmark, **all;
	size_t n = 0;
	int err;

	for (benchmark = result->benchmarks; benchmark; benchmark = benchmark->next)
		n++;
	all = calloc(n, sizeof(const struct upmc_benchmark *));
	if (!all)
		return upmc_no_memory();
	for (n = 0, benchmark = result->benchmarks; benchmark; benchmark = benchmark->next)
		all[n++] = benchmark;
	upmc_result_print_conditions(stdout, result);
	putchar('\n');
	err = upmc_bench_print(stdout, all, n);
	free(all);
	if (!err && fflush(stdout))
		return upmc_fail(-errno, "cannot write the table: %m");
	return err;
}

static int check_samples(const struct upmc_result *result)
{
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next) {
		for (const struct upmc_metric *metric = item->metrics; metric;
		     metric = metric->next) {
			if (!metric->nr_samples)
				return upmc_fail(
					-ESTALE,
					"\"%s\" has no valid sample: the counters were lost in each; see \"upmc info\"",
					item->name);
		}
	}
	return 0;
}

/* Gives whether @err is an error, after printing it. */
static bool failed(int err)
{
	if (err)
		upmc_print_error(program_invocation_short_name, upmc_errmsg());
	return err;
}

/* What was measured is printed and written even if something else failed. */
static bool finish(struct upmc_bench *bench, const char *filter, const char *path)
{
	const struct upmc_result *result;
	bool bad = failed(upmc_bench_result(bench, &result));

	if (!result->benchmarks && filter)
		return bad || failed(upmc_fail(-ENOENT, "no benchmark matches \"%s\"", filter));
	if (!result->benchmarks)
		return bad || failed(upmc_fail(-ENOENT, "no benchmark ran"));
	if (*path)
		bad |= failed(upmc_result_write(result, path));
	bad |= failed(print_result(result));
	bad |= failed(check_samples(result));
	return bad;
}

int upmc_bench_main(int argc, char **argv, const struct upmc_bench_opts *opts,
		    void (*benchmarks)(struct upmc_bench *bench))
{
	struct request request = { 0 };
	struct upmc_bench *bench;
	char path[PATH_MAX] = "";
	bool bad;

	if (failed(upmc_bench_copy_opts(&request.opts, opts) ?: parse(&request, argc, argv)))
		return EXIT_USAGE;
	if (request.help) {
		printf("Usage: %s [OPTION]...\n%s", program_invocation_short_name, help);
		return EXIT_SUCCESS;
	}
	if (failed(upmc_bench_open(&bench, &request.opts)))
		return EXIT_FAILURE;
	bad = request.output && failed(choose_path(path, request.output));
	if (!bad) {
		benchmarks(bench);
		bad = finish(bench, request.opts.filter, path);
	}
	upmc_bench_close(bench);
	return bad ? EXIT_FAILURE : EXIT_SUCCESS;
}
