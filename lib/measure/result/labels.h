/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The user's labels for this process's results. */
#ifndef UPMC_RESULT_LABELS_H
#define UPMC_RESULT_LABELS_H

#include <upmc/result.h>

/* Parses and sets one KEY=VALUE. */
int upmc_label_assign(const char *assignment);

void upmc_labels_copy(struct upmc_result *result);

#endif /* UPMC_RESULT_LABELS_H */
