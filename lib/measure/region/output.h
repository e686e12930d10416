/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The process's result file, which a flush and the exit write. */
#ifndef UPMC_REGION_OUTPUT_H
#define UPMC_REGION_OUTPUT_H

#include "region/process.h"

/* Under the library's lock: has the file include what @recorder records, and be written at exit. */
int upmc_output_add(struct upmc_recorder *recorder);

#endif /* UPMC_REGION_OUTPUT_H */
