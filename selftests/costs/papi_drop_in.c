// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The drop-in for PAPI's regions beside PAPI: what an empty region counts, what a pair costs, and
 * how the cost grows up to a million regions. Both export the same names, hence dlopen().
 */
#include <dlfcn.h>
#include <papi.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "peer.h"
#include "side.h"

#define OUTPUT "/tmp/papi_hl_output/rank_000000.json"
#define EVENT "perf::INSTRUCTIONS"
#define MAX_OWN_COUNT 300
#define MAX_GROWTH 1.1
#define PAIR_TARGET 0.15
#define READ_TARGET 0.25

struct run {
	const char *library;
	long nr_regions;
	uint64_t begun, ended; /* the ruler before and after the regions */
	long kib; /* the memory that they took */
	double pair, write; /* instructions per region */
	long own_count;
	int nr_events;
	double read;
};

static long peak_kib(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static int make_regions(void *arg)
{
	struct run *run = arg;
	void *library = dlopen(run->library, RTLD_NOW | RTLD_DEEPBIND);
	typeof(PAPI_hl_region_begin) *begin, *end;
	int err;

	if (!library)
		return fprintf(stderr, "%s\n", dlerror());
	begin = dlsym(library, "PAPI_hl_region_begin");
	end = dlsym(library, "PAPI_hl_region_end");
	err = begin("set-up") | end("set-up");

	run->kib = -peak_kib();
	run->begun = ruler_now();
	for (long i = 0; i < run->nr_regions; i++) {
		err |= begin("empty");
		err |= end("empty");
	}
	run->ended = ruler_now();
	run->kib += peak_kib();
	exit(err != PAPI_OK);
}

static int time_read(void *arg)
{
	struct run *run = arg;
	void *library = dlopen(run->library, RTLD_NOW | RTLD_DEEPBIND);
	typeof(PAPI_read) *read_set = FROM(library, PAPI_read);
	char names[] = PAPI_FOUR, *rest = names;
	long long counts[MAX_PEER_EVENTS];
	int set = PAPI_NULL, failed;

	FROM(library, PAPI_library_init)(PAPI_VER_CURRENT);
	failed = FROM(library, PAPI_create_eventset)(&set);
	for (int i = 0; i < run->nr_events; i++)
		failed |= FROM(library, PAPI_add_named_event)(set, strsep(&rest, ","));
	if (failed || FROM(library, PAPI_start)(set))
		return fprintf(stderr, "%s cannot count %d events\n", run->library, run->nr_events);
	run->read = COST(200, failed |= read_set(set, counts));
	return failed != PAPI_OK;
}

static double read_cost(struct run *run, const char *library, int nr_events)
{
	*run = (struct run){ .library = library, .nr_events = nr_events };
	fflush(stdout);
	if (reap(spawn(time_read, run)))
		exit(1);
	return run->read;
}

static bool compare_reads(struct run *run, const char *what, const char *papi, int nr_events)
{
	double peer = read_cost(run, papi, nr_events);
	bool met;

	setenv("UPMC_BACKEND", "module", 1);
	met = report_ratio(what, read_cost(run, DROP_IN, nr_events), peer, READ_TARGET);
	setenv("UPMC_BACKEND", "perf", 1);
	report_beside(ON_PERF, read_cost(run, DROP_IN, nr_events), peer);
	return met;
}

/* The count of the last region in the file, or -1 if that is not the last one made. */
static long last_count(long nr_regions)
{
	FILE *file = fopen(OUTPUT, "re");
	char tail[512] = "", key[32], *found;

	if (!file)
		return -1;
	fseek(file, 1 - (long)sizeof(tail), SEEK_END);
	tail[fread(tail, 1, sizeof(tail) - 1, file)] = '\0';
	fclose(file);
	unlink(OUTPUT);
	snprintf(key, sizeof(key), "\"%ld\":{", nr_regions);
	found = strstr(tail, key);
	found = found ? strstr(found, EVENT "\":\"") : NULL;
	return found ? strtol(found + strlen(EVENT "\":\""), NULL, 10) : -1;
}

static struct run measure(struct run *run, const char *name, const char *library, long nr_regions)
{
	*run = (struct run){ .library = library, .nr_regions = nr_regions };
	fflush(stdout);
	if (reap(spawn(make_regions, run)))
		exit(1);
	run->write = (double)(ruler_now() - run->ended) / (double)nr_regions;
	run->pair = (double)(run->ended - run->begun) / (double)nr_regions;
	run->own_count = last_count(nr_regions);
	if (run->own_count < 0) {
		fprintf(stderr, "%s did not write %ld regions\n", library, nr_regions);
		exit(1);
	}
	printf("%-12s %9ld %9ld %9.0f %9.0f %9ld\n", name, nr_regions, run->own_count, run->pair,
	       run->write, run->kib * 1024 / nr_regions);
	return *run;
}

int main(void)
{
	struct run *shared = share(sizeof(*shared));
	struct run peer, small, large, on_perf;
	bool little, linear, met;
	double growth;
	Dl_info papi;

	if (!dladdr(PAPI_hl_stop, &papi))
		return 1;
	setenv("PAPI_EVENTS", EVENT, 1);
	setenv("PAPI_OUTPUT_DIRECTORY", "/tmp", 1);
	setenv("PMI_RANK", "0", 1);
	setenv("UPMC_BACKEND", "module", 1);

	puts("Per empty PAPI region, in guest instructions and bytes");
	printf("%-12s %9s %9s %9s %9s %9s\n", "", "regions", "it counts", "pair", "writing",
	       "memory");
	peer = measure(shared, "PAPI", papi.dli_fname, 10000);
	small = measure(shared, "upmc-compat", DROP_IN, 10000);
	measure(shared, "upmc-compat", DROP_IN, 100000);
	large = measure(shared, "upmc-compat", DROP_IN, 1000000);
	setenv("UPMC_BACKEND", "perf", 1);
	on_perf = measure(shared, "  on perf", DROP_IN, 10000);

	growth = (large.pair + large.write) / (small.pair + small.write);
	little = large.own_count < MAX_OWN_COUNT;
	linear = growth <= MAX_GROWTH;
	printf("It counts under %d: %s\n", MAX_OWN_COUNT, little ? "met" : "MISSED");
	printf("Cost per region, 10^6 against 10^4: %.2f, at most %.2f: %s\n", growth, MAX_GROWTH,
	       linear ? "met" : "MISSED");
	report_ratio_heading();
	met = report_ratio("begin + end", small.pair, peer.pair, PAIR_TARGET);
	report_beside(ON_PERF, on_perf.pair, peer.pair);
	met &= compare_reads(shared, "PAPI_read, 1 event", papi.dli_fname, 1);
	met &= compare_reads(shared, "PAPI_read, 4 events", papi.dli_fname, MAX_PEER_EVENTS);
	return !little || !linear || !met;
}
