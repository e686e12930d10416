// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <upmc/region.h>

#include "measure/arguments.h"
#include "measure/file.h"
#include "measure/named.h"
#include "measure/process.h"
#include "measure/thread.h"
#include "set/error.h"
#include "text/escape.h"

#define KNOWN_FLAGS (UPMC_REGION_NO_FILE | UPMC_REGION_QUIET)

/* Guards the variables below, and the lists that process.h names. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *events; /* NULL for the default */
static bool events_fixed;
static char *directory; /* absolute, since the program may change its own before it exits */
static bool file_expected;
static bool forked;

/* Guards @path and keeps an older snapshot from replacing a newer one. Taken before @lock. */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static char path[PATH_MAX];

static _Atomic uint32_t flags;

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void in_child(void)
{
	/* A flush on another thread has no twin here that would unlock. */
	pthread_mutex_init(&flush_lock, NULL);
	path[0] = '\0';
	forked = true;
	upmc_threads_forget();
	upmc_counters_restart();
	upmc_timers_restart();
	upmc_process_unlock();
}

static void handle_fork(void)
{
	pthread_atfork(before_fork, upmc_process_unlock, in_child);
}

void upmc_process_lock(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, handle_fork);
	pthread_mutex_lock(&lock);
}

void upmc_process_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

void upmc_print_error(const char *program, const char *text)
{
	flockfile(stderr);
	fprintf(stderr, "%s: ", program);
	upmc_put_text(stderr, text);
	fputc('\n', stderr);
	funlockfile(stderr);
}

void upmc_warn(const char *format, ...)
{
	char text[2 * UPMC_ERRMSG_SIZE];
	va_list args;

	if (flags & UPMC_REGION_QUIET)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	upmc_print_error("upmc", text);
}

static char *absolute(const char *chosen)
{
	const char *name = upmc_setting(chosen, "UPMC_OUTPUT") ?: "upmc-results";
	char cwd[PATH_MAX], *joined;

	if (name[0] == '/' || !getcwd(cwd, sizeof(cwd)))
		return strdup(name);
	return asprintf(&joined, "%s/%s", strcmp(cwd, "/") ? cwd : "", name) < 0 ? NULL : joined;
}

int upmc_process_expect_file(void)
{
	if (!directory)
		directory = absolute(NULL);
	file_expected = directory;
	return directory ? 0 : upmc_no_memory();
}

int upmc_process_events(const char **list, bool *chosen)
{
	const char *setting = upmc_setting(NULL, "UPMC_EVENTS");

	if (!events_fixed && !events && setting) {
		events = strdup(setting);
		if (!events)
			return upmc_no_memory();
	}
	events_fixed = true;
	*chosen = events;
	*list = events ?: UPMC_DEFAULT_EVENTS;
	return upmc_process_expect_file();
}

static int check_options(const struct upmc_region_opts *opts, const char *output)
{
	const char *list = upmc_setting(opts->events, "UPMC_EVENTS");
	struct upmc_set *set;
	int err;

	if (opts->flags & ~KNOWN_FLAGS)
		return upmc_fail(-EINVAL, "opts.flags has the unknown bits %#x",
				 opts->flags & ~KNOWN_FLAGS);
	if (list && *list) {
		err = upmc_open(&set, list, NULL);
		upmc_close(set);
		if (upmc_list_at_fault(err))
			return err;
	}
	return opts->output ? upmc_make_directory(output) : 0;
}

static int check_unused(void)
{
	return events_fixed ?
		       upmc_fail(-EBUSY, "regions are configured before the first one begins") :
		       0;
}

int upmc_region_configure(const struct upmc_region_opts *opts)
{
	struct upmc_region_opts copy = { 0 };
	char *new_events, *new_directory;
	int err = 0;

	if (opts)
		err = upmc_copy_sized(&copy, sizeof(copy), opts,
				      opts->size ?:
					      upmc_size_through(struct upmc_region_opts, output));
	upmc_process_lock();
	err = err ?: check_unused();
	upmc_process_unlock();
	if (err)
		return err;

	new_events = copy.events ? strdup(copy.events) : NULL;
	new_directory = absolute(copy.output);
	if (!new_directory || (copy.events && !new_events))
		err = upmc_no_memory();
	else
		err = check_options(&copy, new_directory);

	upmc_process_lock();
	err = err ?: check_unused();
	free(err ? new_events : events);
	free(err ? new_directory : directory);
	if (!err) {
		events = new_events;
		directory = new_directory;
		flags = copy.flags;
	}
	upmc_process_unlock();
	return err;
}

/* Makes sure that @path names a file of this process in the directory, and that this exists. */
static int prepare_path(void)
{
	int err;

	upmc_process_lock();
	err = upmc_process_expect_file() ?: upmc_make_directory(directory);
	if (!err && (strncmp(path, directory, strlen(directory)) != 0 || !path[0]))
		err = upmc_unique_path(path, directory);
	upmc_process_unlock();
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

static int flush(bool even_if_blank)
{
	struct upmc_result *result;
	int err;

	pthread_mutex_lock(&flush_lock);
	err = upmc_result_snapshot(&result);
	if (!err && (even_if_blank || !is_blank(result)))
		err = prepare_path() ?: upmc_result_write(result, path);
	pthread_mutex_unlock(&flush_lock);
	upmc_result_free(result);
	return err;
}

int upmc_region_flush(void)
{
	upmc_process_lock(); /* which installs the fork handlers before @flush_lock is ever held */
	upmc_process_unlock();
	return flush(true);
}

/* Unlike an atexit() handler, this follows the program's own, which may still end regions. */
static __attribute__((destructor(101))) void at_exit(void)
{
	bool wanted;

	pthread_mutex_lock(&lock);
	wanted = file_expected && !(flags & UPMC_REGION_NO_FILE);
	pthread_mutex_unlock(&lock);
	if (!wanted)
		return;
	upmc_region_stop();
	/* A child that measured nothing has only its parent's names to report. */
	if (flush(!forked))
		upmc_warn("%s", upmc_errmsg());
}
