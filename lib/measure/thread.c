// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's life with regions: its set, its errors, its exit. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <upmc/events.h>

#include "measure/conditions.h"
#include "measure/process.h"
#include "measure/result.h"
#include "measure/thread.h"
#include "set/error.h"

__thread struct upmc_live_thread *upmc_this_thread;

/* All under the process lock. */
struct upmc_live_thread *upmc_threads;
static struct upmc_live_thread **threads_tail = &upmc_threads;
static struct upmc_live_thread
	*inherited; /* never freed: the fork may have caught them in mid-change */
static bool warned;
static int list_error; /* the list was found at fault, so no thread need try it again */
static char list_message[UPMC_ERRMSG_SIZE];

static pthread_key_t exit_key;

static void at_thread_exit(void *unused)
{
	upmc_region_stop();
}

static void create_exit_key(void)
{
	pthread_key_create(&exit_key, at_thread_exit);
}

bool upmc_list_at_fault(int err)
{
	return err == -ENOENT || err == -EOPNOTSUPP || err == -ENOSPC || err == -E2BIG ||
	       err == -EINVAL;
}

int upmc_thread_refuse(struct upmc_live_thread *thread, int err)
{
	if (!thread->first_error)
		upmc_publish(thread->first_error, strdup(upmc_errmsg()));
	upmc_publish(thread->errors, thread->errors + 1);
	return err;
}

/* Programs seldom check what a region returns, so the first trouble is also printed. */
static void report_open_error(int err, bool fatal)
{
	bool first;

	upmc_process_lock();
	first = !warned;
	warned = true;
	/* Counters that are taken now may be free later. */
	if (fatal && err != -ENOSPC) {
		list_error = err;
		snprintf(list_message, sizeof(list_message), "%s", upmc_errmsg());
	}
	upmc_process_unlock();
	if (first)
		upmc_warn("regions record %s: %s", fatal ? "nothing" : "time alone", upmc_errmsg());
}

static int get_events(const char **events, bool *chosen)
{
	int err;

	upmc_process_lock();
	err = list_error ? upmc_fail(list_error, "%s", list_message) :
			   upmc_process_events(events, chosen);
	upmc_process_unlock();
	return err;
}

static int first_open(struct upmc_live_thread *thread, const char *events, bool chosen)
{
	int err = upmc_open(&thread->set, events, NULL);

	if (err) {
		bool fatal = chosen && upmc_list_at_fault(err);

		report_open_error(err, fatal);
		if (fatal)
			return err;
		thread->note = strdup(upmc_errmsg());
		return thread->note ? 0 : upmc_no_memory();
	}
	thread->nr_events = upmc_num_events(thread->set);
	err = upmc_events_split(events, &thread->events);
	return err < 0 ? err : 0;
}

static int create_thread(const char *events, bool chosen)
{
	struct upmc_live_thread *thread = calloc(1, sizeof(*thread));
	int err;

	if (!thread)
		return upmc_no_memory();
	err = *events ? first_open(thread, events, chosen) : 0;
	thread->root = err ? NULL : upmc_node_new("", thread->nr_events);
	if (!thread->root) {
		upmc_close(thread->set);
		free(thread->events);
		free(thread->note);
		free(thread);
		return err ?: upmc_no_memory();
	}
	thread->current = thread->root;
	thread->last = thread->root;
	thread->tid = gettid();
	prctl(PR_GET_NAME, thread->name);

	upmc_process_lock();
	upmc_append(threads_tail, thread);
	upmc_process_unlock();
	upmc_this_thread = thread;
	return 0;
}

int upmc_thread_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct upmc_live_thread *thread = upmc_this_thread;
	const char *events = "";
	bool chosen = false;
	int err = get_events(&events, &chosen);

	if (!err && !thread)
		err = create_thread(events, chosen);
	else if (!err && thread->nr_events)
		err = upmc_open(&thread->set, events, NULL);
	if (err)
		return thread ? upmc_thread_refuse(thread, err) : err;

	thread = upmc_this_thread;
	if (thread->set)
		upmc_publish(thread->backends,
			     thread->backends | 1U << upmc_backend_of(thread->set));
	thread->running = true;
	thread->guess = &thread->root->after_begin;
	pthread_once(&once, create_exit_key);
	pthread_setspecific(exit_key, thread);
	return 0;
}

struct upmc_set *upmc_region_set(void)
{
	return upmc_this_thread ? upmc_this_thread->set : NULL;
}

int upmc_region_stop(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (!thread || !thread->running)
		return upmc_fail(-ENOENT, "this thread has no regions to stop");
	while (thread->current->level) {
		struct upmc_node *node = thread->current;

		if (upmc_region_end(node->name) == 0)
			upmc_publish(node->unfinished, node->unfinished + 1);
	}
	upmc_close(thread->set);
	thread->set = NULL;
	thread->running = false;
	/* This guess stays empty, so the next begin takes the path that starts the thread. */
	thread->guess = &thread->root->after_end;
	return 0;
}

void upmc_threads_forget(void)
{
	*threads_tail = inherited;
	inherited = upmc_threads;
	upmc_threads = NULL;
	threads_tail = &upmc_threads;
	upmc_this_thread = NULL;
}
