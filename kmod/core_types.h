/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The machine's core types. */
#ifndef UPMC_CORE_TYPES_H
#define UPMC_CORE_TYPES_H

#include "topology.h"

int upmc_core_types_detect(unsigned int nr);
void upmc_core_types_get(struct upmc_topology *copy);

#endif /* UPMC_CORE_TYPES_H */
