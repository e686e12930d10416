/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_RESULT_RATIOS_H
#define UPMC_RESULT_RATIOS_H

/* Gives the built-in metric behind the ratio @name, such as "branch-miss%", or NULL. */
const char *upmc_ratio_metric(const char *name);

#endif /* UPMC_RESULT_RATIOS_H */
