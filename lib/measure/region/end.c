// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reading and leaving regions, also those that are still open at a stop or at the end of a scope. */
#include <errno.h>
#include <pthread.h>

#include "base/error.h"
#include "region/call.h"
#include "region/options.h"
#include "region/output.h"
#include "result/result.h"

void upmc_invalidate(struct upmc_live_thread *thread, struct upmc_node *node)
{
	for (; node->level; node = node->parent)
		node->invalid = true;
	upmc_reset(thread->set);
}

UPMC_ALWAYS_INLINE void read_now(struct upmc_live_thread *thread, uint64_t *now, unsigned int nr)
{
	if (likely(nr) && unlikely(upmc_read(thread->set, now + 1, nr)))
		upmc_invalidate(thread, thread->current);
	now[0] = read_ticks(thread);
}

/* Under the library's lock. */
static pthread_key_t exit_key;
static bool has_exit_key;

static void at_thread_exit(void *unused)
{
	upmc_region_stop();
}

/* The library may be on its way out of memory, so no thread's exit may call it afterwards. */
static void finish(void)
{
	upmc_region_stop();
	if (has_exit_key)
		pthread_key_delete(exit_key);
	has_exit_key = false;
}

struct upmc_live_thread *upmc_enrol(void)
{
	static struct upmc_recorder regions = { .copy = upmc_threads_copy,
						.fork.in_child = upmc_threads_forget,
						.finish = finish };
	struct upmc_live_thread *thread = NULL;

	upmc_lock();
	has_exit_key = has_exit_key || !pthread_key_create(&exit_key, at_thread_exit);
	if (has_exit_key && !upmc_output_add(&regions))
		thread = upmc_thread_get();
	if (thread)
		pthread_setspecific(exit_key, thread);
	upmc_unlock();
	return thread;
}

UPMC_ALWAYS_INLINE void step_out(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_publish(thread->current, node->parent);
	thread->prediction = &node->after_end;
}

UPMC_ALWAYS_INLINE void leave(struct upmc_live_thread *thread, const uint64_t *now, unsigned int nr)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, nr), *outer = upmc_meters(node->parent, nr);
	uint64_t steps = node->call_steps;

	upmc_publish(node->call_steps, steps + 1);
#pragma GCC unroll 5
	for (size_t i = 0; i <= nr; i++) {
		struct upmc_meter *meter = &meters[i];
		uint64_t count = now[i] - node->start[i];
		uint64_t total = meter->total + count;

		if (unlikely(count < meter->min))
			upmc_publish(meter->min, count);
		if (unlikely(count > meter->max))
			upmc_publish(meter->max, count);
		upmc_publish(meter->total, total);
		outer[i].inner += count;
	}
	if (node->children) {
#pragma GCC unroll 5
		for (size_t i = 0; i <= nr; i++)
			upmc_publish(meters[i].settled, meters[i].inner);
	}
	step_out(thread, node);
	upmc_publish(node->call_steps, steps + 2);
}

static RARE int fail_lost(const struct upmc_node *node)
{
	return upmc_fail(-ESTALE,
			 "the counters were lost during region \"%s\", so this call is not counted",
			 node->name);
}

static RARE int fail_refused(struct upmc_live_thread *thread)
{
	return upmc_thread_refuse(thread,
				  upmc_fail(-EINVAL, "the begin of this region \"%s\" was refused",
					    thread->current->name));
}

static RARE int end_irregularly(struct upmc_live_thread *thread)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, thread->nr_events);

	if (node->refused) {
		node->refused--;
		return fail_refused(thread);
	}
	for (size_t i = 0; i <= thread->nr_events; i++)
		meters[i].inner = meters[i].settled;
	node->invalid = false;
	upmc_publish(node->lost, node->lost + 1);
	step_out(thread, node);
	return fail_lost(node);
}

static RARE int fail_outside(struct upmc_live_thread *thread, const char *name, unsigned int n)
{
	int err;

	if (upmc_options_off())
		return n ? upmc_fail(-ENODATA, "UPMC_REGIONS has switched regions off") : 0;
	thread = thread ?: upmc_enrol();
	err = upmc_fail(-ENOENT, "region \"%.255s\" is not open: this thread is in no region",
			name ?: "");
	return thread ? upmc_thread_refuse(thread, err) : err;
}

static RARE int fail_mismatch(struct upmc_live_thread *thread, const char *verb, const char *name)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL,
			  "cannot %s region \"%.200s\": the innermost open region is \"%.200s\"",
			  verb, name ?: "", thread->current->name));
}

static RARE int fail_end(struct upmc_live_thread *thread, const char *name)
{
	struct upmc_node *outer = upmc_find_open(thread, name);

	if (outer)
		outer->abandoned = open_call(outer);
	return fail_mismatch(thread, "end", name);
}

static RARE int fail_too_many(struct upmc_live_thread *thread, unsigned int n)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL, "%u counts were asked for, but this thread's regions have %u", n,
			  thread->nr_events));
}

UPMC_ALWAYS_INLINE int end(struct upmc_live_thread *thread, const char *name, uint64_t *values,
			   unsigned int n, unsigned int nr)
{
	uint64_t now[UPMC_MAX_METRICS];

	read_now(thread, now, nr);
	if (unlikely(!is_named(thread->current, name)))
		return fail_end(thread, name);
	if (unlikely(n > nr))
		return fail_too_many(thread, n);
	if (unlikely(thread->current->irregular))
		return end_irregularly(thread);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - thread->current->start[1 + i];
	leave(thread, now, nr);
	return 0;
}

int upmc_region_end(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return fail_outside(thread, name, 0);
	return WITH_NR_EVENTS(thread, end, thread, name, NULL, 0);
}

int upmc_region_end_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return fail_outside(thread, name, n);
	return end(thread, name, values, n, thread->nr_events);
}

int upmc_region_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	uint64_t now[UPMC_MAX_METRICS];
	struct upmc_node *node;

	if (!thread || !thread->current->level)
		return fail_outside(thread, name, n);
	read_now(thread, now, thread->nr_events);
	node = upmc_find_open(thread, name);
	if (!node)
		return fail_mismatch(thread, "read", name);
	if (n > thread->nr_events)
		return fail_too_many(thread, n);
	if (node == thread->current && node->refused)
		return fail_refused(thread);
	if (node->invalid)
		return fail_lost(node);

	upmc_publish(node->read_steps, node->read_steps + 1);
	for (size_t i = 0; i <= thread->nr_events; i++)
		upmc_publish(upmc_meters(node, thread->nr_events)[i].last_read,
			     now[i] - node->start[i]);
	upmc_publish(node->read_steps, node->read_steps + 1);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - node->start[1 + i];
	return 0;
}

void upmc_unwind_to(struct upmc_live_thread *thread, const struct upmc_node *outer)
{
	while (thread->current != outer) {
		struct upmc_node *node = thread->current;

		node->refused = 0;
		/* A signal handler has called exit() in the middle of this call's end. */
		if (node->call_steps & 1)
			step_out(thread, node);
		else if (upmc_region_end(node->name) == 0)
			upmc_publish(node->unfinished, node->unfinished + 1);
	}
}

void upmc_region_leave(const char *name)
{
	const struct upmc_node *node;

	if (likely(upmc_region_end(name) != -EINVAL))
		return;
	node = upmc_find_open(upmc_this_thread, name);
	if (node) {
		upmc_unwind_to(upmc_this_thread, node);
		upmc_this_thread->current->refused = 0;
		upmc_region_end(name);
	}
}

int upmc_region_stop(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (!thread || !thread->running)
		return upmc_options_off() ?
			       0 :
			       upmc_fail(-ENOENT, "this thread has no regions to stop");
	upmc_unwind_to(thread, thread->root);
	upmc_thread_stop(thread);
	return 0;
}
