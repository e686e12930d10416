/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The process's result file, which a checkpoint, a flush and the exit write. */
#ifndef UPMC_REGION_OUTPUT_H
#define UPMC_REGION_OUTPUT_H

#include "region/process.h"

/* Under the library's lock: has the file include what @recorder records, and be written at exit. */
int upmc_output_add(struct upmc_recorder *recorder);

/* Writes the file as that of a process which may yet be killed. After the exit's, it does nothing. */
int upmc_output_checkpoint(void);

/* Whether the calling thread is in the middle of writing the file. */
bool upmc_output_is_writing(void);

#endif /* UPMC_REGION_OUTPUT_H */
