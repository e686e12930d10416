// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The command line of a benchmark program. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

#include "base/environment.h"
#include "bench/runner.h"
#include "result/labels.h"
#include "text/warn.h"

#define EXIT_USAGE 2
#define MAX_SAMPLES_OPTION 1000000

static const char help[] =
	"Runs this program's benchmarks, and prints what one call of each costs.\n\n"
	"  -f, --filter REGEX     run only the benchmarks whose names match\n"
	"  -c, --cpu N            stay on this CPU\n"
	"  -e, --events LIST      events and metrics; by default $UPMC_EVENTS or cycles,instructions\n"
	"  -n, --samples N        take this many samples\n"
	"  -r, --repetitions N    run all the benchmarks N times, each of which counts as a run\n"
	"  -p, --process          count all threads and children, not only the calling thread\n"
	"  -w, --warm-up N        first run each benchmark for N microseconds, not 10000\n"
	"  -o, --output PATH      write a result file, a new one in a directory (PATH/), or - for stdout\n"
	"  -l, --label KEY=VALUE  record a label, such as commit=1a2b3c; may be repeated\n"
	"  -L, --list             print the benchmarks' names, and run none\n"
	"  -h, --help             print this\n";

static const struct option options[] = {
	{ "filter", required_argument, NULL, 'f' },
	{ "cpu", required_argument, NULL, 'c' },
	{ "events", required_argument, NULL, 'e' },
	{ "samples", required_argument, NULL, 'n' },
	{ "warm-up", required_argument, NULL, 'w' },
	{ "output", required_argument, NULL, 'o' },
	{ "label", required_argument, NULL, 'l' },
	{ "repetitions", required_argument, NULL, 'r' },
	{ "process", no_argument, NULL, 'p' },
	{ "list", no_argument, NULL, 'L' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

struct request {
	struct upmc_bench_opts opts;
	const char *output, *copy;
	uint32_t repetitions;
	bool list, help;
	/* Those of each --events. A list that is cut to fit is still too long, and so is refused. */
	char events[UPMC_MAX_LIST_BYTES + 2];
};

static void add_events(struct request *request, const char *more)
{
	size_t used = strlen(request->events);
	const char *separator = "";

	if (used)
		separator = ",";
	snprintf(request->events + used, sizeof(request->events) - used, "%s%s", separator, more);
	request->opts.events = request->events;
}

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
		add_events(request, optarg);
		return 0;
	case 'n':
		return parse_number("--samples", 1, MAX_SAMPLES_OPTION, &request->opts.samples);
	case 'w':
		err = parse_number("--warm-up", 1, INT_MAX, &us);
		request->opts.warm_up_us = us;
		return err;
	case 'o':
		request->output = optarg;
		if (!*optarg)
			return upmc_fail(-EINVAL, "--output needs a path");
		return 0;
	case 'l':
		return upmc_label_assign(optarg);
	case 'r':
		return parse_number("--repetitions", 1, MAX_SAMPLES_OPTION, &request->repetitions);
	case 'p':
		request->opts.flags |= UPMC_BENCH_PROCESS;
		return 0;
	case 'L':
		request->list = true;
		return 0;
	case 'h':
		request->help = true;
		return 0;
	case ':':
		return upmc_fail(-EINVAL, "%s needs a value; see --help", word);
	default:
		if (optopt && !strchr("hpL", optopt))
			return upmc_fail(-EINVAL, "there is no option -%c; see --help", optopt);
		return upmc_fail(-EINVAL, "there is no option %s; see --help", word);
	}
}

/* The command line overrides the program's own @opts. */
static int parse(struct request *request, const struct upmc_bench_opts *opts, int argc, char **argv)
{
	int err = upmc_bench_copy_opts(&request->opts, opts);
	int letter;

	if (err)
		return err;
	optind = 0; /* the program may have used getopt itself */
	while ((letter = getopt_long(argc, argv, ":f:c:e:n:w:o:l:r:pLh", options, NULL)) != -1) {
		err = parse_option(request, letter, argv[optind - 1]);
		if (err)
			return err;
	}
	if (optind < argc)
		return upmc_fail(-EINVAL, "\"%s\" is not an option; see --help", argv[optind]);
	return 0;
}

static bool lacks_samples(const struct upmc_benchmark *benchmark)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		if (!series->nr_samples)
			return true;
	return false;
}

static int check_samples(struct upmc_result *result)
{
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next) {
		if (!lacks_samples(item))
			continue;
		upmc_result_add_condition(result, "flaw",
					  "lost the counters in each sample of \"%s\"", item->name);
		return upmc_fail(
			-ESTALE,
			"\"%s\" has no valid sample: the counters were lost in each; see \"upmc info\"",
			item->name);
	}
	return 0;
}

static int check_result(struct upmc_bench *bench, const char *filter)
{
	const struct upmc_result *result;
	int err = upmc_bench_result(bench, &result);

	if (err)
		return err;
	if (result->benchmarks || bench->nr_listed)
		return check_samples(bench->result);
	if (filter)
		return upmc_fail(-ENOENT, "no benchmark matches \"%s\"", filter);
	return upmc_fail(-ENOENT, "no benchmark ran");
}

/* Returns the exit status. */
static int run(struct upmc_bench *bench, const struct request *request,
	       void (*benchmarks)(struct upmc_bench *bench))
{
	int status = EXIT_SUCCESS;

	bench->only_lists = request->list;
	if (upmc_bench_output_open(bench, request->output, request->copy)) {
		upmc_bench_print_error();
		return EXIT_FAILURE;
	}
	for (uint32_t i = 0; i < request->repetitions; i++) {
		upmc_bench_repeat(bench);
		benchmarks(bench);
		if (request->list || bench->first_error)
			break;
	}
	if (check_result(bench, request->opts.filter)) {
		upmc_bench_print_error();
		status = EXIT_FAILURE;
	}
	if (bench->nr_leaks) {
		upmc_print_error(program_invocation_short_name,
				 "a test for constant time found a leak");
		status = EXIT_FAILURE;
	}
	/* What was measured is written even if something else failed. */
	if (!upmc_bench_output_close())
		status = EXIT_FAILURE;
	return status;
}

int upmc_bench_main(int argc, char **argv, const struct upmc_bench_opts *opts,
		    void (*benchmarks)(struct upmc_bench *bench))
{
	struct request request = { .repetitions = 1,
				   .output = upmc_setting(NULL, "UPMC_BENCH_OUTPUT"),
				   .copy = upmc_setting(NULL, "UPMC_BENCH_COPY") };
	struct upmc_bench *bench;
	int status;

	if (parse(&request, opts, argc, argv)) {
		upmc_bench_print_error();
		return EXIT_USAGE;
	}
	if (request.help) {
		printf("Usage: %s [OPTION]...\n%s", program_invocation_short_name, help);
		return EXIT_SUCCESS;
	}
	if (upmc_bench_open(&bench, &request.opts)) {
		upmc_bench_print_error();
		return EXIT_FAILURE;
	}
	status = run(bench, &request, benchmarks);
	upmc_bench_close(bench);
	return status;
}
