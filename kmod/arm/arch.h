/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ARCH_H
#define UPMC_ARCH_H

#include <linux/types.h>

struct upmc_arch_context {
	u32 selection; /* the thread's PMSELR, on ARMv7 */
	bool selection_saved; /* and the register is somebody else's */
};

#endif /* UPMC_ARCH_H */
