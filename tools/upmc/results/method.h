/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Releases before 1.2.0 subtracted the runner's loop from time and cycles too. Where their runs meet
 * later ones, they get the loop back.
 */
#ifndef UPMC_TOOL_METHOD_H
#define UPMC_TOOL_METHOD_H

#include "results/subjects.h"

/* Replaces each such run by a converted copy. Returns whether there was any. */
bool unify_methods(struct subjects *all);

/*
 * How far time, an event or a metric of a subject may differ between its runs because some were
 * converted. It is 0 if none was, or if they were exact.
 */
double method_margin(const struct subject *subject, const char *name);

#endif /* UPMC_TOOL_METHOD_H */
