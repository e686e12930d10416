/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The regression gate, which "upmc diff" and "upmc compare" share. */
#ifndef UPMC_TOOL_GATE_H
#define UPMC_TOOL_GATE_H

#include "output.h"
#include "gate/suite.h"
#include "results/identity.h"
#include "selection.h"

/* clang-format off */
#define GATE_OPTIONS \
	{ "metric", 'm', "LIST", "compare these events, metrics or time (default: time, task-clock and cycles)", .parse = parse_names }, \
	{ "fail-above", 'f', "[METRIC=]PERCENT", "fail if it got worse by more than this, beyond the noise", .parse = parse_fail_above }, \
	{ "fail-below", 0, "METRIC=PERCENT", "fail if it fell by more than this, beyond the noise", .parse = parse_fail_below }, \
	{ "filter", 0, "REGEX", "compare only what has a name that matches", .parse = parse_filter }, \
	{ "regions", 0, NULL, "compare regions too, where there are benchmarks", .flag = &gate.regions }, \
	POOL_OPTION
/* clang-format on */
#define GATE_FORMATS                                        \
	{                                                   \
		&csv_writer, &markdown_writer, &html_writer \
	}

/* Outputs the comparisons and the verdict, and returns the exit status. */
int show_suite(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_H */
