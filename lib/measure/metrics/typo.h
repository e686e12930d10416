/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Tells a misspelt name from a raw event: "read" is also "r" and a hexadecimal number. */
#ifndef UPMC_METRICS_TYPO_H
#define UPMC_METRICS_TYPO_H

#include "metrics/definitions.h"

/* Fails with -ENOENT if @word, which is no metric, has the form of a raw event by accident. */
int upmc_check_typo(const struct upmc_definitions *all, const char *word);

#endif /* UPMC_METRICS_TYPO_H */
