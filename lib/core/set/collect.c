// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Timed collection. */
#include <errno.h>
#include <stdlib.h>

#include <upmc/collect.h>

#include "arch/arch.h"
#include "base/error.h"
#include "set/module.h"
#include "set/set.h"

struct upmc_collector {
	struct upmc_collection result;
	upmc_collect_fn done;
	void *arg;
	uint64_t values[];
};

static int check_collectable(const struct upmc_full_set *full)
{
	if (full->forked)
		return upmc_fail_forked();
	if (full->fallback)
		return upmc_fail(-EOPNOTSUPP, "timed collection needs the module, but %s",
				 full->fallback);
	if (full->sources[UPMC_CLASS_SOFTWARE])
		return upmc_fail(
			-EOPNOTSUPP,
			"the module's timer cannot stop software events; leave them out of a timed collection");
	return 0;
}

int upmc_collect_fd(const struct upmc_set *set)
{
	const struct upmc_full_set *full = upmc_full(set);
	int err;

	err = check_collectable(full);
	if (err)
		return err;
	return upmc_module_fd(full->sources[UPMC_CLASS_HARDWARE]);
}

int upmc_collect(struct upmc_set *set, uint64_t usec, upmc_collect_fn done, void *arg)
{
	struct upmc_full_set *full = upmc_full(set);
	struct upmc_collector *collector = full->collector;
	int err;

	err = upmc_check_idle(full);
	if (err)
		return err;
	err = check_collectable(full);
	if (err)
		return err;
	if (!collector) {
		collector = calloc(1, sizeof(*collector) + full->list->nr * sizeof(uint64_t));
		if (!collector)
			return upmc_no_memory();
		full->collector = collector;
	}
	upmc_epoch_end(set);
	err = upmc_module_collect(full->sources[UPMC_CLASS_HARDWARE], usec);
	upmc_epoch_begin(set);
	if (err)
		return err;

	collector->result = (struct upmc_collection){
		.size = sizeof(collector->result),
		.set = set,
		.opts = &full->opts,
		.requested_us = usec,
		.values = collector->values,
		.nr_events = full->list->nr,
	};
	collector->done = done;
	collector->arg = arg;
	full->collecting = true;
	return 0;
}

/* Ticks come from the module too, so that they stop with the counters. */
static uint64_t elapsed_ticks(const struct upmc_abi_read *read)
{
	return upmc_arch_has_ticks() ? read->elapsed_ticks : read->elapsed_ns;
}

static int unpack(const struct upmc_full_set *set, const struct upmc_abi_read *read,
		  uint64_t *values, unsigned int n)
{
	unsigned int i, slot = 0;

	for (i = 0; i < n; i++) {
		if (set->list->events[i].class == UPMC_CLASS_HARDWARE)
			values[i] = read->values[slot++];
		else if (read->loss)
			values[i] = 0;
		else
			values[i] = elapsed_ticks(read);
	}
	if (read->loss)
		return upmc_fail_loss(read->loss);
	return 0;
}

int upmc_collect_read(const struct upmc_full_set *set, uint64_t *values, unsigned int n)
{
	struct upmc_abi_read read;
	int err;

	err = upmc_module_fetch(set->sources[UPMC_CLASS_HARDWARE], &read, 0);
	if (err)
		return err;
	return unpack(set, &read, values, n);
}

static const struct upmc_collection *record(struct upmc_full_set *set,
					    const struct upmc_abi_read *read)
{
	struct upmc_collector *collector = set->collector;

	collector->result.elapsed_ns = read->elapsed_ns;
	collector->result.error = unpack(set, read, collector->values, set->list->nr);
	return &collector->result;
}

static void finish(struct upmc_full_set *set, const struct upmc_abi_read *read)
{
	if (set->sources[UPMC_CLASS_TICKS])
		upmc_ticks_stop_at(set->sources[UPMC_CLASS_TICKS], elapsed_ticks(read));
	set->collecting = false;
}

int upmc_collect_poll(struct upmc_set *set)
{
	struct upmc_full_set *full = upmc_full(set);
	struct upmc_abi_read read;
	int err;

	if (full->forked)
		return upmc_fail_forked();
	if (!full->collecting)
		return 0;
	err = upmc_module_fetch(full->sources[UPMC_CLASS_HARDWARE], &read, UPMC_READ_CONSUME);
	if (err)
		return err;
	if (read.state != UPMC_STATE_COLLECTED)
		return 0;

	finish(full, &read);
	if (full->collector->done)
		full->collector->done(record(full, &read), full->collector->arg);
	return 1;
}

static int check_collecting(const struct upmc_full_set *set)
{
	if (set->forked)
		return upmc_fail_forked();
	if (!set->collecting)
		return upmc_fail(-EINVAL, "no timed collection is under way");
	return 0;
}

int upmc_collect_peek(struct upmc_set *set, const struct upmc_collection **partial)
{
	struct upmc_full_set *full = upmc_full(set);
	struct upmc_abi_read read;
	int err;

	err = check_collecting(full);
	if (err)
		return err;
	err = upmc_module_fetch(full->sources[UPMC_CLASS_HARDWARE], &read, 0);
	if (err)
		return err;
	*partial = record(full, &read);
	return 0;
}

int upmc_collect_cancel(struct upmc_set *set, const struct upmc_collection **partial)
{
	struct upmc_full_set *full = upmc_full(set);
	struct upmc_source *source = full->sources[UPMC_CLASS_HARDWARE];
	struct upmc_abi_read read;
	int err;

	err = check_collecting(full);
	if (err)
		return err;
	err = source->ops->stop(source);
	if (err)
		return err;
	err = upmc_module_fetch(source, &read, 0);
	if (err)
		return err;
	finish(full, &read);
	if (partial)
		*partial = record(full, &read);
	return 0;
}
