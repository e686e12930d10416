/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * upmc: performance counters read from user mode.
 *
 * A set is a list of events bound to the calling thread or to one CPU. Functions that can fail
 * return 0 or a negative errno, and upmc_errmsg() then gives the cause and the remedy. None of
 * them prints, exits or installs a signal handler.
 */
#ifndef UPMC_H
#define UPMC_H

#include <stdint.h>

#include <upmc/inline.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_VERSION "1.2.0"

#define UPMC_CPU (1U << 0)
#define UPMC_KERNEL (1U << 1)
#define UPMC_NO_USER (1U << 2)
#define UPMC_STOPPED (1U << 3)
#define UPMC_PROCESS (1U << 4)
#define UPMC_COMMANDS (1U << 5)
#define UPMC_INHERIT (1U << 6)

enum upmc_backend_id {
	UPMC_BACKEND_AUTO = 0,
	UPMC_BACKEND_MODULE = 1,
	UPMC_BACKEND_PERF = 2,
};

/**
 * struct upmc_opts - how to open a set; all zeros gives the defaults
 * @size: sizeof(struct upmc_opts)
 * @flags: UPMC_CPU counts all that runs on @cpu instead of the calling thread. UPMC_KERNEL adds
 *	kernel mode and UPMC_NO_USER leaves out user mode, for events without :u or :k.
 *	UPMC_STOPPED waits for upmc_start(). UPMC_PROCESS counts all the threads of the process, and
 *	the children that it starts. UPMC_INHERIT counts the calling thread, and the threads and
 *	children that it starts from now on. UPMC_COMMANDS counts only the programs that the calling
 *	thread starts from now on, each from its exec, and cannot be stopped. The last three go
 *	through perf, and each read is a system call.
 * @cpu: the CPU, with UPMC_CPU
 * @backend: an &enum upmc_backend_id. AUTO obeys the environment variable UPMC_BACKEND, and
 *	without it takes the module if that can serve the set, else perf.
 */
struct upmc_opts {
	uint32_t size;
	uint32_t flags;
	uint32_t cpu;
	uint32_t backend;
};

/**
 * upmc_open() - open a set
 * @set: receives the set, or NULL on failure
 * @events: names separated by commas, such as "cycles,instructions"; one may appear twice
 * @opts: options, or NULL to count this thread in user mode, from zero, starting now
 *
 * Return: 0, -ENOENT for an unknown name, -EOPNOTSUPP for an event that this CPU lacks, -ENODEV
 * without a PMU, -ENOSPC for more events than free counters, -EBUSY if others hold the PMU,
 * -EPERM or -EACCES for a missing privilege, -EXDEV for events that need one core type, -ENXIO
 * for an offline CPU, -E2BIG for a list past the limits, or -EINVAL.
 */
int upmc_open(struct upmc_set **set, const char *events, const struct upmc_opts *opts);

/**
 * upmc_close() - close a set and free its counters
 * @set: a set that no thread is using, or NULL
 *
 * Any thread may close a set. Closing it in a forked child leaves the parent's alone.
 */
void upmc_close(struct upmc_set *set);

/**
 * upmc_start() - resume counting; a running set stays as it is
 * @set: the set
 *
 * Return: 0, -EBUSY during a timed collection, or -ECHILD in a forked child.
 */
int upmc_start(struct upmc_set *set);

/**
 * upmc_stop() - pause counting; the totals stay readable
 * @set: the set
 *
 * Return: 0, -EBUSY during a timed collection, or -ECHILD in a forked child.
 */
int upmc_stop(struct upmc_set *set);

/**
 * upmc_reset() - zero the totals and recover from a loss, without starting or stopping the set
 * @set: the set
 *
 * Return: 0, -ESTALE or -EBUSY while perf still has the counters that it took, -EBUSY during a
 * timed collection, or -ECHILD in a forked child.
 */
int upmc_reset(struct upmc_set *set);

/**
 * upmc_read_relaxed() - read totals, without ordering the read against the code around it
 * @set: the set
 * @values: receives the 64-bit totals of the first @n events; undefined after an error
 * @n: how many; a constant lets the compiler unroll the read
 *
 * The thread that opened a module set of hardware events makes no system call. Other threads,
 * and readers of CPU sets, take a slower path to the same values.
 *
 * Return: 0, -ESTALE after a loss until upmc_reset() succeeds, -ECHILD in a forked child, or
 * -EINVAL if the set has fewer than @n events.
 */
UPMC_INLINE int upmc_read_relaxed(struct upmc_set *set, uint64_t *values, unsigned int n)
{
	uint64_t way;

	if (__builtin_expect(upmc_read_routed(set, values, n, &way), 1))
		return 0;
	if (upmc_may_call(set, n, way))
		return upmc_read_by_call(set, values, n);
	return upmc_read_slow(set, values, n);
}

/**
 * upmc_read() - read totals, after all earlier instructions and before all later ones
 * @set: the set
 * @values: receives the 64-bit totals of the first @n events; undefined after an error
 * @n: how many; a constant lets the compiler unroll the read
 *
 * Return: as upmc_read_relaxed().
 */
UPMC_INLINE int upmc_read(struct upmc_set *set, uint64_t *values, unsigned int n)
{
	int err;

	upmc_fence(set);
	err = upmc_read_relaxed(set, values, n);
	upmc_fence(set);
	return err;
}

/**
 * upmc_begin() - begin an interval, adding as few instructions to it as possible
 * @set: the set
 * @mark: receives the counts at the beginning; a set may have any number of marks
 * @n: how many events; a constant lets the compiler unroll the read
 *
 * It does its checks first and reads the counters last, fenced as in upmc_read().
 *
 * Return: as upmc_read_relaxed(). After an error, upmc_end() of this mark fails too.
 */
UPMC_INLINE int upmc_begin(struct upmc_set *set, struct upmc_mark *mark, unsigned int n)
{
	uint64_t way;

	if (__builtin_expect(upmc_begin_routed(set, mark, n, &way), 1))
		return 0;
	if (upmc_may_call(set, n, way))
		return upmc_begin_by_call(set, mark, n);
	return upmc_begin_slow(set, mark, n);
}

/**
 * upmc_end() - end an interval, and add its counts to sums
 * @set: the set
 * @mark: from upmc_begin(); it stays valid, so it may be ended again
 * @sums: each of the first @n gets its event's count added; after an error none changes
 * @n: how many events; at most as many as upmc_begin() read
 *
 * What lies between this call and the next upmc_begin() is left out of the sums, so the two also
 * make a pause that needs no system call. Any thread may call it, and gets the counts of the
 * thread or CPU that the set counts.
 *
 * Return: as upmc_read_relaxed(), and -EINVAL if the set was reset since the mark was made.
 */
UPMC_INLINE int upmc_end(struct upmc_set *set, struct upmc_mark *mark, uint64_t *sums,
			 unsigned int n)
{
	unsigned int i;
	uint64_t way;

	if (__builtin_expect(!upmc_capture_routed(set, mark->end, n, &way), 0)) {
		if (upmc_may_call(set, n, way))
			return upmc_end_by_call(set, mark, sums, n);
		return upmc_end_slow(set, mark, sums, n, false);
	}
	upmc_arch_fence();
	if (__builtin_expect(!upmc_mark_holds(set, mark, n), 0))
		return upmc_end_slow(set, mark, sums, n, true);
#pragma GCC unroll 8
	for (i = 0; i < n; i++)
		sums[i] += mark->end[i] - mark->begin[i];
	return 0;
}

/**
 * upmc_cycles_raw() - read the cycle counter, with no fence and no check
 * @set: a set with the event "cycles", opened by the calling thread
 *
 * Only the difference between two results means anything, and only if upmc_read() still
 * succeeds afterwards.
 *
 * Return: the counter, or 0 where the set has no "cycles" or cannot be read.
 */
UPMC_INLINE uint64_t upmc_cycles_raw(struct upmc_set *set)
{
	uint64_t cycles;

	if (__builtin_expect(upmc_arch_cycles(set, &cycles), 1))
		return cycles;
	return upmc_cycles_slow(set);
}

/**
 * upmc_switches() - tell whether the thread was switched out between two calls
 * @set: a thread set that the calling thread opened
 *
 * A module set makes no system call for this.
 *
 * Return: a number that changes at each context switch.
 */
uint32_t upmc_switches(const struct upmc_set *set);

/**
 * upmc_num_events() - count a set's events
 * @set: the set
 *
 * Return: their number.
 */
unsigned int upmc_num_events(const struct upmc_set *set);

/**
 * upmc_event_name() - name one event of a set
 * @set: the set
 * @i: the event's position
 *
 * The name is in its clean spelling: without blanks or quotation marks, and in the usual letter
 * case.
 *
 * Return: the name, valid until the set is closed, or NULL past the end.
 */
const char *upmc_event_name(const struct upmc_set *set, unsigned int i);

/**
 * upmc_event_resolved() - tell what an event's name resolved to
 * @set: the set
 * @i: the event's position
 *
 * Return: a description, valid until the set is closed, or NULL past the end.
 */
const char *upmc_event_resolved(const struct upmc_set *set, unsigned int i);

/**
 * upmc_backend() - name the back end that serves a set
 * @set: the set
 *
 * Return: "module" if the module counts the set's hardware events, else "perf".
 */
const char *upmc_backend(const struct upmc_set *set);

/**
 * upmc_fallback_reason() - tell why the module does not serve a set
 * @set: the set
 *
 * Return: one sentence, valid until the set is closed, or NULL if the module serves it.
 */
const char *upmc_fallback_reason(const struct upmc_set *set);

/**
 * upmc_errmsg() - explain this thread's last error
 *
 * Return: one sentence with the cause and the remedy, valid until this thread's next error or
 * its end.
 */
const char *upmc_errmsg(void);

/**
 * upmc_version() - tell which release of the library is running
 *
 * The macro UPMC_VERSION gives the release whose headers the program was compiled with.
 *
 * Return: a constant string of the form "MAJOR.MINOR.PATCH".
 */
const char *upmc_version(void);

/**
 * upmc_region_begin() - enter a named region on this thread
 * @name: at most 255 bytes
 *
 * Regions nest and need no set-up. They count the events in the environment variable UPMC_EVENTS
 * and are written into the directory UPMC_OUTPUT. <upmc/region.h> has the rest.
 *
 * UPMC_REGIONS=off in the environment makes all region calls do nothing. Defining UPMC_NO_REGIONS
 * compiles them away, so that the program needs no library for them.
 *
 * Return: 0 or a negative errno. A begin that fails is still to be matched by an end, which then
 * fails too and changes nothing.
 */
int upmc_region_begin(const char *name);

/**
 * upmc_region_end() - leave the innermost region
 * @name: that region's name
 *
 * About once a second, an end also writes the file, so that the regions survive a process that is
 * killed. No region counts that. It allocates memory, so an end is not for signal handlers.
 *
 * Return: 0, or a negative errno that keeps what was measured so far.
 */
int upmc_region_end(const char *name);

/**
 * UPMC_REGION() - be in a region until the end of the enclosing scope
 * @...: the name, as for upmc_region_begin(); it need not outlive this declaration
 *
 * The region also ends at return, break, goto and a C++ exception, and ends any that were left open
 * within it. If it cannot begin, that is counted as an error, which the report shows. After a
 * longjmp() it ends at the next region call, as unfinished. In a coroutine its calls are marked.
 */
#define UPMC_REGION(...) UPMC_SCOPE(__VA_ARGS__)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#include <upmc/scope.h>

#endif /* UPMC_H */
