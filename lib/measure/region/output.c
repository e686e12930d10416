// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* When the file of regions, counters and timers is written, and where. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/error.h"
#include "base/shield.h"
#include "region/options.h"
#include "region/output.h"
#include "result/file.h"
#include "result/result.h"
#include "text/warn.h"

/* Keeps an older snapshot from replacing a newer one. It is taken before the library's lock. */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;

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
}

static __attribute__((destructor(101))) void at_end(void);

/* Under the library's lock. From here on a child gets a file of its own. */
static int expect_file(void)
{
	static struct upmc_fork_hook hook = { .in_child = in_child };

	if (!upmc_options_directory() || (!file_expected && at_quick_exit(at_end)))
		return upmc_no_memory();
	file_expected = true;
	if (!own.pid) {
		own.pid = getpid();
		upmc_unique_name(own.name);
	}
	return upmc_at_fork(&hook);
}

int upmc_output_add(struct upmc_recorder *recorder)
{
	return upmc_process_add(recorder) ?: expect_file();
}

static int write_file(const struct upmc_snapshot *snapshot)
{
	bool is_own = snapshot->kind != UPMC_SNAPSHOT_PARENT;
	char *path = NULL;
	int err;

	upmc_lock();
	err = expect_file() ?: upmc_prepare_directory(upmc_options_directory());
	if (!err)
		path = upmc_join_path(upmc_options_directory(), is_own ? own.name : parents.name);
	upmc_unlock();
	if (!path)
		return err ?: upmc_no_memory();
	err = (is_own ? upmc_result_write : upmc_result_write_new)(snapshot->result, path);
	free(path);
	return err;
}

static bool is_blank(const struct upmc_result *result)
{
	const struct upmc_counter_result *counter = result->counters;
	const struct upmc_timer_result *timer = result->timers;

	while (counter && !counter->value)
		counter = counter->next;
	while (timer && !timer->starts)
		timer = timer->next;
	return !result->threads && !counter && !timer;
}

static int flush(enum upmc_snapshot_kind kind, bool even_if_blank)
{
	struct upmc_snapshot snapshot = { .kind = kind };
	int err;

	if (kind == UPMC_SNAPSHOT_PARENT)
		snapshot.counting.pid = parents.pid;
	else
		snapshot.counting.parent = parents.pid;
	upmc_mutex_lock(&flush_lock);
	err = upmc_process_snapshot(&snapshot);
	if (!err && (even_if_blank || !is_blank(snapshot.result)))
		err = write_file(&snapshot);
	upmc_result_free(snapshot.result);
	upmc_mutex_unlock(&flush_lock);
	return err;
}

/*
 * daemon() ends the parent with _exit(), which has no hook. So a child that has left its parent's
 * session, or outlived it, writes the parent's file if there is none. Should the parent still
 * write its own, that replaces this one.
 */
static int flush_for_parent(void)
{
	if (!parents.pid || (getsid(0) != getpid() && !kill(parents.pid, 0)))
		return 0;
	return flush(UPMC_SNAPSHOT_PARENT, false);
}

int upmc_region_flush(void)
{
	return flush(UPMC_SNAPSHOT_NOW, !upmc_options_off()) ?: flush_for_parent();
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
	/* A child that measured nothing has only its parent's names to report. */
	if (upmc_options_want_file() && (flush(UPMC_SNAPSHOT_FINAL, !forked) || flush_for_parent()))
		upmc_warn("%s", upmc_errmsg());
	upmc_unshield();
}
