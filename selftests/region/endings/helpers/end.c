// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* end HOW: finishes one region, opens two more, and then ends in that way. */
#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/macros.h"

static pthread_barrier_t barrier;

static void in_thread(void *(*run)(void *), void *arg, void (*meanwhile)(pthread_t thread))
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&thread, NULL, run, arg);
	if (meanwhile)
		meanwhile(thread);
	pthread_join(thread, NULL);
}

static int status(void)
{
	return (int)strtol(getenv("STATUS") ?: "0", NULL, 10);
}

static void *exit_later(void *unused)
{
	usleep(20000);
	exit(status());
}

static void thread_exit(void)
{
	in_thread(exit_later, NULL, NULL);
}

static void quickly(void)
{
	quick_exit(status());
}

static void as_daemon(void)
{
	if (daemon(1, 1))
		abort();
}

static void child_first(void)
{
	if (!fork())
		exit(0);
	wait(NULL);
}

static void vanish(void)
{
	_exit(0);
}

static void exec(void)
{
	execl("/bin/true", "true", NULL);
}

static void worker(void)
{
	if (!fork()) {
		upmc_region_begin("work");
		upmc_region_end("work");
		vanish();
	}
	wait(NULL);
}

/* It leaves the session as a daemon does, but ends only after its parent's exit. */
static void child_last(void)
{
	int ends[2];
	char byte;

	if (pipe(ends))
		abort();
	if (fork())
		return;
	setsid();
	close(ends[1]);
	exit((int)read(ends[0], &byte, 1));
}

static void flush(void)
{
	upmc_region_flush();
}

static void flush_and_vanish(void)
{
	flush();
	_exit(0);
}

static void blank_child_flushes(void)
{
	if (!fork()) {
		flush();
		exit(0);
	}
	wait(NULL);
}

/* A stream's buffer is written after all handlers and destructors. */
static ssize_t flush_on_write(void *unused, const char *text, size_t size)
{
	flush();
	return (ssize_t)size;
}

static void flush_last(void)
{
	fputc('x', fopencookie(NULL, "w", (cookie_io_functions_t){ .write = flush_on_write }));
}

static void *flush_forever(void *unused)
{
	for (;;) {
		upmc_region_flush();
		pthread_testcancel();
	}
	return NULL;
}

static void cancel_soon(pthread_t thread)
{
	usleep(5000 + getpid() % 50 * 37);
	pthread_cancel(thread);
}

static void cancel_flush(void)
{
	in_thread(flush_forever, NULL, cancel_soon);
}

static void *stop_and_note(void *stopped)
{
	upmc_region_begin("job");
	pthread_cancel(pthread_self());
	*(int *)stopped = !upmc_region_stop();
	pthread_testcancel();
	return NULL;
}

static void cancel_stop(void)
{
	int stopped = 0;

	in_thread(stop_and_note, &stopped, NULL);
	exit(!stopped);
}

static void exit_soon(void)
{
	signal(SIGALRM, exit); /* NOLINT(bugprone-signal-handler): programs do this */
	ualarm(5000 + getpid() % 50 * 37, 0);
}

static void handler_in_flush(void)
{
	exit_soon();
	flush_forever(NULL);
}

static void handler_in_region(void)
{
	exit_soon();
	for (;;) {
		upmc_region_begin("step");
		upmc_region_end("step");
	}
}

static void close_descriptors(void)
{
	closefrom(3);
	fputs("answer\n", fopen("answer", "w"));
}

static void *plugin;

static void *use_plugin(void *unused)
{
	((void (*)(void))dlsym(plugin, "work"))();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return NULL;
}

static void close_plugin(pthread_t thread)
{
	pthread_barrier_wait(&barrier);
	dlclose(plugin);
	pthread_barrier_wait(&barrier);
}

static void unload(void)
{
	plugin = dlopen(getenv("PLUGIN"), RTLD_NOW);
	in_thread(use_plugin, NULL, close_plugin);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} endings[] = {
		{ "thread_exit", thread_exit },
		{ "quick_exit", quickly },
		{ "daemon", as_daemon },
		{ "child_first", child_first },
		{ "child_last", child_last },
		{ "vanish", vanish },
		{ "exec", exec },
		{ "worker", worker },
		{ "flush", flush },
		{ "flush_and_vanish", flush_and_vanish },
		{ "blank_child_flushes", blank_child_flushes },
		{ "flush_last", flush_last },
		{ "cancel_flush", cancel_flush },
		{ "cancel_stop", cancel_stop },
		{ "handler_in_flush", handler_in_flush },
		{ "handler_in_region", handler_in_region },
		{ "closefrom", close_descriptors },
		{ "unload", unload },
	};

	setlocale(LC_ALL, "");
	if (!strcmp(argv[1], "move")) {
		const struct upmc_region_opts old = { .output = "out-old" },
					      new = { .output = "out" };

		if (upmc_region_configure(&old) || upmc_region_flush() ||
		    upmc_region_configure(&new))
			return 1;
	}
	upmc_region_begin("done");
	upmc_region_end("done");
	upmc_region_begin("open");
	upmc_region_begin("inner");
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!strcmp(argv[1], endings[i].name))
			endings[i].run();
	return status();
}
