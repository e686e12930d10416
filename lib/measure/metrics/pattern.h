/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Matches the patterns of builtin.txt. A preset may depend on twenty of them, and compiling one with
 * regcomp() costs as much as opening a set.
 */
#ifndef UPMC_METRICS_PATTERN_H
#define UPMC_METRICS_PATTERN_H

#include <stdbool.h>

#define UPMC_PATTERN_MAX_ID 63

/*
 * Answers as upmc_match_cpu() does, for an @id of at most that length. The @pattern must be valid,
 * and may have characters, ".", lists in brackets, groups, "|", "?", "$", and "*" after a dot.
 */
bool upmc_pattern_matches(const char *pattern, const char *id);

#endif /* UPMC_METRICS_PATTERN_H */
