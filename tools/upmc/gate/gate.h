/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The regression gate, which "upmc diff" and "upmc compare" share. */
#ifndef UPMC_TOOL_GATE_H
#define UPMC_TOOL_GATE_H

#include "output.h"
#include "results/compare.h"

#define EXIT_REGRESSION 1
#define EXIT_UNREADABLE 2
#define EXIT_INCOMPARABLE 3

/* What the options ask for. */
extern struct gate {
	struct criterion *criteria;
	size_t nr_criteria;
	struct criterion usual; /* the threshold of a criterion that has none of its own */
	const char *filter;
	regex_t regex;
	bool names_given; /* with --metric */
	bool regions;
} gate;

int parse_names(const char *text);
int parse_filter(const char *text);
int parse_fail_above(const char *text);
int parse_fail_below(const char *text);

/* clang-format off */
#define GATE_OPTIONS \
	{ "metric", 'm', "LIST", "compare these events, metrics or time; by default cycles, if OLD has them", .parse = parse_names }, \
	{ "fail-above", 'f', "[METRIC=]PERCENT", "fail if it rose by more than this, beyond the noise", .parse = parse_fail_above }, \
	{ "fail-below", 0, "METRIC=PERCENT", "the same for a fall, where more is better", .parse = parse_fail_below }, \
	{ "filter", 0, "REGEX", "compare only what has a name that matches", .parse = parse_filter }, \
	{ "regions", 0, NULL, "compare regions too, where there are benchmarks", .flag = &gate.regions }
/* clang-format on */
#define GATE_FORMATS                                        \
	{                                                   \
		&csv_writer, &markdown_writer, &html_writer \
	}

/* Compares two files or folders, and returns the exit status. Messages call them @names. */
int run_gate(char *const paths[NR_SIDES], char *const names[NR_SIDES]);

/* rows.c */
json_t *describe_comparison(const struct subject *subject, const struct criterion *criterion,
			    const struct comparison *item);
void output_comparisons(json_t *all, const char *compared, const char *kind);

#endif /* UPMC_TOOL_GATE_H */
