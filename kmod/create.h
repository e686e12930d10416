/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The making and unmaking of sets. */
#ifndef UPMC_CREATE_H
#define UPMC_CREATE_H

#include "set.h"

int upmc_set_create(struct upmc_set **slot, struct upmc_abi_create *request);
void upmc_set_release(struct upmc_set *set);
void upmc_set_free(struct upmc_set *set);

#endif /* UPMC_CREATE_H */
