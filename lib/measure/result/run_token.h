/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What tells the processes of one run from all others. */
#ifndef UPMC_RESULT_RUN_TOKEN_H
#define UPMC_RESULT_RUN_TOKEN_H

#define UPMC_RUN_TOKEN_SIZE 17

/* Gives UPMC_RUN, or else makes in @buffer a token that fork() keeps and exec changes. */
const char *upmc_run_token(char buffer[UPMC_RUN_TOKEN_SIZE]);

#endif /* UPMC_RESULT_RUN_TOKEN_H */
