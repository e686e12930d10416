/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether a run is whole. One that is not has a flaw, in words that follow "it". */
#ifndef UPMC_TOOL_FLAWS_H
#define UPMC_TOOL_FLAWS_H

#include "results/subjects.h"

/* With this, an exit status is no flaw. */
extern bool failure_is_no_flaw;

/* Gives the flaw of all that @file holds, or NULL. */
const char *flaw_of_file(const struct result_file *file);

/* Takes the records of runs that are not whole out of @subject, and counts them. */
void set_flawed_aside(struct subject *subject);

#endif /* UPMC_TOOL_FLAWS_H */
