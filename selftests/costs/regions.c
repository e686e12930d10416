// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A region's begin and end beside PAPI's high-level pair. Both are set up once per process. */
#include <linux/perf_event.h>
#include <papi.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "machine.h"
#include "peer.h"
#include "results.h"
#include "ruler.h"

#define REPEATS 50
#define NAME "multiply"

struct contest {
	const char *what;
	int nr_events;
	const char *upmc_events, *papi_events;
	double target, variable_target;
	double upmc, papi;
	double variable, long_variable; /* upmc, with a name that is no string literal */
	double scope, off;
	uint64_t inside; /* the instructions that an empty region of upmc counts */
};

static int time_upmc(void *arg)
{
	struct contest *contest = arg;
	const struct upmc_region *region;
	char variable[] = "variable", long_variable[] = "a variable of 24 letters";
	int err = regions_in_memory(contest->upmc_events);

	contest->upmc = COST(REPEATS, upmc_region_begin(NAME), upmc_region_end(NAME));
	contest->variable = COST(REPEATS, upmc_region_begin(variable), upmc_region_end(variable));
	contest->long_variable =
		COST(REPEATS, upmc_region_begin(long_variable), upmc_region_end(long_variable));
	contest->scope = COST(REPEATS, ({ UPMC_REGION("scope"); }));
	if (err || !upmc_region_set() || strcmp(upmc_backend(upmc_region_set()), "module") != 0) {
		fprintf(stderr, "the module did not count: %s\n", upmc_errmsg());
		return 1;
	}
	region = region_at(snapshot()->threads, NAME);
	contest->inside = region->min[contest->nr_events];
	return region->calls != (uint64_t)RULER_BATCHES * REPEATS;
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
	struct contest *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	bool met = true;

	if (shared == MAP_FAILED)
		return 1;
	/* These give PAPI its fastest path; x86 has only the first. */
	write_setting("/proc/sys/kernel/perf_event_paranoid", 1);
	write_setting(SYSCTL_USER_ACCESS, 1);
	report_ratio_heading();
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		*shared = contests[i];
		fflush(stdout);
		if (reap(spawn(time_upmc, shared)) || reap(spawn(time_off, shared)) ||
		    reap(spawn(time_papi, shared)))
			return 1;
		met &= report_ratio(shared->what, shared->upmc, shared->papi, shared->target);
		met &= report_ratio("  with a name that is no literal", shared->variable,
				    shared->papi, shared->variable_target);
		printf("%-36s %9.0f\n", "  with a long one", shared->long_variable);
		printf("%-36s %9.0f\n", "  UPMC_REGION", shared->scope);
		met &= report_limit("  switched off", shared->off, 10);
		printf("%-36s %9llu\n", "  counted by an empty region",
		       (unsigned long long)shared->inside);
	}
	return !met;
}
