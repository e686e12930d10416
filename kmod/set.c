// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What can be done with a set. The callers hold its mutex. */
#include "call.h"
#include "registry.h"
#include "set.h"

static int start(struct upmc_set *set, void *unused)
{
	if (set->state == UPMC_STATE_COLLECTING)
		return -EBUSY;
	upmc_set_state(set, UPMC_STATE_RUNNING);
	return 0;
}

int upmc_set_start(struct upmc_set *set)
{
	return upmc_call(set, start, NULL);
}

static int stop(struct upmc_set *set, void *unused)
{
	if (unlikely(set->state == UPMC_STATE_COLLECTING))
		upmc_context_end_collection(set, UPMC_STATE_STOPPED);
	else
		upmc_set_state(set, UPMC_STATE_STOPPED);
	return 0;
}

void upmc_set_stop(struct upmc_set *set)
{
	/* A collection may end meanwhile, but only the holder of the mutex can begin one. */
	bool was_collecting = READ_ONCE(set->state) == UPMC_STATE_COLLECTING;

	upmc_call(set, stop, NULL);
	if (was_collecting)
		hrtimer_cancel(&set->collection.timer);
}

/* Does the part of zeroing a set that may sleep, and so comes before upmc_context_zero(). */
int upmc_set_prepare_zeroing(struct upmc_set *set)
{
	int err;

	/* Only the holder of the mutex can begin a collection. */
	if (READ_ONCE(set->state) == UPMC_STATE_COLLECTING)
		return -EBUSY;
	if (!upmc_pmu.prepare)
		return 0;
	mutex_lock(&upmc_lock);
	err = upmc_pmu.prepare();
	mutex_unlock(&upmc_lock);
	return err;
}

static int reset(struct upmc_set *set, void *unused)
{
	return upmc_context_zero(set);
}

int upmc_set_reset(struct upmc_set *set)
{
	int err;

	err = upmc_set_prepare_zeroing(set);
	if (err)
		return err;
	return upmc_call(set, reset, NULL);
}

static int read(struct upmc_set *set, void *arg)
{
	struct upmc_abi_read *result = arg;
	unsigned int i;

	upmc_context_sample(set);
	if (set->state == UPMC_STATE_COLLECTING)
		upmc_context_time_collection(set);
	result->state = set->state;
	result->loss = set->page->loss;
	result->elapsed_ns = set->collection.elapsed_ns;
	result->elapsed_ticks = set->collection.elapsed_ticks;
	if (result->loss)
		return 0;
	for (i = 0; i < set->hw.nr; i++)
		result->values[i] = set->page->base[i] + set->hw.pmcs[i].raw;
	return 0;
}

void upmc_set_read(struct upmc_set *set, struct upmc_abi_read *result)
{
	memset(result->values, 0, sizeof(result->values));
	upmc_call(set, read, result);
}
