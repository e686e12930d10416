/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What a report shows of its files, as the options ask. */
#ifndef UPMC_TOOL_REPORT_VIEW_H
#define UPMC_TOOL_REPORT_VIEW_H

#include <regex.h>

#include "report/scales.h"
#include "results/merge.h"
#include "text/choice.h"

/* A timer has two quantities, and time is the other. */
#define TIMER_CPU_TIME "cpu-time"

struct view {
	const char *sort; /* a quantity or a metric, or NULL */
	const char *baseline; /* a benchmark, or NULL */
	const struct baselines *shared_baselines; /* for files that have none, or NULL */
	char **names; /* of the quantities and metrics to show; with none, all are shown */
	size_t nr_names;
	const regex_t *filter; /* which names and paths must match, or NULL */
	bool across_files; /* the benchmarks of all files make one list */
	struct scales scales;
	bool bars; /* in tables */
	bool charts;
};

/* Whether @view shows the quantity or the derived metric @name. */
bool shows_quantity(const struct view *view, const char *name);

/* How the tables for people show the counts of @file. */
struct upmc_choice choice_for(const struct view *view, const struct result_file *file);

bool passes_filter(const struct view *view, const char *name);
bool path_passes_filter(const struct view *view, const struct branch *branch);

/* Whether these have a quantity or a metric of that name. A counter's one quantity has its name. */
bool benchmark_has(const struct upmc_benchmark *benchmark, const char *name);
bool tree_has(const struct tree *tree, const char *name);
bool tally_has(const struct tally *tally, const char *name);

/* Whether anything of these is left to show. */
bool shows_benchmark(const struct view *view, const struct upmc_benchmark *benchmark);
bool shows_tree(const struct view *view, const struct tree *tree);
bool shows_tally(const struct view *view, const struct tally *tally);

/* As tree_walk(), for the regions that pass the filter and those that they lie within. */
void walk_shown(const struct tree *tree, const struct view *view,
		void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
		void *arg);

#endif /* UPMC_TOOL_REPORT_VIEW_H */
