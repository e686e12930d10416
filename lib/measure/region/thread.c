// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's life with regions: its set and its errors. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <upmc/events.h>

#include "base/error.h"
#include "base/write_shield.h"
#include "region/options.h"
#include "region/process.h"
#include "region/thread.h"
#include "result/result.h"
#include "text/warn.h"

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
	struct upmc_write_shield shield;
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
	if (!first)
		return;
	upmc_write_shield(&shield);
	upmc_warn("regions record %s: %s", fatal ? "nothing" : "time alone", upmc_errmsg());
	upmc_write_unshield(&shield);
}

/* Gives the list that the program or the environment has chosen, or NULL for the default. */
static int get_chosen_list(const char **list)
{
	int err;

	upmc_lock();
	if (list_error)
		err = upmc_fail(list_error, "%s", list_message);
	else
		err = upmc_options_events(list);
	upmc_unlock();
	return err;
}

/* Gives the events behind the @chosen list, which may have metrics; "" for time alone. */
static int get_events(const char *chosen, const char **events)
{
	const struct upmc_plan *plan;
	int err;

	*events = chosen ?: upmc_default_events(2);
	if (!chosen || !*chosen)
		return 0;
	err = upmc_options_plan(&plan, chosen);
	if (err)
		return err;
	*events = plan->events;
	return 0;
}

/* Leaves *@set NULL if the thread records time alone. */
static int open_set(const struct upmc_live_thread *thread, const char *chosen, const char **events,
		    struct upmc_set **set)
{
	int err = get_events(chosen, events);

	if (err)
		return err;
	if (!**events || (thread->events_known && !thread->nr_events))
		return 0;
	return upmc_open(set, *events, NULL);
}

/* Before its first region, a thread's tree is a root alone. */
static void replace_root(struct upmc_live_thread *thread, struct upmc_node *root)
{
	free(thread->root);
	thread->root = root;
	thread->last = root;
	thread->current = root;
	thread->prediction = &root->after_end;
}

/*
 * Under the library's lock. A thread's first start decides what it counts for good: @events, or
 * for NULL time alone.
 */
static int fix_events(struct upmc_live_thread *thread, const char *events, const char *note)
{
	struct upmc_node *root;
	char **names = NULL;
	int nr = 0;

	if (events) {
		nr = upmc_events_split(events, &names);
		if (nr < 0)
			return nr;
	}
	root = upmc_node_new("", nr);
	if (!root)
		goto free_names;
	if (note) {
		thread->note = strdup(note);
		if (!thread->note)
			goto free_root;
	}
	replace_root(thread, root);
	thread->events = names;
	thread->nr_events = nr;
	thread->events_known = true;
	return 0;

free_root:
	free(root);
free_names:
	free(names);
	return upmc_no_memory();
}

struct upmc_live_thread *upmc_thread_get(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *root;

	if (thread)
		return thread;
	thread = calloc(1, sizeof(*thread));
	root = upmc_node_new("", 0);
	if (!thread || !root) {
		free(thread);
		free(root);
		return NULL;
	}
	replace_root(thread, root);
	thread->tid = gettid();
	thread->stack = upmc_own_stack();
	pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
	prctl(PR_GET_NAME, thread->name);

	upmc_lock();
	upmc_append(threads_tail, thread);
	upmc_nr_records++;
	upmc_unlock();
	upmc_this_thread = thread;
	return thread;
}

int upmc_thread_start(struct upmc_live_thread *thread)
{
	const char *chosen, *events, *note = NULL;
	struct upmc_set *set = NULL;
	int err = get_chosen_list(&chosen);

	if (err)
		return err;
	err = open_set(thread, chosen, &events, &set);
	if (err && thread->events_known)
		return err;
	/* A bad list is an error, but a machine that cannot count still gets its regions timed. */
	if (err) {
		bool fatal = chosen && upmc_list_at_fault(err);

		report_open_error(err, fatal);
		if (fatal)
			return err;
		note = upmc_errmsg();
	}

	upmc_lock();
	if (!thread->events_known) {
		err = fix_events(thread, set ? events : NULL, note);
		if (err) {
			upmc_close(set);
			goto out;
		}
	}
	if (set)
		thread->backends |= 1U << upmc_backend_of(set);
	upmc_whereabouts_start(&thread->start, thread->tid);
	thread->set = set;
	thread->running = true;
	thread->prediction = &thread->root->after_begin;
out:
	upmc_unlock();
	return err;
}

void upmc_thread_stop(struct upmc_live_thread *thread)
{
	upmc_lock();
	upmc_whereabouts_since(&thread->place, &thread->start, thread->tid);
	upmc_close(thread->set);
	thread->set = NULL;
	thread->running = false;
	upmc_unlock();
	/* This prediction stays empty, so the next begin takes the path that starts the thread. */
	thread->prediction = &thread->root->after_end;
}

struct upmc_set *upmc_region_set(void)
{
	return upmc_this_thread ? upmc_this_thread->set : NULL;
}

/* The threads of the parent replace those of earlier ancestors, which stay reachable. */
void upmc_threads_forget(void)
{
	struct upmc_live_thread **tail = &upmc_parent_threads;

	upmc_nr_records = upmc_nr_named;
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
