// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * What adding one of PAPI's presets costs in the drop-in, on both back ends, beside PAPI. Both
 * libraries export the same names, hence dlopen().
 */
#include <dlfcn.h>
#include <err.h>
#include <papi.h>
#include <string.h>

#include "ruler.h"
#include "side.h"

#define ADD_TARGET 2.0
/* Adding an event opens it, and on the perf back end that alone is over the target. */
#define PERF_ADD_REACHED 4.5
#define FIRST_USE_TARGET 1.0
#define REPEATS 5

/* PAPI has no presets on the emulated Arm core, so there it adds these events of its own. */
#define STAND_IN "perf::INSTRUCTIONS"
#define SECOND_STAND_IN "perf::CYCLES"

/* It is a sum of two events, except on Intel. */
#if defined(__aarch64__)
#define DERIVED "PAPI_L1_DCM"
#else
#define DERIVED "PAPI_TLB_IM"
#endif

struct run {
	const char *library, *backend;
	const char *event, *second_event;
	const char *earlier_event; /* another one, which also depends on the model */
	double first_use, unseen, by_code, by_name, second;
};

static uint64_t left_out;

/* Runs a call that prepares or undoes the one that is measured. */
#define UNMEASURED(call)                          \
	({                                        \
		uint64_t begun_ = ruler_now();    \
		int status_ = (call);             \
		left_out += ruler_now() - begun_; \
		status_;                          \
	})

static uint64_t measured_so_far(void)
{
	return ruler_now() - left_out;
}

static void *load(const struct run *run)
{
	void *library = dlopen(run->library, RTLD_NOW | RTLD_DEEPBIND);

	if (!library)
		errx(1, "%s", dlerror());
	setenv("UPMC_BACKEND", run->backend, 1);
	return library;
}

static int time_additions(struct run *run, void *library, int set)
{
	typeof(PAPI_add_event) *add = FROM(library, PAPI_add_event);
	typeof(PAPI_add_named_event) *add_named = FROM(library, PAPI_add_named_event);
	typeof(PAPI_cleanup_eventset) *clean_up = FROM(library, PAPI_cleanup_eventset);
	int code = 0, second = 0, failed = clean_up(set);

	failed |= FROM(library, PAPI_event_name_to_code)(run->event, &code);
	failed |= FROM(library, PAPI_event_name_to_code)(run->second_event, &second);
	run->by_code = RULER_MEDIAN(measured_so_far, REPEATS, {
		failed |= add(set, code);
		failed |= UNMEASURED(clean_up(set));
	});
	run->by_name = RULER_MEDIAN(measured_so_far, REPEATS, {
		failed |= add_named(set, run->event);
		failed |= UNMEASURED(clean_up(set));
	});
	run->second = RULER_MEDIAN(measured_so_far, REPEATS, {
		failed |= UNMEASURED(add(set, code));
		failed |= add(set, second);
		failed |= UNMEASURED(clean_up(set));
	});
	return failed != PAPI_OK;
}

static int time_library(void *arg)
{
	struct run *run = arg;
	void *library = load(run);
	int set = PAPI_NULL, failed;
	uint64_t begun;

	begun = ruler_now();
	FROM(library, PAPI_library_init)(PAPI_VER_CURRENT);
	failed = FROM(library, PAPI_create_eventset)(&set);
	failed |= FROM(library, PAPI_add_named_event)(set, run->event);
	run->first_use = (double)(ruler_now() - begun);
	if (failed)
		return 1;
	return time_additions(run, library, set);
}

/* Most programs add each preset only once, and so gain nothing from what is kept about it. */
static int time_unseen(void *arg)
{
	struct run *run = arg;
	void *library = load(run);
	typeof(PAPI_add_named_event) *add_named = FROM(library, PAPI_add_named_event);
	int set = PAPI_NULL, failed;
	uint64_t begun;

	FROM(library, PAPI_library_init)(PAPI_VER_CURRENT);
	failed = FROM(library, PAPI_create_eventset)(&set);
	failed |= add_named(set, run->earlier_event);
	failed |= FROM(library, PAPI_cleanup_eventset)(set);
	begun = ruler_now();
	failed |= add_named(set, run->event);
	run->unseen = (double)(ruler_now() - begun);
	return failed != PAPI_OK;
}

/* Each run has a process of its own. Returns false if the library cannot add the events. */
static bool measure(struct run *run)
{
	struct run *shared = share(sizeof(*shared));
	double unseen[RULER_BATCHES] = { 0 };
	int status;

	*shared = *run;
	fflush(stdout);
	status = reap(spawn(time_library, shared));
	for (int i = 0; i < RULER_BATCHES && !status; i++) {
		status = reap(spawn(time_unseen, shared));
		unseen[i] = shared->unseen;
	}
	qsort(unseen, RULER_BATCHES, sizeof(*unseen), ruler_compare);
	*run = *shared;
	run->unseen = unseen[RULER_BATCHES / 2];
	munmap(shared, sizeof(*shared));
	return status == 0;
}

static struct run plan_run(const char *library, const char *backend, const char *preset)
{
	struct run run = { .library = library,
			   .backend = backend,
			   .event = preset,
			   .second_event = "PAPI_TOT_CYC",
			   .earlier_event = "PAPI_BR_INS" };

	if (!strcmp(preset, run.earlier_event))
		run.earlier_event = DERIVED;
	return run;
}

static struct run measure_drop_in(const char *preset, const char *backend)
{
	struct run run = plan_run(DROP_IN, backend, preset);

	if (!measure(&run))
		errx(1, "the drop-in cannot add %s with UPMC_BACKEND=%s", preset, backend);
	return run;
}

static struct run measure_papi(const char *preset, const char *library)
{
	struct run run = plan_run(library, "", preset);

	if (measure(&run))
		return run;
	run.event = STAND_IN;
	run.second_event = SECOND_STAND_IN;
	run.earlier_event = SECOND_STAND_IN;
	if (!measure(&run))
		errx(1, "PAPI can add neither %s nor " STAND_IN, preset);
	return run;
}

static bool compare(const char *preset, const char *papi_library)
{
	struct run peer = measure_papi(preset, papi_library);
	struct run module = measure_drop_in(preset, "module");
	struct run perf = measure_drop_in(preset, "perf");
	bool met;

	printf("%s, beside PAPI's %s\n", preset, peer.event);
	met = report_ratio("  PAPI_add_event", module.by_code, peer.by_code, ADD_TARGET);
	met &= report_ratio("  PAPI_add_named_event", module.by_name, peer.by_name, ADD_TARGET);
	met &= report_ratio("  the same, for the first time", module.unseen, peer.unseen,
			    ADD_TARGET);
	met &= report_ratio("  adding cycles to that set", module.second, peer.second, ADD_TARGET);
	met &= report_ratio("  init, a set and the first add", module.first_use, peer.first_use,
			    FIRST_USE_TARGET);
	met &= report_ratio("  perf: PAPI_add_event", perf.by_code, peer.by_code, PERF_ADD_REACHED);
	met &= report_ratio("  perf: init, a set, the first add", perf.first_use, peer.first_use,
			    FIRST_USE_TARGET);
	return met;
}

int main(void)
{
	Dl_info papi;
	bool met;

	if (!dladdr(PAPI_hl_stop, &papi))
		return 1;
	report_ratio_heading();
	/* The first has one formula for all CPUs, and the others depend on the model. */
	met = compare("PAPI_TOT_INS", papi.dli_fname);
	met &= compare("PAPI_BR_INS", papi.dli_fname);
	met &= compare(DERIVED, papi.dli_fname);
	return !met;
}
