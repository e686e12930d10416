/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which row each region of a team belongs to. team.c has the rule. */
#ifndef UPMC_TOOL_TEAM_H
#define UPMC_TOOL_TEAM_H

#include "results/merge.h"

/*
 * Gives the branch of @tree for each region of the @nr @members, in their order, and creates those
 * that are missing. The caller frees the array.
 */
struct branch **join_team(struct tree *tree, const struct member *members, size_t nr);

#endif /* UPMC_TOOL_TEAM_H */
