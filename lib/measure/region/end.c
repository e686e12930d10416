// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The calls with which a program ends or reads a region, and their errors. */
#include "base/error.h"
#include "region/checkpoint.h"
#include "region/inherited.h"
#include "region/lifetime.h"
#include "region/options.h"
#include "region/unwind.h"
#include "result/result.h"

static RARE int fail_refused(struct upmc_live_thread *thread)
{
	return upmc_thread_refuse(thread,
				  upmc_fail(-EINVAL, "the begin of this region \"%s\" was refused",
					    thread->current->name));
}

/* This end belongs to a begin that was refused, so the region stays open. */
static RARE int end_refused(struct upmc_live_thread *thread)
{
	thread->current->refused--;
	return fail_refused(thread);
}

/* Answers an end or a read of @n counts on a thread that is in no region. */
static RARE int outside_any_region(const char *name, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	int err;

	if (upmc_options_off()) {
		if (n)
			return upmc_fail(-ENODATA, "UPMC_REGIONS has switched regions off");
		return 0;
	}
	/* The report is to mention the error, even if this thread never begins a region. */
	if (!thread)
		thread = upmc_enrol();
	err = upmc_fail(-ENOENT, "region \"%.255s\" is not open: this thread is in no region",
			name ?: "");
	if (thread)
		upmc_thread_refuse(thread, err);
	return err;
}

/* The end of a region that a forked child has inherited is no error, though it gives no counts. */
static RARE int end_outside_any_region(const char *name, unsigned int n)
{
	if (!upmc_end_inherited(name))
		return outside_any_region(name, n);
	if (n)
		return upmc_fail(
			-ECHILD,
			"region \"%s\" began before the fork, so only the parent has its counts",
			name);
	return 0;
}

static RARE int fail_mismatch(struct upmc_live_thread *thread, const char *verb, const char *name)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL,
			  "cannot %s region \"%.200s\": the innermost open region is \"%.200s\"",
			  verb, name ?: "", thread->current->name));
}

/* The innermost region is another one. That is an error, unless the program has jumped out of it. */
static RARE int end_outer(uintptr_t stack, const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *outer;

	if (upmc_unwind_left_scopes(thread, stack, NULL))
		return upmc_region_end_read(name, values, n);
	outer = upmc_find_open(thread, name);
	if (outer)
		outer->abandoned = open_call_number(outer);
	return fail_mismatch(thread, "end", name);
}

static RARE int fail_too_many(struct upmc_live_thread *thread, unsigned int n)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL, "%u counts were asked for, but this thread's regions have %u", n,
			  thread->nr_events));
}

/* Gives the program the first @n counts. The thread has @nr events. */
UPMC_ALWAYS_INLINE int end(struct upmc_live_thread *thread, const char *name, uint64_t *values,
			   unsigned int n, unsigned int nr)
{
	uint64_t now[UPMC_MAX_QUANTITIES];

	read_now(thread, now, nr);
	if (unlikely(!is_named(thread->current, name)))
		return end_outer(upmc_callers_stack(), name, values, n);
	if (unlikely(n > nr))
		return fail_too_many(thread, n);
	if (unlikely(thread->current->refused))
		return end_refused(thread);
	if (unlikely(thread->current->call_is_lost))
		return upmc_drop_call(thread);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - thread->current->start[1 + i];
	finish_call(thread, now, nr, false);
	return 0;
}

int upmc_region_end(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return end_outside_any_region(name, 0);
	if (thread->nr_events == 2)
		return end(thread, name, NULL, 0, 2);
	if (thread->nr_events == 1)
		return end(thread, name, NULL, 0, 1);
	if (thread->nr_events == 4)
		return end(thread, name, NULL, 0, 4);
	if (thread->nr_events == 3)
		return end(thread, name, NULL, 0, 3);
	return end(thread, name, NULL, 0, thread->nr_events);
}

int upmc_region_end_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return end_outside_any_region(name, n);
	return end(thread, name, values, n, thread->nr_events);
}

int upmc_region_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	uint64_t now[UPMC_MAX_QUANTITIES];
	struct upmc_node *node;

	if (!thread || !thread->current->level)
		return outside_any_region(name, n);
	read_now(thread, now, thread->nr_events);
	node = upmc_find_open(thread, name);
	if (!node)
		return fail_mismatch(thread, "read", name);
	if (n > thread->nr_events)
		return fail_too_many(thread, n);
	if (node == thread->current && node->refused)
		return fail_refused(thread);
	if (node->call_is_lost)
		return upmc_fail_lost(node);

	upmc_publish(node->read_steps, node->read_steps + 1);
	for (size_t i = 0; i <= thread->nr_events; i++)
		upmc_publish(upmc_meters(node, thread->nr_events)[i].last_read,
			     now[i] - node->start[i]);
	upmc_publish(node->read_steps, node->read_steps + 1);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - node->start[1 + i];
	return 0;
}
