// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* When the file of regions, counters and timers is written, and where. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/error.h"
#include "base/write_shield.h"
#include "region/exit_status.h"
#include "region/options.h"
#include "region/output.h"
#include "region/stale.h"
#include "result/file.h"
#include "result/result.h"
#include "text/warn.h"

/* The flaw of a file that the program has not asked for, and that nothing has replaced. */
#define UNENDED "is still running, or ended by a signal, exec or _exit()"

/*
 * Guards the file from a snapshot until it is written, so that an older one cannot replace a newer
 * one. It is taken before the library's lock.
 */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;

static __thread bool holds_flush_lock;

/* Under that lock. */
static bool keeps_a_file; /* even a blank one, which must not stay early */
static bool ended; /* the process is ending */

struct file {
	pid_t pid; /* 0 for no file */
	char name[UPMC_UNIQUE_NAME_SIZE];
	struct stat checkpoint; /* of the file, as the latest checkpoint left it */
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
	own = (struct file){ 0 };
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

/* Under the library's lock. */
static int locate(char **path, const struct file *file)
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

/* Makes the directory, and gives the path of @file for the caller to free. */
static int prepare_path(char **path, const struct file *file)
{
	int err;

	upmc_lock();
	err = locate(path, file);
	upmc_unlock();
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
static void mark(const struct upmc_snapshot *snapshot)
{
	struct upmc_result *result = snapshot->result;

	if (snapshot->kind == UPMC_SNAPSHOT_FINAL) {
		if (upmc_exit_status())
			upmc_result_add_condition(result, "flaw", UPMC_FLAW_STATUS "%d",
						  upmc_exit_status());
		return;
	}
	upmc_result_add_condition(result, "early", "true");
	if (snapshot->kind != UPMC_SNAPSHOT_NOW)
		upmc_result_add_condition(result, "flaw", UNENDED);
}

/* The caller frees the result, also after a failure. */
static int take_marked(struct upmc_snapshot *snapshot)
{
	int err = upmc_process_snapshot(snapshot);

	if (err)
		return err;
	mark(snapshot);
	return upmc_result_check(snapshot->result);
}

static int write_checkpoint(const struct upmc_result *result, const char *path)
{
	int err = upmc_result_write_unsynced(result, path);
	struct stat written;

	if (err || stat(path, &written))
		return err;
	upmc_lock();
	own.checkpoint = written;
	upmc_unlock();
	return 0;
}

static int write_own(const struct upmc_snapshot *snapshot)
{
	char *path;
	int err;

	if (!keeps_a_file && is_blank(snapshot->result))
		return 0;
	err = prepare_path(&path, &own);
	if (err)
		return err;
	if (snapshot->kind == UPMC_SNAPSHOT_CHECKPOINT)
		err = write_checkpoint(snapshot->result, path);
	else
		err = upmc_result_write(snapshot->result, path);
	free(path);
	return err;
}

static bool has_left_parent(void)
{
	if (!parents.pid)
		return false;
	if (getsid(0) == getpid())
		return true;
	return kill(parents.pid, 0) != 0;
}

/*
 * daemon() ends the parent with _exit(), which has no hook. So a child that has left its parent's
 * session, or outlived it, writes the parent's regions as they were at the fork. It replaces only a
 * checkpoint from before then, and whatever the parent still writes replaces this in turn.
 */
static int write_for_parent(void)
{
	struct upmc_snapshot snapshot = { .kind = UPMC_SNAPSHOT_PARENT,
					  .counting.pid = parents.pid };
	char *path;
	int err = prepare_path(&path, &parents);

	if (err)
		return err;
	if (!upmc_is_stale(path, &parents.checkpoint))
		goto out;
	err = take_marked(&snapshot);
	if (!err && !is_blank(snapshot.result))
		err = upmc_replace_stale(snapshot.result, path, &parents.checkpoint);
	upmc_result_free(snapshot.result);
out:
	free(path);
	return err;
}

/* Under the lock for flushes. */
static int write_files(enum upmc_snapshot_kind kind)
{
	struct upmc_snapshot snapshot = { .kind = kind, .counting.parent = parents.pid };
	int err = take_marked(&snapshot);

	if (!err)
		err = write_own(&snapshot);
	upmc_result_free(snapshot.result);
	if (!err && has_left_parent())
		err = write_for_parent();
	return err;
}

static void lock_file(void)
{
	upmc_mutex_lock(&flush_lock);
	holds_flush_lock = true;
}

static void unlock_file(void)
{
	holds_flush_lock = false;
	upmc_mutex_unlock(&flush_lock);
}

bool upmc_output_is_writing(void)
{
	return holds_flush_lock;
}

int upmc_output_checkpoint(void)
{
	int err = 0;

	lock_file();
	if (!ended)
		err = write_files(UPMC_SNAPSHOT_CHECKPOINT);
	unlock_file();
	return err;
}

int upmc_region_flush(void)
{
	int err;

	lock_file();
	if (!upmc_options_off())
		keeps_a_file = true;
	/* A later destructor, or a thread that still runs, must not make the file an early one. */
	if (ended)
		err = write_files(UPMC_SNAPSHOT_FINAL);
	else
		err = write_files(UPMC_SNAPSHOT_NOW);
	unlock_file();
	return err;
}

/*
 * At exit, quick_exit() and unloading. Unlike an atexit() handler, a destructor follows the
 * program's own handlers, which may still end regions.
 */
static void at_end(void)
{
	struct upmc_write_shield shield;

	if (!file_expected || upmc_missed_fork())
		return;
	upmc_write_shield(&shield);
	lock_file();
	upmc_process_finish();
	if (upmc_options_want_file()) {
		ended = true;
		/* A child that measured nothing writes no file: it has only its parent's names. */
		if (!forked)
			keeps_a_file = true;
		if (write_files(UPMC_SNAPSHOT_FINAL))
			upmc_warn("%s", upmc_errmsg());
	}
	unlock_file();
	upmc_write_unshield(&shield);
}
