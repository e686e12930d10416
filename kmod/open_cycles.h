/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The open-cycles mode. */
#ifndef UPMC_OPEN_CYCLES_H
#define UPMC_OPEN_CYCLES_H

#include <linux/types.h>

int upmc_open_cycles(u32 mode);
int upmc_open_cycles_init(void);

#endif /* UPMC_OPEN_CYCLES_H */
