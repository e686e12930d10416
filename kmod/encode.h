/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ENCODE_H
#define UPMC_ENCODE_H

#include "set.h"

int upmc_encode_set(struct upmc_set *set, u32 *culprit);
void upmc_encode_info(struct upmc_abi_info *info);

#endif /* UPMC_ENCODE_H */
