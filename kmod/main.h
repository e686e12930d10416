/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The module's parameters. */
#ifndef UPMC_MAIN_H
#define UPMC_MAIN_H

#include <linux/types.h>

int upmc_open_cycles(u32 mode);

#endif /* UPMC_MAIN_H */
