/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Settings from the process's environment. */
#ifndef UPMC_BASE_ENVIRONMENT_H
#define UPMC_BASE_ENVIRONMENT_H

#include <stdbool.h>

/* Gives @chosen, else the environment's @variable unless that is empty, else NULL. */
const char *upmc_setting(const char *chosen, const char *variable);

/* Valgrind has no instruction for reading a counter, and would raise SIGILL. */
bool upmc_under_valgrind(void);

#endif /* UPMC_BASE_ENVIRONMENT_H */
