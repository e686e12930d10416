/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What fills a bar or a chart. All trees of a report share it, so that threads can be compared. */
#ifndef UPMC_TOOL_REPORT_SCALES_H
#define UPMC_TOOL_REPORT_SCALES_H

#include "results/merge.h"

struct view;

struct scale {
	const char *quantity;
	double bar; /* the greatest total of a region that is shown */
	double chart; /* the greatest sum of all the self counts of a tree */
};

struct scales {
	struct scale *items;
	size_t nr;
};

/* The caller frees the items. */
struct scales measure_scales(const struct merged *merged, const struct view *view);

/* Gives NULL if no tree has @quantity. */
struct scale *find_scale(const struct scales *scales, const char *quantity);

#endif /* UPMC_TOOL_REPORT_SCALES_H */
