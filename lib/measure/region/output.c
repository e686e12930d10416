// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* When the file of regions, counters and timers is written, and where. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/error.h"
#include "base/shield.h"
#include "region/exit_status.h"
#include "region/options.h"
#include "region/output.h"
#include "result/file.h"
#include "result/result.h"
#include "text/warn.h"

/*
 * Guards the file from a snapshot until it is written, so that an older one cannot replace a newer
 * one. It is taken before the library's lock.
 */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;

/* Both under that lock. */
static bool keeps_a_file; /* even a blank one, which must not stay early */
static bool ended; /* the final snapshot has been taken */

struct file {
	pid_t pid; /* 0 for no file */
	char name[UPMC_UNIQUE_NAME_SIZE];
};

/* This process's file, and that of the last ancestor that had one. Under the library's lock. */
static struct file own, parents;
static _Atomic bool file_expected;
static bool forked;

static void in_child(void)
{
	/* A thread that was flushing does not exist in the child, and so would never unlock. */
	pthread_mutex_init(&flush_lock, NULL);
	if (own.pid)
		parents = own;
	own.pid = 0;
	forked = true;
	keeps_a_file = false;
	ended = false;
}

static __attribute__((destructor(101))) void at_end(void);

/* Under the library's lock. From here on a child gets a file of its own. */
static int expect_file(void)
{
	static struct upmc_fork_hook hook = { .in_child = in_child };

	if (!upmc_options_directory())
		return upmc_no_memory();
	if (!file_expected) {
		if (at_quick_exit(at_end) || upmc_exit_status_watch())
			return upmc_no_memory();
		file_expected = true;
	}
	if (!own.pid) {
		own.pid = getpid();
		upmc_unique_name(own.name);
	}
	return upmc_at_fork(&hook);
}

int upmc_output_add(struct upmc_recorder *recorder)
{
	int err = upmc_process_add(recorder);

	if (err)
		return err;
	return expect_file();
}

/* Under the library's lock: makes the directory, and gives the path of @file for the caller to free. */
static int prepare_path(char **path, const struct file *file)
{
	int err = expect_file();

	if (err)
		return err;
	err = upmc_prepare_directory(upmc_options_directory());
	if (err)
		return err;
	*path = upmc_join_path(upmc_options_directory(), file->name);
	if (!*path)
		return upmc_no_memory();
	return 0;
}

static int write_file(const struct upmc_snapshot *snapshot)
{
	bool is_own = snapshot->kind != UPMC_SNAPSHOT_PARENT;
	char *path;
	int err;

	upmc_lock();
	err = prepare_path(&path, is_own ? &own : &parents);
	upmc_unlock();
	if (err)
		return err;
	if (is_own)
		err = upmc_result_write(snapshot->result, path);
	else
		err = upmc_result_write_new(snapshot->result, path);
	free(path);
	return err;
}

static bool is_blank(const struct upmc_result *result)
{
	for (const struct upmc_counter_result *counter = result->counters; counter;
	     counter = counter->next)
		if (counter->value)
			return false;
	for (const struct upmc_timer_result *timer = result->timers; timer; timer = timer->next)
		if (timer->starts)
			return false;
	return !result->threads;
}

/* Says whether the file has all that the process did, and whether that ended well. */
static int mark(const struct upmc_snapshot *snapshot)
{
	if (snapshot->kind != UPMC_SNAPSHOT_FINAL)
		upmc_result_add_condition(snapshot->result, "early", "true");
	else if (upmc_exit_status())
		upmc_result_add_condition(snapshot->result, "flaw", UPMC_FLAW_STATUS "%d",
					  upmc_exit_status());
	return upmc_result_check(snapshot->result);
}

/* Under the lock for flushes. */
static int write_snapshot(struct upmc_snapshot *snapshot, bool even_if_blank)
{
	int err = upmc_process_snapshot(snapshot);

	if (err)
		return err;
	err = mark(snapshot);
	if (!err && (even_if_blank || !is_blank(snapshot->result)))
		err = write_file(snapshot);
	upmc_result_free(snapshot->result);
	return err;
}

/*
 * daemon() ends the parent with _exit(), which has no hook. So a child that has left its parent's
 * session, or outlived it, writes the parent's file if there is none. Should the parent still
 * write its own, that replaces this one.
 */
static bool must_write_for_parent(void)
{
	if (!parents.pid)
		return false;
	if (getsid(0) == getpid())
		return true;
	return kill(parents.pid, 0) != 0;
}

static int flush(enum upmc_snapshot_kind kind, bool even_if_blank)
{
	struct upmc_snapshot snapshot = { .kind = kind, .counting.parent = parents.pid };
	int err;

	upmc_mutex_lock(&flush_lock);
	/* A later destructor, or a thread that still runs, must not make the file an early one. */
	if (kind == UPMC_SNAPSHOT_FINAL)
		ended = true;
	if (ended)
		snapshot.kind = UPMC_SNAPSHOT_FINAL;
	if (even_if_blank)
		keeps_a_file = true;
	err = write_snapshot(&snapshot, keeps_a_file);
	if (!err && must_write_for_parent()) {
		snapshot = (struct upmc_snapshot){ .kind = UPMC_SNAPSHOT_PARENT,
						   .counting.pid = parents.pid };
		err = write_snapshot(&snapshot, false);
	}
	upmc_mutex_unlock(&flush_lock);
	return err;
}

int upmc_region_flush(void)
{
	return flush(UPMC_SNAPSHOT_NOW, !upmc_options_off());
}

/*
 * At exit, quick_exit() and unloading. Unlike an atexit() handler, a destructor follows the
 * program's own handlers, which may still end regions.
 */
static void at_end(void)
{
	if (!file_expected || upmc_missed_fork())
		return;
	upmc_shield();
	upmc_process_finish();
	if (upmc_options_want_file()) {
		/* A child that measured nothing writes no file: it has only its parent's names. */
		int err = flush(UPMC_SNAPSHOT_FINAL, !forked);

		if (err)
			upmc_warn("%s", upmc_errmsg());
	}
	upmc_unshield();
}
