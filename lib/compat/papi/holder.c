// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which event set holds a thread's counters. A thread has at most one such set. */
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

static __thread struct {
	uint64_t number; /* 0 until it starts a set */
	int holder; /* the handle of the set that it started last */
} self;

bool upmc_papi_holds_counters(const struct papi_set *set)
{
	return self.number && set->thread == self.number;
}

void upmc_papi_close_counters(struct papi_set *set)
{
	upmc_papi_lock();
	upmc_close(set->counters);
	set->counters = NULL;
	set->thread = 0;
	upmc_papi_unlock();
}

void upmc_papi_disown_counters(void)
{
	self.number = 0;
}

int upmc_papi_open_inherited(struct papi_set *set)
{
	int err;

	upmc_papi_lock();
	upmc_papi_close_counters(set);
	err = upmc_papi_group_open(&set->group, &set->counters, UPMC_STOPPED);
	upmc_papi_unlock();
	return err;
}

void upmc_papi_stop_inherited(struct papi_set *set)
{
	upmc_papi_lock();
	upmc_stop(set->counters);
	set->thread = 0;
	upmc_papi_unlock();
}

/* A reset recovers from a loss. It fails in a forked child, which needs counters of its own. */
static int start_inherited(struct papi_set *set)
{
	if (!set->counters || upmc_reset(set->counters)) {
		int err = upmc_papi_open_inherited(set);

		if (err)
			return err;
	}
	return upmc_start(set->counters);
}

static int start_counters(struct papi_set *set)
{
	if (set->group.inherits)
		return start_inherited(set);
	upmc_papi_close_counters(set);
	return upmc_papi_group_open(&set->group, &set->counters, 0);
}

bool upmc_papi_free_counters(void)
{
	bool running = false;
	struct papi_set *set;

	if (!self.number)
		return false;
	upmc_papi_lock();
	set = papi_set_at(self.holder);
	if (set && upmc_papi_holds_counters(set)) {
		running = set->running;
		if (!running)
			upmc_papi_close_counters(set);
	}
	upmc_papi_unlock();
	return running;
}

int upmc_papi_take_counters(struct papi_set *set, int handle)
{
	static uint64_t nr_threads;
	int err;

	if (upmc_papi_free_counters())
		return upmc_papi_fail(PAPI_EISRUN);
	upmc_papi_lock();
	err = start_counters(set);
	if (!self.number)
		self.number = ++nr_threads;
	self.holder = handle;
	if (!err)
		set->thread = self.number;
	upmc_papi_unlock();
	return upmc_papi_status_of(err);
}
