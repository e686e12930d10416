// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "gate/elsewhere.h"
#include "text/benchmarks.h"

/* NEW may do this much more elsewhere than OLD: a multiple of that, and a share of the counted work. */
#define ELSEWHERE_FACTOR 1.25
#define ELSEWHERE_SLACK 0.05

/* The CPU time of the threads whose events were counted, and of all others, in nanoseconds. */
struct cpu_time {
	double counted, other;
};

/* A benchmark runs for as long as its samples take, so only the proportion means anything. */
static struct cpu_time of_benchmarks(const struct records *records)
{
	double counted = 0, other = 0;

	for (size_t i = 0; i < records->nr; i++) {
		const struct upmc_benchmark *benchmark = records->items[i].benchmark;

		counted += (double)benchmark->cpu_ns;
		if (upmc_uncounted_percent(benchmark))
			other += (double)benchmark->other_cpu_ns;
	}
	if (counted == 0)
		return (struct cpu_time){ 0 };
	return (struct cpu_time){ 1, other / counted };
}

/* Gives those of the run that did the most elsewhere. */
static struct cpu_time of_regions(const struct records *records)
{
	const struct run *most = records->items[0].run;

	for (size_t i = 1; i < records->nr; i++)
		if (records->items[i].run->uncounted_ns > most->uncounted_ns)
			most = records->items[i].run;
	return (struct cpu_time){ most->counted_ns, most->uncounted_ns };
}

static bool lost_the_process(const struct subject *subject)
{
	return (subject->sides[OLD].items->benchmark->flags & UPMC_BENCHMARK_PROCESS) &&
	       !(subject->sides[NEW].items->benchmark->flags & UPMC_BENCHMARK_PROCESS);
}

char *why_work_moved(const struct subject *subject, bool fell)
{
	struct cpu_time before, after;
	const char *remedy;

	if (subject->kind == KIND_REGION) {
		before = of_regions(&subject->sides[OLD]);
		after = of_regions(&subject->sides[NEW]);
		remedy = "give them the region too";
		/* These times are those of the whole program, and say nothing against a region that kept its count. */
		if (!fell)
			return NULL;
	} else if (lost_the_process(subject)) {
		return must(strdup("only OLD was counted with --process"));
	} else {
		before = of_benchmarks(&subject->sides[OLD]);
		after = of_benchmarks(&subject->sides[NEW]);
		remedy = "run both with --process";
	}

	/* A file without CPU times cannot clear a gain of the suspicion that its work has moved. */
	if (before.counted == 0 && !fell)
		return NULL;
	if (after.other <= ELSEWHERE_FACTOR * before.other + ELSEWHERE_SLACK * after.counted)
		return NULL;
	return text_printf("other threads did %.0f%% of the work in NEW; %s",
			   100 * after.other / (after.counted + after.other), remedy);
}
