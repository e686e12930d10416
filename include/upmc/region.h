/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Named regions, beyond upmc_region_begin() and upmc_region_end() of <upmc.h>. */
#ifndef UPMC_REGION_H
#define UPMC_REGION_H

#include <upmc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_REGION_MAX_DEPTH 256
#define UPMC_REGION_MAX_PATHS 1000000 /* distinct call paths of one thread */

#define UPMC_REGION_NO_FILE (1U << 0)
#define UPMC_REGION_QUIET (1U << 1)
#define UPMC_REGION_NO_CHECKPOINTS (1U << 2)

/**
 * struct upmc_region_opts - what regions count and where they go; all zeros gives the defaults
 * @size: sizeof(struct upmc_region_opts)
 * @flags: With UPMC_REGION_NO_FILE only upmc_region_flush() writes the file, and with
 *	UPMC_REGION_NO_CHECKPOINTS only that and the exit do. UPMC_REGION_QUIET keeps warnings off
 *	standard error.
 * @events: the list, "" for time alone, or NULL for UPMC_EVENTS, else "cycles,instructions"
 * @output: the directory, or NULL for UPMC_OUTPUT, else "upmc-results"
 */
struct upmc_region_opts {
	uint32_t size;
	uint32_t flags;
	const char *events;
	const char *output;
};

/**
 * upmc_region_configure() - set the options of the whole process, before its first region
 * @opts: the options, which are copied
 *
 * Return: 0, -EBUSY after the first region, an error of upmc_open() if the list of events is at
 * fault, or the error of creating the directory.
 */
int upmc_region_configure(const struct upmc_region_opts *opts);

/**
 * upmc_region_read() - read an open region without leaving it
 * @name: the name of a region that this thread is in; the innermost one of that name is read
 * @values: receives the counts of the first @n events since the region began
 * @n: how many; may be 0
 *
 * The result file keeps each region's latest read.
 *
 * Return: 0, -ENOENT if this thread is in no region, -EINVAL if it is not in this one or counts
 * fewer than @n events, -ESTALE if the counters were lost since the region began, or -ENODATA if
 * regions are switched off and @n is not 0.
 */
int upmc_region_read(const char *name, uint64_t *values, unsigned int n);

/**
 * upmc_region_end_read() - leave the innermost region and get this call's counts
 * @name: that region's name
 * @values: receives the counts of the first @n events
 * @n: how many; with 0 this is upmc_region_end()
 *
 * Return: as upmc_region_read(). After -ESTALE the region is left and the call counts as lost;
 * other errors change nothing. A forked child gets -ECHILD, and leaves, if the region began before
 * the fork and @n is not 0.
 */
int upmc_region_end_read(const char *name, uint64_t *values, unsigned int n);

/**
 * upmc_region_set() - get the set that this thread's regions read
 *
 * Return: the set, to read or to ask for names until upmc_region_stop(), or NULL if this thread
 * has not begun a region or records time alone.
 */
struct upmc_set *upmc_region_set(void);

/**
 * upmc_region_stop() - free this thread's counters until it next begins a region
 *
 * What was measured stays. Regions that are still open end here, and are marked as unfinished.
 *
 * Return: 0, or -ENOENT if this thread has begun no region since the last stop.
 */
int upmc_region_stop(void);

/**
 * upmc_region_flush() - write this process's regions, counters and timers now
 *
 * The file holds the calls that have ended, on all threads. Each flush replaces it, as exit does.
 * Until exit has done so, it has the condition "early". Unlike a checkpoint, a flush leaves no flaw
 * on the file, waits for the disk, and counts as work of the regions that are open.
 *
 * Return: 0 or an error of upmc_result_write().
 */
int upmc_region_flush(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifdef UPMC_NO_REGIONS
#include <errno.h>

UPMC_ALWAYS_INLINE int upmc_no_region_call(const void *argument)
{
	(void)argument;
	return 0;
}

UPMC_ALWAYS_INLINE int upmc_no_region_read(const char *name, uint64_t *values, unsigned int n)
{
	(void)name;
	(void)values;
	return n ? -ENODATA : 0;
}

#define upmc_region_configure(...) upmc_no_region_call(__VA_ARGS__)
#define upmc_region_read(...) upmc_no_region_read(__VA_ARGS__)
#define upmc_region_end_read(...) upmc_no_region_read(__VA_ARGS__)
#define upmc_region_set() ((struct upmc_set *)0)
#define upmc_region_stop() upmc_no_region_call("")
#define upmc_region_flush() upmc_no_region_call("")
#endif

#endif /* UPMC_REGION_H */
