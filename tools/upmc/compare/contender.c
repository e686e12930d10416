// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util.h"
#include "compare/contender.h"
#include "compare/folders.h"
#include "results/files.h"

void contender_open(struct contender *contender)
{
	const char *events = contender->events ?: environment("UPMC_EVENTS");

	contender->runner = runner_of_line(contender->line, contender->name);
	contender->has_events = false;
	if (events) {
		char *for_library = without_usages(events);

		runner_setenv(contender->runner, "UPMC_EVENTS", for_library);
		free(for_library);
	}
}

void contender_close(struct contender *contender)
{
	runner_free(contender->runner);
}

/* Benchmarks and regions find in their environment where to write, and which run they are part of. */
static void direct_files(const struct contender *contender, const char *folder)
{
	char *token = text_printf("%x-%" PRIx64, getpid(), clock_ns(CLOCK_REALTIME));

	runner_setenv(contender->runner, "UPMC_BENCH_OUTPUT", folder);
	runner_setenv(contender->runner, "UPMC_BENCH_COPY", folder);
	runner_setenv(contender->runner, "UPMC_OUTPUT", folder);
	runner_setenv(contender->runner, "UPMC_RUN", token);
	free(token);
}

static bool may_go_on(const struct contender *contender, struct outcome outcome)
{
	if (outcome.last)
		return false;
	if (outcome.failed)
		print_error("\"%s\" %s%s", runner_name(contender->runner), outcome.flaw,
			    outcome.signal ? "" : "; see --ignore-failure");
	return !outcome.failed;
}

static bool run_uncounted(const struct contender *contender, const char *folder)
{
	direct_files(contender, folder);
	return may_go_on(contender, runner_run(contender->runner));
}

static bool run_counted(const struct contender *contender, const char *folder)
{
	direct_files(contender, folder);
	return may_go_on(contender, runner_count(contender->runner));
}

/* Looks at what a run left in @folder, and empties that. */
static void learn_output(struct contender *contender, const char *folder)
{
	struct results results = { 0 };

	if (folder_is_empty(folder))
		contender->writes = WRITES_NOTHING;
	else if (results_add(&results, folder) && holds_benchmarks(&results))
		contender->writes = WRITES_BENCHMARKS;
	else
		contender->writes = WRITES_REGIONS;
	results_free(&results);
	empty_folder(folder);
}

bool contender_warm_up(struct contender *contender)
{
	if (!run_uncounted(contender, contender->spare_folder))
		return false;
	learn_output(contender, contender->spare_folder);
	return true;
}

/* Counting the whole command would take the counters of its regions, so each gets an execution. */
static bool run_regions_apart(const struct contender *contender)
{
	bool ok;

	runner_setenv(contender->runner, "UPMC_REGIONS", environment("UPMC_REGIONS") ?: "on");
	if (!run_uncounted(contender, contender->folder))
		return false;
	runner_setenv(contender->runner, "UPMC_REGIONS", "off");
	ok = run_counted(contender, contender->spare_folder);
	empty_folder(contender->spare_folder);
	return ok;
}

static bool run_once(struct contender *contender)
{
	if (contender->writes == WRITES_BENCHMARKS)
		return run_uncounted(contender, contender->folder);
	if (!contender->has_events && runner_choose_events(contender->runner, contender->events))
		return false;
	contender->has_events = true;
	if (contender->writes == WRITES_REGIONS && runner_takes_counters(contender->runner))
		return run_regions_apart(contender);
	return run_counted(contender, contender->folder);
}

bool contender_run(struct contender *contender)
{
	if (!run_once(contender))
		return false;
	if (contender->writes == WRITES_UNKNOWN) {
		learn_output(contender, contender->folder);
		/* It was counted as a whole, which may have disturbed its own counts. */
		if (contender->writes != WRITES_NOTHING) {
			contender_close(contender);
			contender_open(contender);
			return true;
		}
	}
	contender->nr_runs++;
	return true;
}

bool contender_write(const struct contender *contender)
{
	struct upmc_result *result;
	mode_t usual_mask;
	char *path;
	int err;

	if (!contender->has_events)
		return true;
	path = join_path(contender->folder, "command.json");
	result = runner_result(contender->runner);
	/* A command's words may hold a password. */
	usual_mask = make_files_private();
	if (contender->name)
		umask(usual_mask);
	err = upmc_result_write(result, path);
	umask(usual_mask);
	if (err)
		print_error("%s", upmc_errmsg());
	upmc_result_free(result);
	free(path);
	return !err;
}
