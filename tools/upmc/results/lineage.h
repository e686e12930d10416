/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which files were written by one process and its forked descendants. */
#ifndef UPMC_TOOL_LINEAGE_H
#define UPMC_TOOL_LINEAGE_H

#include "results/files.h"

/* Gives each file a number that only its relatives share, from 0 up. The caller frees them. */
size_t *number_lineages(const struct results *results);

#endif /* UPMC_TOOL_LINEAGE_H */
