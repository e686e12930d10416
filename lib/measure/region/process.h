/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What regions, counters and timers share: a place in the result, and hooks for fork and exit. */
#ifndef UPMC_REGION_PROCESS_H
#define UPMC_REGION_PROCESS_H

#include "base/lock.h"
#include "result/conditions.h"

enum upmc_snapshot_kind {
	UPMC_SNAPSHOT_NOW,
	UPMC_SNAPSHOT_CHECKPOINT, /* the same, but the program has not asked for it */
	UPMC_SNAPSHOT_FINAL, /* the process is ending, and with it the regions that are open */
	UPMC_SNAPSHOT_PARENT, /* in a forked child: the regions that had ended before the fork */
};

struct upmc_snapshot {
	enum upmc_snapshot_kind kind;
	struct upmc_result *result;
	struct upmc_counting counting;
	struct upmc_place place;
	uint64_t cpu_ns, children_cpu_ns;
};

/* The regions, the counters or the timers, as a snapshot, a fork and the exit see them. */
struct upmc_recorder {
	/* Under the library's lock: adds what it has recorded to a snapshot. */
	void (*copy)(struct upmc_snapshot *snapshot);
	/* Optional. After all copying, which may take long, and just before the process's time. */
	void (*copy_cpu_times)(struct upmc_snapshot *snapshot);
	/* Forgets what the parent recorded. */
	struct upmc_fork_hook fork;
	/* Optional. On the exiting or unloading thread, before the file is written. */
	void (*finish)(void);

	struct upmc_recorder *next;
};

/* How many records a snapshot would have: threads, their regions, counters and timers. */
extern _Atomic size_t upmc_nr_records;
/* The counters and timers among them, which a forked child keeps. Under the library's lock. */
extern size_t upmc_nr_named;

/* Under the library's lock: adds a recorder to those in use, unless it is among them. */
int upmc_process_add(struct upmc_recorder *recorder);

/* Has each recorder finish. */
void upmc_process_finish(void);

/* Reads them only once, since reading /proc/cpuinfo may interrupt every CPU. It moves no thread. */
const struct upmc_cores *upmc_process_cores(void);

/* As upmc_result_snapshot(). The caller sets @snapshot->kind. */
int upmc_process_snapshot(struct upmc_snapshot *snapshot);

#endif /* UPMC_REGION_PROCESS_H */
