// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/shield.h"
#include "region/process.h"
#include "result/result.h"

_Atomic size_t upmc_nr_records;
size_t upmc_nr_named;

/* Under the library's lock. */
static struct upmc_recorder *recorders;

int upmc_process_add(struct upmc_recorder *recorder)
{
	struct upmc_recorder **link = &recorders;

	while (*link && *link != recorder)
		link = &(*link)->next;
	*link = recorder;
	return upmc_at_fork(&recorder->fork);
}

void upmc_process_finish(void)
{
	upmc_lock();
	for (const struct upmc_recorder *recorder = recorders; recorder; recorder = recorder->next)
		if (recorder->finish)
			recorder->finish();
	upmc_unlock();
}

/* Under the library's lock. The threads come first, so that they never add up to more. */
static void take_cpu_times(struct upmc_snapshot *snapshot)
{
	for (const struct upmc_recorder *recorder = recorders; recorder; recorder = recorder->next)
		if (recorder->copy_cpu_times)
			recorder->copy_cpu_times(snapshot);
	snapshot->cpu_ns = upmc_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	snapshot->children_cpu_ns = upmc_children_cpu_ns();
}

static struct upmc_cores cores;

static void read_cores(void)
{
	static const cpu_set_t none;

	upmc_cores_read(&cores, &none);
}

const struct upmc_cores *upmc_process_cores(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_cores);
	return &cores;
}

static void describe(struct upmc_snapshot *snapshot)
{
	struct upmc_result *result = snapshot->result;

	/* The program has not asked for these, so they must not disturb it. */
	if (snapshot->kind == UPMC_SNAPSHOT_CHECKPOINT || snapshot->kind == UPMC_SNAPSHOT_PARENT)
		snapshot->counting.known_cores = upmc_process_cores();
	upmc_result_describe(result, &snapshot->counting);
	if (snapshot->kind == UPMC_SNAPSHOT_PARENT)
		return;
	upmc_result_add_condition(result, "cpu_ns", "%" PRIu64, snapshot->cpu_ns);
	upmc_result_add_condition(result, "children_cpu_ns", "%" PRIu64, snapshot->children_cpu_ns);
}

int upmc_process_snapshot(struct upmc_snapshot *snapshot)
{
	int err;

	snapshot->result = upmc_result_new();
	if (!snapshot->result)
		return upmc_no_memory();
	upmc_shield();
	upmc_lock();
	for (const struct upmc_recorder *recorder = recorders; recorder; recorder = recorder->next)
		recorder->copy(snapshot);
	/* A child cannot read its parent's clocks. */
	if (snapshot->kind != UPMC_SNAPSHOT_PARENT)
		take_cpu_times(snapshot);
	upmc_unlock();
	if (!upmc_result_check(snapshot->result))
		describe(snapshot);
	err = upmc_result_check(snapshot->result);
	if (err) {
		upmc_result_free(snapshot->result);
		snapshot->result = NULL;
	}
	upmc_unshield();
	return err;
}

int upmc_result_snapshot(struct upmc_result **result)
{
	struct upmc_snapshot snapshot = { .kind = UPMC_SNAPSHOT_NOW };
	int err = upmc_process_snapshot(&snapshot);

	*result = snapshot.result;
	return err;
}
