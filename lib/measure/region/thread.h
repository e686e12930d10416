/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The regions of one thread. Only that thread writes here, and it takes no lock to do so. What a
 * snapshot may read meanwhile is written with upmc_publish() and read with upmc_peek(), so that a
 * snapshot which sees one write also sees all that the thread wrote before it.
 */
#ifndef UPMC_REGION_THREAD_H
#define UPMC_REGION_THREAD_H

#include <sys/types.h>

#include <upmc/region.h>

#include "region/process.h"
#include "region/stack.h"
#include "region/whereabouts.h"
#include "result/result.h"

/* The library's own calls need not ask whether regions are on. */
#undef upmc_region_begin
#undef upmc_region_end

#define upmc_publish(member, value) __atomic_store_n(&(member), value, __ATOMIC_RELEASE)
#define upmc_peek(member) __atomic_load_n(&(member), __ATOMIC_ACQUIRE)

/* The figures of one quantity in a call path. The first is time, in ticks; the events follow. */
struct upmc_meter {
	uint64_t total; /* of the calls that have ended */
	uint64_t inner; /* what the regions within it counted, also in the open call */
	uint64_t inner_ended; /* the same for the calls that have ended */
	uint64_t min, max, last_read;
};

/* For a scope that lies on a stack of its own, and for one that may outlive its function. */
#define UPMC_FRAME_OF_FIBRE 0
#define UPMC_FRAME_UNKNOWN UINTPTR_MAX

/* The addresses that tell whether the program is still within a scope; see <upmc/scope.h>. */
struct upmc_scope {
	uintptr_t variable, frame, caller;
};

/* A call path. It is open at most once at a time, so it also holds the state of that call. */
struct upmc_node {
	const char *name;
	const char *literal; /* the caller's own string if that can never change, else @name */
	struct upmc_node *parent;
	struct upmc_node *next; /* in the order of creation */
	size_t index; /* in that order */
	unsigned int level; /* 0 for the root, which is no region */
	int first_cpu; /* where its first call began */
	void *children; /* a tsearch() tree */
	/* Predictions: which region came next after this one's latest begin, and after its end. */
	struct upmc_node *after_begin, *after_end;

	bool call_is_lost; /* the counts of the open call were lost */
	/* Begins of this same name that were refused within the open call. Their ends come first. */
	unsigned int refused;
	/*
	 * Sequence counts, for a snapshot. Each rises by one before an end or a read changes the figures
	 * and again after, so it is odd during a change and twice the number of ends or reads otherwise.
	 */
	uint64_t call_steps, read_steps;
	uint64_t lost, unfinished;
	uint64_t abandoned; /* the latest call whose end was refused for open regions within it */
	struct upmc_scope scope; /* of the open call; its variable is 0 if that has none */
	uint64_t in_coroutine; /* how many calls began in one */
	uint64_t start[]; /* for each quantity; the meters and the name follow */
};

static inline struct upmc_meter *upmc_meters(const struct upmc_node *node, size_t nr_events)
{
	return (struct upmc_meter *)&node->start[1 + nr_events];
}

struct upmc_live_thread {
	struct upmc_node *current; /* the innermost open region, or the root */
	struct upmc_node **prediction; /* an after_begin or after_end: what probably begins next */
	/* NULL when stopped or recording time alone. It changes under the library's lock. */
	struct upmc_set *set;
	unsigned int nr_events;
	bool running;
	bool being_copied; /* a snapshot asks it to wait at its next end */
	uint64_t ticks; /* the latest reading */
	struct upmc_stack stack;

	/* See pause.h. A pause ends under the library's lock. */
	bool paused;
	uint64_t paused_at[UPMC_MAX_QUANTITIES];

	struct upmc_node *root, *last;
	size_t nr_nodes;
	unsigned int backends; /* as in struct upmc_counting */
	uint64_t errors;
	char *first_error;

	pid_t tid;
	char name[16];
	/* These, @nr_events and @root are set under the library's lock, before the first region. */
	bool events_known;
	char **events;
	char *note; /* why the thread records time alone, or NULL */

	/* These change under the library's lock, as @running does. */
	struct upmc_place place; /* where it ran until its latest stop */
	struct upmc_whereabouts start; /* of its latest start */

	clockid_t cpu_clock; /* which ends with the thread */
	uint64_t final_cpu_ns; /* 0 until then; under the library's lock */

	/* In a forked child, for the record that its thread had before; see inherited.h. */
	const struct upmc_node *inherited;
	struct upmc_live_thread *before_fork;

	struct upmc_live_thread *next;
};

extern __thread struct upmc_live_thread *upmc_this_thread
	__attribute__((tls_model("initial-exec")));

/* Every thread that has made a region call, also those that have exited. Under the library's lock. */
extern struct upmc_live_thread *upmc_threads;
/* The same for the last ancestor of this process that had any. */
extern struct upmc_live_thread *upmc_parent_threads;

/* Gives upmc_this_thread, which it creates if need be, or NULL without memory. */
struct upmc_live_thread *upmc_thread_get(void);

/* Opens and closes the set of the calling thread. */
int upmc_thread_start(struct upmc_live_thread *thread);
void upmc_thread_stop(struct upmc_live_thread *thread);

struct upmc_node *upmc_node_new(const char *name, unsigned int nr_events);

/* Whether @address is that of a static variable, in the program or in a library. */
bool upmc_is_static(uintptr_t address);

/* Gives the region @name within @parent, or NULL. */
struct upmc_node *upmc_node_child(const struct upmc_node *parent, const char *name);

/* Finds or creates the region @name within the current one. */
int upmc_thread_find(struct upmc_live_thread *thread, const char *name, struct upmc_node **node);

/* Gives the innermost open region of this name, or NULL. */
struct upmc_node *upmc_find_open(const struct upmc_live_thread *thread, const char *name);

/* Records for the report that a call failed with @err and upmc_errmsg(). Returns @err. */
int upmc_thread_refuse(struct upmc_live_thread *thread, int err);

/* Under the library's lock. */
void upmc_threads_copy(struct upmc_snapshot *snapshot);
void upmc_threads_copy_cpu_times(struct upmc_snapshot *snapshot);

/* In a forked child, under the library's lock. */
void upmc_threads_forget(void);

#endif /* UPMC_REGION_THREAD_H */
