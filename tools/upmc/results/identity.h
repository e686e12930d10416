/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether runs are runs of one thing, so that they may be pooled. */
#ifndef UPMC_TOOL_IDENTITY_H
#define UPMC_TOOL_IDENTITY_H

#include "results/subjects.h"

int parse_pool(const char *key);

/* clang-format off */
#define POOL_OPTION \
	{ "pool", 0, "KEY", "pool runs that differ in this label, or in \"build\"; may be repeated", .parse = parse_pool }
/* clang-format on */

/* These give NULL, or say what differs in a text that the caller frees. */

/* Holds two runs of a program against each other, by their labels and their builds. */
char *run_difference(const struct run *a, const struct run *b);

/* The same for all the runs of one side of a subject. */
char *mixture_of(const struct records *records);

/* Whether any two runs of @subject did another amount of work, or had another size of problem. */
bool work_differs(const struct subject *subject);
bool size_differs(const struct subject *subject);

/* Whether any two runs of @subject have different formulas for the metric @name. */
bool formula_differs(const struct subject *subject, const char *name);

const struct upmc_pair *formulas_of(const struct record *record);

/* Gives the formula of that name, in any letter case, or NULL. */
const struct upmc_pair *find_formula(const struct record *record, const char *name);

/* If @new has runs of its own, this drops its copies of those of @old. Returns how many files. */
size_t drop_shared_runs(struct results *new, const struct results *old);

#endif /* UPMC_TOOL_IDENTITY_H */
