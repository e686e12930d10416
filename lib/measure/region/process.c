// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "base/error.h"
#include "base/shield.h"
#include "region/process.h"
#include "result/result.h"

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
	upmc_unlock();
	if (!upmc_result_check(snapshot->result))
		upmc_result_describe(snapshot->result, &snapshot->counting);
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
