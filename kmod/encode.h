/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* From a set's events to selectors. */
#ifndef UPMC_ENCODE_H
#define UPMC_ENCODE_H

#include "set.h"

int upmc_encode_set(struct upmc_set *set, struct upmc_abi_create *request);
void upmc_encode_info(struct upmc_abi_info *info);

#endif /* UPMC_ENCODE_H */
