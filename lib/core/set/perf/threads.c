// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * /proc/self/task is not a list of the live threads. It still has a thread for a while after
 * pthread_join(), and the main thread for good after pthread_exit(). It lacks a thread that is
 * half created, and a reader of it may miss any thread if another one ends meanwhile.
 */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sysfs.h"
#include "set/perf/fork_log.h"
#include "set/perf/threads.h"

#define TASKS "/proc/self/task"
#define PF_EXITING 0x4 /* of the kernel's flags for a task, to which proc(5) refers */

/* Far more CPU time than the kernel takes to create a thread. */
#define CREATION_NS 1000000
/* For how long a thread that is ready to run may be kept from getting that much. */
#define STARVATION_NS (10 * NSEC_PER_SEC)
#define MAX_LOOKS 64

struct status {
	bool has_ended;
	char state;
	size_t nr_threads; /* in the process at one instant, those that have ended included */
};

static int read_status(struct status *status, pid_t tid)
{
	char path[48], flags[16], nr_threads[16], *text;
	const char *fields;
	int err;

	*status = (struct status){ .has_ended = true };
	snprintf(path, sizeof(path), TASKS "/%d/stat", tid);
	err = upmc_read_file(&text, path, 2048);
	if (err == -ENOENT || err == -ESRCH)
		return 0;
	if (err)
		return upmc_fail(err, "cannot read %s: %s", path, strerror(-err));

	/* The thread's name ends at the last parenthesis, and may hold any character. */
	fields = strrchr(text, ')') ?: "";
	if (sscanf(fields,
		   ") %c %*s %*s %*s %*s %*s %15s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %15s",
		   &status->state, flags, nr_threads) == 3) {
		status->has_ended = strtoul(flags, NULL, 10) & PF_EXITING;
		status->nr_threads = strtoul(nr_threads, NULL, 10);
	} else {
		err = upmc_fail(-EIO, "%s has an unknown form", path);
	}
	free(text);
	return err;
}

int upmc_thread_has_ended(pid_t tid)
{
	struct status status;
	int err = read_status(&status, tid);

	if (err)
		return err;
	return status.has_ended;
}

static bool has(const struct census *census, pid_t tid)
{
	for (size_t i = 0; i < census->nr; i++)
		if (census->threads[i].tid == tid)
			return true;
	return false;
}

static int add(struct census *census, pid_t tid)
{
	struct census_thread *threads;

	if (has(census, tid))
		return 0;
	threads = reallocarray(census->threads, census->nr + 1, sizeof(*threads));
	if (!threads)
		return upmc_no_memory();
	threads[census->nr++] = (struct census_thread){ .tid = tid };
	census->threads = threads;
	return 0;
}

int upmc_census_take(struct census *census)
{
	DIR *folder = opendir(TASKS);
	const struct dirent *entry;
	int err = 0;

	*census = (struct census){ 0 };
	if (!folder)
		return upmc_fail(-errno, "cannot list the threads in " TASKS ": %m");
	while (!err && (entry = readdir(folder))) {
		pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (tid)
			err = add(census, tid);
	}
	closedir(folder);
	return err;
}

void upmc_census_free(struct census *census)
{
	for (size_t i = 0; i < census->nr; i++)
		upmc_fork_log_close(census->threads[i].forks);
	free(census->threads);
}

static void let_others_run(void)
{
	const struct timespec moment = { .tv_nsec = 50000 };

	nanosleep(&moment, NULL);
}

/* The clock's ID is what pthread_getcpuclockid() makes of a thread's. Gives 0 if that is gone. */
static uint64_t cpu_ns_of(pid_t tid)
{
	return upmc_clock_ns((clockid_t)(~(unsigned int)tid << 3 | 6));
}

/* Only a privileged or dumpable process may see in which system call a thread is blocked. */
static bool is_blocked_outside_clone(pid_t tid)
{
	char line[16], *end;
	long nr;

	if (!upmc_read_line(line, sizeof(line), TASKS "/%d/syscall", tid))
		return false;
	nr = strtol(line, &end, 10);
	return end != line && nr != SYS_clone && nr != SYS_clone3;
}

/* Within clone(), a thread is either ready to run or in an uninterruptible sleep. */
static bool may_be_creating(const struct census_thread *thread, const struct status *status)
{
	if (status->has_ended || !strchr("RD", status->state))
		return false;
	if (status->state == 'D' && is_blocked_outside_clone(thread->tid))
		return false;
	return cpu_ns_of(thread->tid) < thread->cpu_ns + CREATION_NS;
}

static int await_creation(const struct census_thread *thread)
{
	uint64_t deadline = upmc_clock_ns(CLOCK_MONOTONIC) + STARVATION_NS;

	do {
		struct status status;
		int err = read_status(&status, thread->tid);

		if (err)
			return err;
		if (!may_be_creating(thread, &status))
			return 0;
		let_others_run();
	} while (upmc_clock_ns(CLOCK_MONOTONIC) < deadline);
	return upmc_fail(
		-EAGAIN,
		"thread %d gets no CPU time, and may be starting a thread that the set would miss; open the set before it runs",
		thread->tid);
}

/* A new thread inherits its events well before it is listed, so this waits for any such. */
static int await_creations(struct census *census)
{
	pid_t own = gettid();

	for (size_t i = 0; i < census->nr; i++)
		census->threads[i].cpu_ns = cpu_ns_of(census->threads[i].tid);
	for (size_t i = 0; i < census->nr; i++) {
		int err;

		if (census->threads[i].tid == own)
			continue;
		err = await_creation(&census->threads[i]);
		if (err)
			return err;
	}
	return 0;
}

/* Whether the kernel still counts @tid among our threads, which it may do after it has ended. */
static bool exists(pid_t tid)
{
	return !syscall(SYS_tgkill, getpid(), tid, 0);
}

/* The latest threads are the likeliest to go next, so they are asked for first. */
static void drop_gone_threads(struct census *census)
{
	for (size_t i = census->nr; i--;) {
		if (exists(census->threads[i].tid))
			continue;
		upmc_fork_log_close(census->threads[i].forks);
		census->threads[i] = census->threads[--census->nr];
	}
}

/*
 * A thread that was in the census before the kernel gave their number, and still exists after
 * that, is among that number. If such threads make it up, there was no other.
 */
static int check_number(struct census *census)
{
	struct status own;
	int err;

	err = read_status(&own, gettid());
	if (err)
		return err;
	if (!own.nr_threads)
		return upmc_fail(-ENOENT, TASKS " is of another PID namespace; mount /proc anew");
	drop_gone_threads(census);
	if (census->nr != own.nr_threads)
		return -ESRCH;
	return 0;
}

/* A log takes locked memory, so a thread gets one only when it has run. */
static void watch_busy_threads(struct census *census)
{
	for (size_t i = 0; i < census->nr; i++) {
		struct census_thread *thread = &census->threads[i];

		if (thread->is_watched || cpu_ns_of(thread->tid) == thread->cpu_ns)
			continue;
		thread->forks = upmc_fork_log_open(thread->tid);
		thread->is_watched = true;
	}
}

static int add_logged_threads(struct census *census, struct fork_log *forks)
{
	pid_t tid;

	while ((tid = upmc_fork_log_next(forks))) {
		int err;

		if (!exists(tid))
			continue;
		err = add(census, tid);
		if (err)
			return err;
	}
	return 0;
}

static int look(struct census *census)
{
	for (size_t i = 0; i < census->nr; i++) {
		int err;

		if (!census->threads[i].forks)
			continue;
		err = add_logged_threads(census, census->threads[i].forks);
		if (err)
			return err;
	}
	return check_number(census);
}

/*
 * A new thread of unknown origin may be a brief one, and then it is enough to look again. But there
 * may never be a moment without some brief thread, so from then on we log who starts them.
 */
int upmc_census_confirm(struct census *census)
{
	int err = await_creations(census);

	if (err)
		return err;
	for (int i = 0; i < MAX_LOOKS; i++) {
		err = look(census);
		if (err != -ESRCH)
			return err;
		watch_busy_threads(census);
		let_others_run();
	}
	return -ESRCH;
}
