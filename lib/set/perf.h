/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The perf_event source: one pinned group, which perf counts whole or not at all. */
#ifndef UPMC_SET_PERF_H
#define UPMC_SET_PERF_H

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdatomic.h>

#include "set/source.h"

enum perf_loss {
	PERF_LOSS_NONE,
	PERF_LOSS_CROWDED, /* perf found no counters for the group */
	PERF_LOSS_CORE_TYPE, /* the thread ran where the group's PMU is not */
	PERF_LOSS_OFFLINE,
};

struct perf_source {
	struct upmc_source source;
	int cpu;
	unsigned int nr; /* events */
	unsigned int nr_fds; /* the events, the leader first, then a CPU group's sentinel */
	int fds[UPMC_MAX_EVENTS + 1];
	unsigned int nr_pages; /* @nr where the owner may read the registers, else 0 */
	struct perf_event_mmap_page *pages[UPMC_MAX_EVENTS];

	pthread_mutex_t lock; /* guards @started, and keeps start, stop and reset apart */
	bool started;
	_Atomic enum perf_loss loss;
	/* For how long the group had been enabled but not running at the last reset. */
	_Atomic unsigned long missed_ns;
};

/* perf.c */
extern const struct upmc_source_ops upmc_perf_ops;
void upmc_perf_close_fds(struct perf_source *perf);
enum perf_loss upmc_perf_rehearse(struct perf_source *perf);

/* perf_user.c */
void upmc_perf_ask_user_read(struct perf_event_attr *attr);
void upmc_perf_map(struct perf_source *perf);
void upmc_perf_unmap(struct perf_source *perf);
bool upmc_perf_user_read(const struct perf_source *perf, uint64_t *values);

#endif /* UPMC_SET_PERF_H */
