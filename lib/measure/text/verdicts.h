/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The verdicts of tests for constant time, as a benchmark program and "upmc report" both give them. */
#ifndef UPMC_TEXT_VERDICTS_H
#define UPMC_TEXT_VERDICTS_H

#include <upmc/result.h>

#include "text/table.h"

/* Chance gives a greater t about once in 100,000 tests. */
#define UPMC_LEAST_T 4.5

/* This follows the table. */
#define UPMC_NO_PROOF \
	"Finding no leak proves nothing about other inputs, other machines or smaller differences."

/* Whether @benchmark is the second class of such a test, which holds the evidence. */
bool upmc_has_verdict(const struct upmc_benchmark *benchmark);
bool upmc_has_leak(const struct upmc_benchmark *benchmark);
const char *upmc_verdict(bool leak);

/*
 * Fills an empty table with the verdicts among @n benchmarks. It stays empty if there is none.
 * Returns whether any test found no leak.
 */
bool upmc_tabulate_verdicts(struct upmc_table *table,
			    const struct upmc_benchmark *const *benchmarks, size_t n);

#endif /* UPMC_TEXT_VERDICTS_H */
