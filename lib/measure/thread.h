/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The regions of one thread. Only that thread writes here, and it takes no lock to do so. What a
 * snapshot may read meanwhile is written with upmc_publish() and read with upmc_peek().
 */
#ifndef UPMC_MEASURE_THREAD_H
#define UPMC_MEASURE_THREAD_H

#include <sys/types.h>

#include <upmc/region.h>

#define upmc_publish(member, value) __atomic_store_n(&(member), value, __ATOMIC_RELEASE)
#define upmc_peek(member) __atomic_load_n(&(member), __ATOMIC_ACQUIRE)

/* One metric of a call path. The first metric is time, in ticks; the events follow. */
struct upmc_meter {
	uint64_t total;
	uint64_t inner; /* what the regions within it took, also in the open call */
	uint64_t settled; /* the part of @inner that is in @total */
	uint64_t min, max, last_read;
};

/* A call path. It is open at most once at a time, so it also holds the state of that call. */
struct upmc_node {
	const char *name;
	const char *literal; /* the caller's own string if that can never change, else @name */
	struct upmc_node *parent;
	struct upmc_node *next; /* in the order of creation */
	size_t index; /* in that order */
	unsigned int level; /* 0 for the root, which is no region */
	void *children; /* a tsearch() tree */
	/* The regions that last began just after this one began, and just after it ended. */
	struct upmc_node *after_begin, *after_end;

	bool spoiled; /* the counters were lost during the open call */
	unsigned int sequence; /* odd while the figures below change */
	uint64_t calls, lost, unfinished, reads;
	uint64_t start[]; /* per metric; the meters and the name follow */
};

static inline struct upmc_meter *upmc_meters(const struct upmc_node *node, size_t nr_events)
{
	return (struct upmc_meter *)&node->start[1 + nr_events];
}

struct upmc_live_thread {
	struct upmc_node *current; /* the innermost open region, or the root */
	struct upmc_node **guess; /* an after_begin or after_end: what probably begins next */
	struct upmc_set *set; /* NULL when stopped or recording time alone */
	unsigned int nr_events;
	bool running;
	uint64_t ticks; /* the latest reading */

	struct upmc_node *root, *last;
	size_t nr_nodes;
	unsigned int backends; /* as in struct upmc_counting */
	uint64_t errors;
	char *first_error;

	/* These are set before the thread is listed. */
	pid_t tid;
	char name[16];
	char **events;
	char *note;

	struct upmc_live_thread *next;
};

extern __thread struct upmc_live_thread *upmc_this_thread
	__attribute__((tls_model("initial-exec")));

/* Every thread that has begun a region, also those that have exited. Under the process lock. */
extern struct upmc_live_thread *upmc_threads;

/* Whether an error of upmc_open() calls for another list, rather than for another machine. */
bool upmc_list_at_fault(int err);

/* Makes upmc_this_thread a running thread. */
int upmc_thread_start(void);

struct upmc_node *upmc_node_new(const char *name, unsigned int nr_events);

/* Finds or creates the region @name within the current one. */
int upmc_thread_find(struct upmc_live_thread *thread, const char *name, struct upmc_node **node);

/* Records for the report that a call failed with @err and upmc_errmsg(). Returns @err. */
int upmc_thread_refuse(struct upmc_live_thread *thread, int err);

/* In a forked child, under the process lock. */
void upmc_threads_forget(void);

#endif /* UPMC_MEASURE_THREAD_H */
