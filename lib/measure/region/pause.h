/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What a thread does between a pause and its resume is left out of the calls that it has open. */
#ifndef UPMC_REGION_PAUSE_H
#define UPMC_REGION_PAUSE_H

#include "region/thread.h"

/* These are for the calling thread, between two region calls. They keep signal handlers away. */
void upmc_thread_pause(struct upmc_live_thread *thread);

/* It takes the library's lock, and so waits for any snapshot that is being taken. */
void upmc_thread_resume(struct upmc_live_thread *thread);

#endif /* UPMC_REGION_PAUSE_H */
