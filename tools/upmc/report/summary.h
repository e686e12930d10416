/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Several runs of a benchmark, shown as one. */
#ifndef UPMC_TOOL_REPORT_SUMMARY_H
#define UPMC_TOOL_REPORT_SUMMARY_H

#include "results/subjects.h"

/* It borrows from the results that it was made of. */
struct summary {
	/* One benchmark for each subject, whose samples are the medians of its whole runs. */
	struct upmc_result *result;
	/* The files, with @result in place of all those that hold benchmarks. */
	struct results files;
	bool repeated; /* some benchmark has several runs */
	char *mixture; /* in what the runs of some benchmark differ, or NULL if they may be pooled */
	/* Those benchmarks of @result whose runs are whole, and are runs of one thing. */
	const struct upmc_benchmark **sound;
	size_t nr_sound;
	struct subjects subjects;
};

struct summary summarise(const struct results *results);
void summary_free(struct summary *summary);

#endif /* UPMC_TOOL_REPORT_SUMMARY_H */
