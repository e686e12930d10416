/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The benchmark that others are held against. A sweep's benchmarks are named STEM/SIZE. */
#ifndef UPMC_TOOL_REPORT_BASELINE_H
#define UPMC_TOOL_REPORT_BASELINE_H

#include <upmc/result.h>

/* The length of a benchmark's name without the size that a sweep has added. */
size_t stem_length(const char *name);

/* The benchmarks that one name stands for. Start it zeroed, but for that. It borrows them. */
struct baselines {
	const char *name;
	const struct upmc_benchmark *exact; /* the one of that very name, or NULL */
	void *sweep; /* those with that stem, by their size, for tsearch() */
};

/* Takes @candidate if it has the name or the stem, unless it has a namesake that is as good. */
void baselines_offer(struct baselines *baselines, const struct upmc_benchmark *candidate);

/* Offers all the benchmarks of @result. With a @name of NULL it gives none. */
struct baselines baselines_in(const struct upmc_result *result, const char *name);

void baselines_free(struct baselines *baselines);

bool has_baselines(const struct baselines *baselines);

/* Gives the baseline for the benchmark @name, or NULL. Of a sweep, it is that of the same size. */
const struct upmc_benchmark *find_baseline(const struct baselines *baselines, const char *name);

#endif /* UPMC_TOOL_REPORT_BASELINE_H */
