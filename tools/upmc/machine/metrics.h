/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The metrics of "upmc list". */
#ifndef UPMC_TOOL_METRICS_H
#define UPMC_TOOL_METRICS_H

#include <jansson.h>
#include <stdbool.h>

/* Describes those whose name or description matches @glob. Returns NULL after an error message. */
json_t *list_metrics(bool (*matches)(const char *glob, const char *text), const char *glob,
		     bool only_countable);

void output_metrics(json_t *metrics);

#endif /* UPMC_TOOL_METRICS_H */
