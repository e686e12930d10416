// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A region's begin and end beside PAPI's high-level pair. Both are set up once per process. */
#include <linux/perf_event.h>
#include <papi.h>
#include <string.h>
#include <sys/ioctl.h>

#include "peer.h"
#include "results.h"
#include "side.h"

#define REPEATS 50
#define NAME "multiply"

/* What upmc's regions cost on one back end. */
struct costs {
	double literal;
	double variable, long_variable; /* with a name that is no string literal */
	double scope, inner_scope;
	double inside; /* the instructions that an empty region counts */
};

struct contest {
	const char *what;
	int nr_events;
	const char *upmc_events, *papi_events;
	double target, variable_target; /* for the module */
	struct costs module, perf_backend;
	double off, papi;
	double checkpoint; /* the instructions that one adds to a region around it */
};

static int time_upmc(const struct contest *contest, const char *backend, struct costs *costs)
{
	const struct upmc_region *region;
	char variable[] = "variable", long_variable[] = "a variable of 24 letters";
	int err;

	setenv("UPMC_BACKEND", backend, 1);
	err = regions_in_memory(contest->upmc_events);
	costs->literal = COST(REPEATS, upmc_region_begin(NAME), upmc_region_end(NAME));
	costs->variable = COST(REPEATS, upmc_region_begin(variable), upmc_region_end(variable));
	costs->long_variable =
		COST(REPEATS, upmc_region_begin(long_variable), upmc_region_end(long_variable));
	costs->scope = COST(REPEATS, ({ UPMC_REGION("scope"); }));
	{
		UPMC_REGION("outer");

		costs->inner_scope = COST(REPEATS, ({ UPMC_REGION("scope"); }));
	}
	if (err || !upmc_region_set()) {
		fprintf(stderr, "the %s back end did not count: %s\n", backend, upmc_errmsg());
		return 1;
	}
	region = region_at(snapshot()->threads, NAME);
	costs->inside = (double)region->min[contest->nr_events];
	return region->calls != (uint64_t)RULER_BATCHES * REPEATS;
}

static int time_module(void *arg)
{
	struct contest *contest = arg;

	return time_upmc(contest, "module", &contest->module);
}

static int time_perf_backend(void *arg)
{
	struct contest *contest = arg;

	return time_upmc(contest, "perf", &contest->perf_backend);
}

static double count_an_end(int nr_events)
{
	uint64_t before[UPMC_MAX_EVENTS] = { 0 }, after[UPMC_MAX_EVENTS] = { 0 };

	upmc_region_begin(NAME);
	upmc_region_read("outer", before, nr_events);
	upmc_region_end(NAME);
	upmc_region_read("outer", after, nr_events);
	return (double)(after[nr_events - 1] - before[nr_events - 1]);
}

/* Of a process's first two ends, only the first writes. */
static int time_checkpoint(void *arg)
{
	struct contest *contest = arg;
	const struct upmc_region_opts opts = { .events = contest->upmc_events,
					       .output = "/tmp/checkpoints" };

	if (upmc_region_configure(&opts) || upmc_region_begin("outer"))
		return 1;
	contest->checkpoint = count_an_end(contest->nr_events);
	contest->checkpoint -= count_an_end(contest->nr_events);
	return 0;
}

static int time_off(void *arg)
{
	struct contest *contest = arg;

	setenv("UPMC_REGIONS", "off", 1);
	contest->off = COST(REPEATS, upmc_region_begin(NAME), upmc_region_end(NAME));
	return upmc_region_set() != NULL;
}

/* PAPI drops an event that it cannot count, and would then be timed with fewer. */
static int count_perf_events(void)
{
	int found = 0;

	for (int fd = 0; fd < 64; fd++) {
		uint64_t id;

		found += ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0;
	}
	return found;
}

static int time_papi(void *arg)
{
	struct contest *contest = arg;

	setenv("PAPI_EVENTS", contest->papi_events, 1);
	setenv("PAPI_OUTPUT_DIRECTORY", "/tmp", 1);
	if (PAPI_hl_region_begin(NAME) != PAPI_OK || PAPI_hl_region_end(NAME) != PAPI_OK ||
	    count_perf_events() != contest->nr_events) {
		fprintf(stderr, "PAPI cannot count %s\n", contest->papi_events);
		return 1;
	}
	contest->papi = COST(REPEATS, PAPI_hl_region_begin(NAME), PAPI_hl_region_end(NAME));
	return 0;
}

static void report_both(const char *what, double module, double perf_backend)
{
	report_alone(what, module);
	report_alone(ON_PERF, perf_backend);
}

static bool report(const struct contest *contest)
{
	const struct costs *module = &contest->module, *backend = &contest->perf_backend;
	bool met = true;

	met &= report_ratio(contest->what, module->literal, contest->papi, contest->target);
	report_beside(ON_PERF, backend->literal, contest->papi);
	met &= report_ratio("with a name that is no literal", module->variable, contest->papi,
			    contest->variable_target);
	report_beside(ON_PERF, backend->variable, contest->papi);
	report_both("with a long one", module->long_variable, backend->long_variable);
	report_both("UPMC_REGION", module->scope, backend->scope);
	report_both("the same within another", module->inner_scope, backend->inner_scope);
	report_both("counted by an empty region", module->inside, backend->inside);
	report_alone("added to an open one by a checkpoint", contest->checkpoint);
	met &= report_limit("switched off", contest->off, 10);
	return met;
}

int main(void)
{
	static const struct contest contests[] = {
		{ .what = "region begin + end, 1 event",
		  .nr_events = 1,
		  .upmc_events = "instructions",
		  .papi_events = "perf::INSTRUCTIONS",
		  .target = 0.07,
		  .variable_target = 0.08 },
		{ .what = "region begin + end, 4 events",
		  .nr_events = 4,
		  .upmc_events = UPMC_FOUR,
		  .papi_events = PAPI_FOUR,
		  .target = 0.08,
		  .variable_target = 0.10 },
	};
	struct contest *shared = share(sizeof(*shared));
	bool met = true;

	/* These give PAPI its fastest path; x86 has only the first. */
	write_setting("/proc/sys/kernel/perf_event_paranoid", 1);
	write_setting(SYSCTL_USER_ACCESS, 1);
	report_ratio_heading();
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		*shared = contests[i];
		fflush(stdout);
		if (reap(spawn(time_module, shared)) || reap(spawn(time_perf_backend, shared)) ||
		    reap(spawn(time_checkpoint, shared)) || reap(spawn(time_off, shared)) ||
		    reap(spawn(time_papi, shared)))
			return 1;
		met &= report(shared);
	}
	return !met;
}
