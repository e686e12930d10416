/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Public structures that start with their size, as a uint32_t. They grow at their end, so a
 * program's may be shorter or longer than the library's.
 */
#ifndef UPMC_BASE_SIZED_H
#define UPMC_BASE_SIZED_H

#include <stddef.h>

/* The size of the version of @type whose last member is @member. */
#define upmc_size_through(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/*
 * Copies a program's structure, or NULL for the defaults, into the library's. Members that the
 * program lacks become zero, and those that the library lacks must be zero. A size of 0 stands for
 * @first_size, that of the first release.
 */
int upmc_sized_in(void *ours, size_t our_size, const void *theirs, size_t first_size);

/*
 * Fills in as much of a program's structure as it has, with zeros for members that the library
 * lacks. Fails if the program has not set the size of its struct @type.
 */
int upmc_sized_out(void *theirs, const void *ours, size_t our_size, const char *type);

#endif /* UPMC_BASE_SIZED_H */
