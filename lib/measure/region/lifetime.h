/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Sees to it that a thread's regions stop when the thread or the process ends. */
#ifndef UPMC_REGION_LIFETIME_H
#define UPMC_REGION_LIFETIME_H

#include "region/thread.h"

/* Gives the calling thread's record, and arranges for its end. Returns NULL without memory. */
struct upmc_live_thread *upmc_enrol(void);

#endif /* UPMC_REGION_LIFETIME_H */
