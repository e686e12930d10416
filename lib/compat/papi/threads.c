// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The threads that have begun a PAPI region, from the first begin through fork() to exit. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/shield.h"
#include "papi/hardware.h"
#include "papi/hl.h"
#include "papi/thread_counters.h"

__thread struct papi_thread *upmc_papi_self;

/* Guards @threads, @nr_threads and @nr_inherited. It is held across fork(). */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct papi_thread **threads;
static size_t nr_threads;
static size_t nr_inherited; /* the first ones are the parent's, and are not written again */

static pthread_key_t exit_key;
static _Atomic bool ready;

static __attribute__((destructor)) void write_at_exit(void);

static void before_fork(void)
{
	upmc_mutex_lock(&lock);
}

static void after_fork(void)
{
	upmc_mutex_unlock(&lock);
}

static void in_child(void)
{
	upmc_papi_self = NULL;
	nr_inherited = nr_threads;
	after_fork();
}

static void thread_exit(void *unused)
{
	if (upmc_papi_self && upmc_papi_self->running)
		upmc_papi_stop_counting(upmc_papi_self);
}

void upmc_papi_stop_at_thread_exit(void)
{
	pthread_setspecific(exit_key, upmc_papi_self);
}

static bool hook_fork_and_exits(void)
{
	if (pthread_key_create(&exit_key, thread_exit))
		return false;
	if (pthread_atfork(before_fork, after_fork, in_child))
		return false;
	return at_quick_exit(write_at_exit) == 0;
}

static void set_up(void)
{
	ready = hook_fork_and_exits();
	PAPI_library_init(PAPI_VER_CURRENT);
	/* The file names the CPU, and is written when little of the program is left. */
	upmc_papi_hardware();
	upmc_papi_choose_events();
	upmc_papi_choose_directory();
}

static bool add_thread(struct papi_thread *thread)
{
	struct papi_thread **array;

	upmc_mutex_lock(&lock);
	array = threads;
	/* The array doubles each time that its length reaches a power of two. */
	if (!(nr_threads & (nr_threads - 1)))
		array = reallocarray(threads, MAX(2 * nr_threads, 1), sizeof(struct papi_thread *));
	if (array) {
		threads = array;
		threads[nr_threads++] = thread;
	}
	upmc_mutex_unlock(&lock);
	return array != NULL;
}

/* Returns the calling thread's new state, or NULL without memory. */
struct papi_thread *upmc_papi_register_thread(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct papi_thread *thread;

	upmc_shield();
	pthread_once(&once, set_up);
	upmc_unshield();
	if (!ready)
		return NULL;
	thread = calloc(1, sizeof(*thread));
	if (!thread)
		return NULL;
	thread->tid = gettid();
	if (!add_thread(thread)) {
		free(thread);
		return NULL;
	}
	upmc_papi_self = thread;
	return thread;
}

static int by_tid(const void *a, const void *b)
{
	return (*(struct papi_thread *const *)a)->tid - (*(struct papi_thread *const *)b)->tid;
}

static void warn_of_missing(struct papi_thread *const *own, size_t nr)
{
	const struct papi_record *example = NULL;
	size_t missing = 0;

	for (size_t i = 0; i < nr; i++) {
		for (const struct papi_record *record = own[i]->first; record;
		     record = record->next) {
			if (record->state == RECORD_ENDED)
				continue;
			if (!example)
				example = record;
			missing++;
		}
	}
	if (example)
		upmc_papi_warn(papi_record_name(example),
			       "is left out, as it %s; regions left out in all: %zu",
			       example->state == RECORD_LOST ? "had no counters" : "never ended",
			       missing);
}

/* A destructor runs after the program's atexit() handlers, which may still end regions. */
static void write_at_exit(void)
{
	if (!ready)
		return;
	upmc_mutex_lock(&lock);
	pthread_key_delete(exit_key); /* the library may be about to be unloaded */
	if (nr_threads > nr_inherited) {
		struct papi_thread **own = threads + nr_inherited;
		size_t nr = nr_threads - nr_inherited;

		/* Threads are numbered in the order of their creation, not of their first begins. */
		qsort(own, nr, sizeof(struct papi_thread *), by_tid);
		warn_of_missing(own, nr);
		upmc_papi_write_file(own, nr);
		if (getenv("PAPI_REPORT")) {
			fputs("\nPAPI-HL Output:\n", stdout);
			upmc_papi_put_json(stdout, own, nr);
		}
	}
	upmc_mutex_unlock(&lock);
}
