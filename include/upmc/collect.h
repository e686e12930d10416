/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Timed collection: count for a fixed time, which a kernel timer ends. It needs the module. */
#ifndef UPMC_COLLECT_H
#define UPMC_COLLECT_H

#include <upmc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * struct upmc_collection - the result of a timed collection
 * @size: of this structure, which may grow
 * @set: the set, whose accessors name the events
 * @opts: the options that it was opened with
 * @requested_us: the time that was asked for
 * @elapsed_ns: the time from starting the counters to stopping them
 * @values: one total per event
 * @nr_events: how many
 * @error: 0, or -ESTALE after a loss; then @values are zero and upmc_errmsg() gives the cause
 *
 * The library owns it, and keeps it until the set's next result, its next collection or its close.
 */
struct upmc_collection {
	uint32_t size;
	struct upmc_set *set;
	const struct upmc_opts *opts;
	uint64_t requested_us;
	uint64_t elapsed_ns;
	const uint64_t *values;
	unsigned int nr_events;
	int error;
};

typedef void (*upmc_collect_fn)(const struct upmc_collection *result, void *arg);

/**
 * upmc_collect() - zero a set, start it for a fixed time, and return at once
 * @set: a module set of hardware events, which "ticks" may join
 * @usec: the time, at least 100; it also passes while the thread sleeps
 * @done: what upmc_collect_poll() calls with the result, or NULL; it may collect again or close
 * @arg: passed to @done
 *
 * The collection lasts until upmc_collect_poll() has delivered it or it is cancelled. The set
 * can be read meanwhile, and is stopped afterwards.
 *
 * Return: 0, -EOPNOTSUPP for other sets, -ERANGE for @usec, -EBUSY during a collection, or
 * -EAGAIN if this user's collections would exceed 10,000 timer expiries a second.
 */
int upmc_collect(struct upmc_set *set, uint64_t usec, upmc_collect_fn done, void *arg);

/**
 * upmc_collect_fd() - get a descriptor for poll() or epoll
 * @set: the set, which keeps the descriptor
 *
 * Return: a descriptor that is readable while a finished collection awaits upmc_collect_poll(),
 * or -EOPNOTSUPP.
 */
int upmc_collect_fd(const struct upmc_set *set);

/**
 * upmc_collect_poll() - deliver a finished collection, without blocking
 * @set: the set
 *
 * Return: 1 if it ran the callback, which happens once per collection, 0 if there was nothing
 * to deliver, or a negative errno.
 */
int upmc_collect_poll(struct upmc_set *set);

/**
 * upmc_collect_peek() - look at a collection without ending it
 * @set: the set
 * @partial: receives the totals so far, and the time at which they were taken
 *
 * The differences between successive results divide a collection into intervals with no gaps.
 *
 * Return: 0, or -EINVAL if no collection is under way.
 */
int upmc_collect_peek(struct upmc_set *set, const struct upmc_collection **partial);

/**
 * upmc_collect_cancel() - end a collection now, without its callback
 * @set: the set
 * @partial: receives what was counted so far; may be NULL
 *
 * Return: 0, or -EINVAL if no collection is under way.
 */
int upmc_collect_cancel(struct upmc_set *set, const struct upmc_collection **partial);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COLLECT_H */
