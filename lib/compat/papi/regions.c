// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PAPI's regions. A begin reads the counters last and the other calls read them first, so a
 * region counts none of its own bookkeeping.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/ticks.h>

#include "papi/hl.h"
#include "papi/status.h"
#include "papi/thread_counters.h"

#define MAX_BLOCK (1U << 20)

UPMC_ALWAYS_INLINE bool has_name(const struct papi_record *record, const char *name, int size)
{
	size_t length;

	if (!record)
		return false;
	if (size == C_STRING)
		return !strcmp(papi_record_name(record), name);
	length = papi_name_length(name, size);
	return !strncmp(papi_record_name(record), name, length) &&
	       !papi_record_name(record)[length];
}

UPMC_ALWAYS_INLINE void take_sample(struct papi_thread *thread, uint64_t *sample)
{
	if (read_events(thread, sample + SAMPLE_EVENTS))
		upmc_papi_note_loss(thread);
	sample[SAMPLE_TICKS] = upmc_ticks_now();
}

static __attribute__((noinline)) void derive(uint64_t *result, const uint64_t *begin,
					     const uint64_t *now)
{
	const struct papi_group *group = &upmc_papi_events.group;
	uint64_t before[UPMC_MAX_EVENTS];

	upmc_papi_group_derive(group, begin, before);
	upmc_papi_group_derive(group, now, result);
	for (unsigned int i = 0; i < group->nr; i++)
		if (!upmc_papi_events.instant[i])
			result[i] -= before[i];
}

/* @result may be the record's own values. */
static void since_begin(uint64_t *result, const struct papi_record *record, const uint64_t *sample)
{
	const uint64_t *begin = record->values + SAMPLE_EVENTS, *now = sample + SAMPLE_EVENTS;

	result[SAMPLE_TICKS] = sample[SAMPLE_TICKS] - record->values[SAMPLE_TICKS];
	if (upmc_papi_events.group.derived) {
		derive(result + SAMPLE_EVENTS, begin, now);
		return;
	}
	for (unsigned int i = 0; i < upmc_papi_events.group.nr; i++)
		result[SAMPLE_EVENTS + i] =
			upmc_papi_events.instant[i] ? now[i] : now[i] - begin[i];
}

/* Records are never freed, so they are cut from blocks, which grow with their number. */
static struct papi_record *new_record(struct papi_thread *thread, const char *name, size_t length)
{
	size_t size = roundup(sizeof(struct papi_record) + papi_nr_quantities() * sizeof(uint64_t) +
				      length + 1,
			      sizeof(uint64_t));
	struct papi_record *record;

	if ((size_t)(thread->room_end - thread->room) < size) {
		size_t more = size + MIN(thread->room_taken, MAX_BLOCK);
		char *room = calloc(1, more);

		if (!room)
			return NULL;
		thread->room = room;
		thread->room_end = room + more;
		thread->room_taken += more;
	}
	record = (struct papi_record *)thread->room;
	thread->room += size;
	memcpy(papi_record_name(record), name, length);
	return record;
}

static void enter(struct papi_thread *thread, struct papi_record *record)
{
	record->parent = thread->innermost;
	if (thread->last) {
		record->id = thread->last->id + 1;
		atomic_store_explicit(&thread->last->next, record, memory_order_release);
	} else {
		atomic_store_explicit(&thread->first, record, memory_order_release);
	}
	thread->last = record;
	thread->innermost = record;
}

static __attribute__((cold)) int begin_failed(struct papi_thread *thread, int err)
{
	int status = upmc_papi_fail_for(err);

	upmc_papi_note_loss(thread);
	return status == PAPI_ENOEVNT ? PAPI_ESYS : status;
}

/* The loss came before this region began, so only the regions around it are lost. */
static __attribute__((cold, noinline)) int begin_after_loss(struct papi_thread *thread,
							    struct papi_record *record)
{
	int err;

	thread->innermost = record->parent;
	upmc_papi_note_loss(thread);
	thread->innermost = record;
	record->values[SAMPLE_TICKS] = upmc_ticks_now();
	err = read_events(thread, record->values + SAMPLE_EVENTS);
	if (err)
		return begin_failed(thread, err);
	return PAPI_OK;
}

int upmc_papi_begin(const char *name, int size)
{
	struct papi_thread *thread = upmc_papi_self;
	struct papi_record *record;

	if (!name)
		return PAPI_EINVAL;
	if (!thread)
		thread = upmc_papi_register_thread();
	if (!thread)
		return PAPI_ENOMEM;
	record = new_record(thread, name, papi_name_length(name, size));
	if (!record)
		return PAPI_ENOMEM;

	if (!thread->running) {
		int err = upmc_papi_start_counting(thread);

		if (err) {
			enter(thread, record);
			return begin_failed(thread, err);
		}
		upmc_papi_stop_at_thread_exit();
	}
	enter(thread, record);
	record->values[SAMPLE_TICKS] = upmc_ticks_now();
	if (read_events(thread, record->values + SAMPLE_EVENTS))
		return begin_after_loss(thread, record);
	return PAPI_OK;
}

static int add_read(struct papi_record *record, const uint64_t *sample)
{
	size_t nr = record->nr_reads, width = papi_nr_quantities();

	/* The array doubles each time that its length reaches a power of two. */
	if (!(nr & (nr - 1))) {
		uint64_t *reads =
			reallocarray(record->reads, MAX(2 * nr, 1), width * sizeof(*reads));

		if (!reads)
			return PAPI_ENOMEM;
		record->reads = reads;
	}
	since_begin(record->reads + record->nr_reads++ * width, record, sample);
	return PAPI_OK;
}

int upmc_papi_read(const char *name, int size)
{
	struct papi_thread *thread = upmc_papi_self;
	uint64_t sample[MAX_QUANTITIES];

	if (!thread)
		return PAPI_EMISC;
	take_sample(thread, sample);

	if (!name)
		return PAPI_EINVAL;
	if (!has_name(thread->innermost, name, size)) {
		WARN_ONCE(NULL, "a read names another region than the innermost, and is ignored");
		return PAPI_OK;
	}
	if (thread->innermost->state == RECORD_LOST)
		return PAPI_ECLOST;
	return add_read(thread->innermost, sample);
}

int upmc_papi_end(const char *name, int size)
{
	struct papi_thread *thread = upmc_papi_self;
	uint64_t sample[MAX_QUANTITIES];
	struct papi_record *record;

	if (!thread)
		return PAPI_EMISC;
	take_sample(thread, sample);

	record = thread->innermost;
	if (!name || !has_name(record, name, size)) {
		WARN_ONCE(NULL, "an end names another region than the innermost, and is refused");
		return PAPI_EINVAL;
	}
	thread->innermost = record->parent;
	if (record->state == RECORD_LOST)
		return PAPI_ECLOST;
	since_begin(record->values, record, sample);
	atomic_store_explicit(&record->state, RECORD_ENDED, memory_order_release);
	return PAPI_OK;
}

int PAPI_hl_region_begin(const char *region)
{
	return upmc_papi_begin(region, C_STRING);
}

int PAPI_hl_read(const char *region)
{
	return upmc_papi_read(region, C_STRING);
}

int PAPI_hl_region_end(const char *region)
{
	return upmc_papi_end(region, C_STRING);
}

int PAPI_hl_stop(void)
{
	struct papi_thread *thread = upmc_papi_self;

	if (!thread || !thread->running)
		return PAPI_ENOEVNT;
	upmc_papi_stop_counting(thread);
	return PAPI_OK;
}
