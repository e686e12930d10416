/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Checks of what callers pass in. */
#ifndef UPMC_MEASURE_ARGUMENTS_H
#define UPMC_MEASURE_ARGUMENTS_H

#include <stddef.h>

#define UPMC_DEFAULT_EVENTS "cycles,instructions"

/* Fails unless @name can name a @what. */
int upmc_check_name(const char *what, const char *name);

/* The size of the version of @type whose last member is @member. */
#define upmc_size_through(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* Copies a structure from a program that may be older or newer than the library. */
int upmc_copy_sized(void *to, size_t our_size, const void *from, size_t their_size);

/* Gives @chosen, else the environment's @variable unless that is empty, else NULL. */
const char *upmc_setting(const char *chosen, const char *variable);

#endif /* UPMC_MEASURE_ARGUMENTS_H */
