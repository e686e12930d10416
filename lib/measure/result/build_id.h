/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The GNU build ID of the main program. */
#ifndef UPMC_RESULT_BUILD_ID_H
#define UPMC_RESULT_BUILD_ID_H

#include <stdbool.h>
#include <stddef.h>

/* Writes as much of it in hex as fits. Returns false if the program has none. */
bool upmc_build_id(char *text, size_t size);

#endif /* UPMC_RESULT_BUILD_ID_H */
