// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "papi/set.h"
#include "papi/thread_counters.h"

void upmc_papi_note_loss(struct papi_thread *thread)
{
	struct papi_record *record = thread->innermost;

	if (record)
		WARN_ONCE(papi_record_name(record), "and the regions around it are left out: %s",
			  upmc_errmsg());
	for (; record && record->state == RECORD_OPEN; record = record->parent)
		record->state = RECORD_LOST;
	if (thread->set)
		upmc_reset(thread->set);
}

int upmc_papi_start_counting(struct papi_thread *thread)
{
	const struct papi_group *group = &upmc_papi_events.group;

	upmc_papi_free_counters();
	if (group->list) {
		int err = upmc_papi_group_open(group, &thread->set, 0);

		if (err)
			return err;
	}
	/* The new set starts from zero. Regions that were open at the stop keep what they had. */
	for (struct papi_record *record = thread->innermost; record; record = record->parent)
		for (unsigned int i = 0; i < group->nr_events; i++)
			record->values[SAMPLE_EVENTS + i] -= thread->at_stop[i];
	thread->running = true;
	return 0;
}

void upmc_papi_stop_counting(struct papi_thread *thread)
{
	if (thread->set) {
		if (read_events(thread, thread->at_stop))
			upmc_papi_note_loss(thread);
		upmc_close(thread->set);
	}
	thread->set = NULL;
	thread->running = false;
}
