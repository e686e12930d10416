/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Paths in the file system. */
#ifndef UPMC_RESULT_PATH_H
#define UPMC_RESULT_PATH_H

/* Creates @directory and its parents, and checks that it is writable. Sets no error message. */
int upmc_make_directories(const char *directory);

#endif /* UPMC_RESULT_PATH_H */
