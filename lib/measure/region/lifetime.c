// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pthread.h>

#include "base/clock.h"
#include "base/error.h"
#include "region/checkpoint.h"
#include "region/inherited.h"
#include "region/lifetime.h"
#include "region/options.h"
#include "region/output.h"
#include "region/unwind.h"

/* Under the library's lock. */
static pthread_key_t exit_key;
static bool has_exit_key;

static void at_thread_exit(void *unused)
{
	upmc_region_stop();
	/* In a forked child, the key may still hold the parent's record. */
	if (!upmc_this_thread)
		return;
	upmc_lock();
	upmc_this_thread->final_cpu_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	upmc_unlock();
}

/* The library may be about to be unloaded, so no thread's exit may call it afterwards. */
static void finish(void)
{
	upmc_region_stop();
	if (has_exit_key)
		pthread_key_delete(exit_key);
	has_exit_key = false;
}

static void in_child(void)
{
	upmc_inherit_open_regions();
	upmc_threads_forget();
	upmc_checkpoints_forget();
}

struct upmc_live_thread *upmc_enrol(void)
{
	static struct upmc_recorder regions = { .copy = upmc_threads_copy,
						.copy_cpu_times = upmc_threads_copy_cpu_times,
						.fork.in_child = in_child,
						.finish = finish };
	struct upmc_live_thread *thread = NULL;

	upmc_lock();
	if (!has_exit_key && pthread_key_create(&exit_key, at_thread_exit))
		goto out;
	has_exit_key = true;
	if (upmc_output_add(&regions))
		goto out;
	thread = upmc_thread_get();
	if (thread)
		pthread_setspecific(exit_key, thread);
out:
	upmc_unlock();
	return thread;
}

int upmc_region_stop(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (!thread || !thread->running) {
		if (upmc_options_off())
			return 0;
		return upmc_fail(-ENOENT, "this thread has no regions to stop");
	}
	upmc_unwind_to(thread, thread->root);
	upmc_thread_stop(thread);
	return 0;
}
