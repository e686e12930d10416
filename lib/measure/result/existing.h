/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether a file that is already there may give way to a result. */
#ifndef UPMC_RESULT_EXISTING_H
#define UPMC_RESULT_EXISTING_H

/* Succeeds if there is no file, or a writable one that is empty or a result, even a damaged one. */
int upmc_check_replaceable(const char *path);

#endif /* UPMC_RESULT_EXISTING_H */
