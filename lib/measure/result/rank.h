/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The MPI rank of this process, which its launcher leaves in the environment. */
#ifndef UPMC_RESULT_RANK_H
#define UPMC_RESULT_RANK_H

/* Gives the rank in the first of @variables that holds one, or -1. They end with NULL. */
long upmc_rank_from(const char *const *variables);

/* The same for the variables of every launcher that upmc knows. */
long upmc_rank(void);

#endif /* UPMC_RESULT_RANK_H */
