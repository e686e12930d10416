/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The words for which way is better, in definitions, result files and tables. */
#ifndef UPMC_TEXT_BETTER_H
#define UPMC_TEXT_BETTER_H

#include <upmc/result.h>

/* Gives NULL for UPMC_BETTER_UNKNOWN. */
static inline const char *upmc_better_word(enum upmc_better better)
{
	if (better == UPMC_BETTER_LOWER)
		return "lower";
	if (better == UPMC_BETTER_HIGHER)
		return "higher";
	return NULL;
}

#endif /* UPMC_TEXT_BETTER_H */
