// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's life with regions: its set and its errors. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <upmc/events.h>

#include "region/options.h"
#include "text/warn.h"
#include "region/process.h"
#include "result/result.h"
#include "region/thread.h"
#include "base/error.h"

__thread struct upmc_live_thread *upmc_this_thread;

/* All under the library's lock. */
struct upmc_live_thread *upmc_threads;
static struct upmc_live_thread **threads_tail = &upmc_threads;
struct upmc_live_thread *upmc_parent_threads;
/* No ancestor's threads are freed, because the fork may have interrupted a change to one. */
static struct upmc_live_thread *older_threads;
static bool warned;
static int list_error; /* the list was found at fault, so no thread need try it again */
static char list_message[UPMC_ERRMSG_SIZE];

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

	upmc_lock();
	first = !warned;
	warned = true;
	/* Counters that are taken now may be free later. */
	if (fatal && err != -ENOSPC) {
		list_error = err;
		snprintf(list_message, sizeof(list_message), "%s", upmc_errmsg());
	}
	upmc_unlock();
	if (first)
		upmc_warn("regions record %s: %s", fatal ? "nothing" : "time alone", upmc_errmsg());
}

static int get_events(const char **events, bool *chosen)
{
	int err;

	upmc_lock();
	err = list_error ? upmc_fail(list_error, "%s", list_message) : upmc_options_events(events);
	upmc_unlock();
	*chosen = *events;
	if (!*chosen)
		*events = upmc_default_events(2);
	return err;
}

/* Under the library's lock. The first set that opens, or fails for good, decides what is counted. */
static int settle(struct upmc_live_thread *thread, const char *events, const char *note)
{
	int nr = thread->set ? upmc_events_split(events, &thread->events) : 0;
	struct upmc_node *root = nr < 0 ? NULL : upmc_node_new("", nr);

	thread->note = root && note ? strdup(note) : NULL;
	if (!root || (note && !thread->note)) {
		free(thread->events);
		thread->events = NULL;
		free(root);
		return nr < 0 ? nr : upmc_no_memory();
	}
	free(thread->root);
	thread->root = root;
	thread->last = root;
	thread->current = root;
	thread->prediction = &root->after_end;
	thread->nr_events = nr;
	thread->settled = true;
	return 0;
}

struct upmc_live_thread *upmc_thread_get(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (thread)
		return thread;
	thread = calloc(1, sizeof(*thread));
	if (thread)
		thread->root = upmc_node_new("", 0);
	if (!thread || !thread->root) {
		free(thread);
		return NULL;
	}
	thread->current = thread->root;
	thread->prediction = &thread->root->after_end;
	thread->tid = gettid();
	prctl(PR_GET_NAME, thread->name);

	upmc_lock();
	upmc_append(threads_tail, thread);
	upmc_unlock();
	upmc_this_thread = thread;
	return thread;
}

int upmc_thread_start(struct upmc_live_thread *thread)
{
	const char *events = "", *note = NULL;
	const struct upmc_plan *plan;
	struct upmc_set *set = NULL;
	bool chosen = false;
	int err = get_events(&events, &chosen);

	if (err)
		return err;
	if (chosen && *events) {
		err = upmc_options_plan(&plan, events);
		events = err ? events : plan->events;
	}
	if (!err && (thread->settled ? thread->nr_events > 0 : *events != '\0'))
		err = upmc_open(&set, events, NULL);
	if (err && !thread->settled) {
		bool fatal = chosen && upmc_list_at_fault(err);

		report_open_error(err, fatal);
		note = upmc_errmsg();
		err = fatal ? err : 0;
	}
	if (err)
		return err;

	upmc_lock();
	thread->set = set;
	err = thread->settled ? 0 : settle(thread, events, note);
	if (err) {
		upmc_thread_stop(thread);
	} else {
		thread->backends |= set ? 1U << upmc_backend_of(set) : 0;
		thread->running = true;
		thread->prediction = &thread->root->after_begin;
	}
	upmc_unlock();
	return err;
}

void upmc_thread_stop(struct upmc_live_thread *thread)
{
	upmc_lock();
	upmc_close(thread->set);
	thread->set = NULL;
	upmc_unlock();
	thread->running = false;
	/* This prediction stays empty, so the next begin takes the path that starts the thread. */
	thread->prediction = &thread->root->after_end;
}

struct upmc_set *upmc_region_set(void)
{
	return upmc_this_thread ? upmc_this_thread->set : NULL;
}

void upmc_threads_forget(void)
{
	struct upmc_live_thread **tail = &upmc_parent_threads;

	if (upmc_threads) {
		while (*tail)
			tail = &(*tail)->next;
		*tail = older_threads;
		older_threads = upmc_parent_threads;
		upmc_parent_threads = upmc_threads;
	}
	upmc_threads = NULL;
	threads_tail = &upmc_threads;
	upmc_this_thread = NULL;
}
