/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The regions that were open at a fork. They are the parent's to measure, but the child runs the
 * same code, and so may end them too.
 */
#ifndef UPMC_REGION_INHERITED_H
#define UPMC_REGION_INHERITED_H

#include <stdbool.h>

/* In a forked child, under the library's lock, while upmc_this_thread is still the parent's. */
void upmc_inherit_open_regions(void);

/* Returns whether the calling thread had inherited the region @name, which it now leaves. */
bool upmc_end_inherited(const char *name);

#endif /* UPMC_REGION_INHERITED_H */
