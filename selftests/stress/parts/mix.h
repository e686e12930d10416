/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The stress test: workers measure, while disturbers change the machine under them. */
#ifndef UPMC_STRESS_MIX_H
#define UPMC_STRESS_MIX_H

#include <stdatomic.h>
#include <sys/types.h>

#include "run.h"

#define NR_WORKERS 4
#define MAX_ACTIONS 16
#define NR_EVENTS 2 /* at most, in a worker's set */
/* The argument with which a worker's child executes the program again. */
#define AFTER_EXEC "--after-exec"

/* What all the processes share. */
struct board {
	atomic_ulong checked; /* measurements that agreed with the oracle */
	atomic_ulong lost; /* reads that reported a loss */
	atomic_ulong refused; /* opens that found the counters or the module gone */
	atomic_ulong perf_checked; /* perf's own counts that agreed with the oracle */
	atomic_ulong bare_checked; /* reads under open cycles that found the counter running */
	atomic_ulong worked[MAX_ACTIONS], disturbed[MAX_ACTIONS];
	atomic_ulong goal; /* everyone stops when @checked gets there */
	atomic_ulong peace; /* the stranger comes when @checked gets there */
	atomic_ulong misdeeds; /* of this epoch, counted as each begins and as it ends */
	_Atomic pid_t workers[NR_WORKERS];
};

extern struct board *board;

static inline bool goal_reached(void)
{
	return board->checked >= board->goal;
}

/* Whether the stranger has been at work since @misdeeds was taken from the board. */
static inline bool was_disturbed(unsigned long misdeeds)
{
	return misdeeds % 2 || board->misdeeds != misdeeds;
}

/* A table of these ends with an empty one. */
struct action {
	const char *name;
	void (*act)(void);
	bool (*possible)(void); /* on this machine; NULL for always */
	/* How often a worker picks it, or the most milliseconds that a disturber waits. */
	unsigned int pace;
};

extern const struct action work[], disturbances[];

struct slot {
	struct upmc_set *set;
	unsigned int nr_oracles; /* its first events */
	uint64_t last[NR_EVENTS]; /* no total may fall below these */
};

/* mix_work.c */
extern struct slot *slot; /* the set that the worker is using */
void work_until_goal(void);
void work_after_exec(void);

/* mix_check.c */
/* Whether a call of libupmc succeeded. Ends the process unless the error is one to be expected. */
bool sound(int result);
bool opened(int result);

/* These act on @slot, and return false after an error that was to be expected. */
bool open_slot(void);
void close_slot(void);
void reset_slot(void);
bool read_totals(uint64_t *totals);
void require_totals(const uint64_t *totals, const char *whose);
bool measure_once(void);
void measure_some(void);
void measure_many(void);

#endif /* UPMC_STRESS_MIX_H */
