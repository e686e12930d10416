/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The counters that one thread's regions read. */
#ifndef UPMC_COMPAT_PAPI_THREAD_COUNTERS_H
#define UPMC_COMPAT_PAPI_THREAD_COUNTERS_H

#include "base/macros.h"
#include "papi/hl.h"

int upmc_papi_start_counting(struct papi_thread *thread);
void upmc_papi_stop_counting(struct papi_thread *thread);

/* Marks the open regions as lost, and resets the counters so that later regions can count. */
__attribute__((cold)) void upmc_papi_note_loss(struct papi_thread *thread);

/* A stopped thread's totals stay as they were at the stop. */
UPMC_ALWAYS_INLINE int read_events(struct papi_thread *thread, uint64_t *values)
{
	if (likely(thread->set))
		return papi_group_read(&upmc_papi_events.group, thread->set, values);
	memcpy(values, thread->at_stop, upmc_papi_events.group.nr_events * sizeof(*values));
	return 0;
}

#endif /* UPMC_COMPAT_PAPI_THREAD_COUNTERS_H */
