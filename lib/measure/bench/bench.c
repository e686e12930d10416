// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opening and closing a benchmark runner. */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

#include "base/environment.h"
#include "base/sized.h"
#include "bench/runner.h"

#define KNOWN_FLAGS (UPMC_BENCH_PIN | UPMC_BENCH_PROCESS)
#define WARM_UP_US 10000
/* A count takes at most 32 bytes in a result file, with its entry in the list of switched samples. */
#define MAX_COUNTS (UPMC_RESULT_MAX_BYTES / 32)

/* An event that cannot be counted is refused now, rather than some minutes into a run. */
static int try_each_event(const struct upmc_plan *plan, uint32_t set_flags)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = set_flags };

	for (size_t i = 0; i < plan->nr_events; i++) {
		struct upmc_set *set;
		int err = upmc_open(&set, plan->names[i], &opts);

		if (err)
			return err;
		upmc_close(set);
	}
	return 0;
}

static int take_events(struct upmc_bench *bench, const char *list)
{
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, list);

	if (err)
		return err;
	err = try_each_event(plan, bench->set_flags);
	if (err) {
		upmc_plan_close(plan);
		return err;
	}
	bench->plan = plan;
	bench->result->formulas = plan->formulas;
	bench->counting.events = plan->names;
	bench->counting.nr_events = plan->nr_events;
	return 0;
}

static int choose_events(struct upmc_bench *bench, const char *option)
{
	const char *list = upmc_setting(option, "UPMC_EVENTS");

	if (list && !*list)
		return 0;
	if (list)
		return take_events(bench, list);
	/* Where the default events cannot be counted, time alone is measured. */
	if (take_events(bench, upmc_default_events(2)))
		bench->counting.note = upmc_result_text(bench->result, upmc_errmsg());
	return 0;
}

static int compile_filter(struct upmc_bench *bench, const char *pattern)
{
	int code = regcomp(&bench->filter, pattern, REG_EXTENDED | REG_NOSUB);
	char reason[128];

	bench->filtered = code == 0;
	if (code == 0)
		return 0;
	regerror(code, &bench->filter, reason, sizeof(reason));
	return upmc_fail(-EINVAL, "the filter \"%s\" is not a regular expression: %s", pattern,
			 reason);
}

int upmc_bench_copy_opts(struct upmc_bench_opts *opts, const struct upmc_bench_opts *given)
{
	return upmc_sized_in(opts, sizeof(*opts), given,
			     upmc_size_through(struct upmc_bench_opts, warm_up_us));
}

static int configure(struct upmc_bench *bench, const struct upmc_bench_opts *given)
{
	struct upmc_bench_opts opts;
	int err = upmc_bench_copy_opts(&opts, given);

	if (err)
		return err;
	if (opts.flags & ~KNOWN_FLAGS)
		return upmc_fail(-EINVAL, "opts.flags has the unknown bits %#x",
				 opts.flags & ~KNOWN_FLAGS);
	if (opts.cpu && !(opts.flags & UPMC_BENCH_PIN))
		return upmc_fail(-EINVAL, "opts.cpu is set, but opts.flags lacks UPMC_BENCH_PIN");
	bench->samples = opts.samples;
	bench->set_flags = opts.flags & UPMC_BENCH_PROCESS ? UPMC_PROCESS : 0;
	bench->sampler.warm_up_ns = 1000ULL * (opts.warm_up_us ?: WARM_UP_US);
	bench->sampler.profile.folder =
		upmc_result_text(bench->result, upmc_setting(NULL, "UPMC_BENCH_PROFILE"));
	if (opts.filter) {
		err = compile_filter(bench, opts.filter);
		if (err)
			return err;
	}
	bench->counting.place = &bench->placement.place;
	/* This comes before the events, whose meaning may depend on the core type. */
	err = upmc_placement_open(&bench->placement, &opts);
	if (err)
		return err;
	err = choose_events(bench, opts.events);
	if (err)
		return err;
	/* An event that metrics share may be counted in two passes. */
	if (opts.samples > MAX_COUNTS / (2 * bench->counting.nr_events + 1))
		return upmc_fail(
			-E2BIG,
			"%u samples of %zu events are more than a result file holds for one benchmark",
			opts.samples, bench->counting.nr_events);
	return 0;
}

int upmc_bench_open(struct upmc_bench **bench, const struct upmc_bench_opts *opts)
{
	struct upmc_bench *opened = calloc(1, sizeof(*opened));
	int err;

	*bench = NULL;
	if (!opened)
		return upmc_no_memory();
	opened->result = upmc_result_new();
	if (opened->result)
		err = configure(opened, opts);
	else
		err = upmc_no_memory();
	if (err) {
		upmc_bench_close(opened);
		return err;
	}
	opened->tail = &opened->result->benchmarks;
	*bench = opened;
	return 0;
}

/* The names belong to the result. */
static void keep_name(void *name)
{
}

void upmc_bench_repeat(struct upmc_bench *bench)
{
	upmc_job_abandon(bench);
	tdestroy(bench->names, keep_name);
	bench->names = NULL;
}

void upmc_bench_close(struct upmc_bench *bench)
{
	if (!bench)
		return;
	upmc_profile_abandon(&bench->sampler.profile);
	upmc_pass_close(bench);
	upmc_sampler_release(&bench->sampler);
	upmc_placement_close(&bench->placement);
	if (bench->filtered)
		regfree(&bench->filter);
	tdestroy(bench->names, keep_name);
	upmc_result_free(bench->result);
	upmc_plan_close(bench->plan);
	free(bench);
}

int upmc_bench_result(struct upmc_bench *bench, const struct upmc_result **result)
{
	upmc_job_abandon(bench);
	upmc_result_describe(bench->result, &bench->counting);
	*result = bench->result;
	if (!bench->first_error)
		return upmc_result_check(bench->result);
	upmc_result_add_condition(bench->result, "flaw", "failed: %s", bench->first_message);
	return upmc_fail(bench->first_error, "%s", bench->first_message);
}
