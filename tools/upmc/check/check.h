/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The parts of "upmc check". The measurements run on the caller's CPU. */
#ifndef UPMC_TOOL_CHECK_H
#define UPMC_TOOL_CHECK_H

#include <jansson.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#include <upmc.h>
#include <upmc/machine.h>

#define MAX_COUNTERS 32

/* A reader counts this pair of events, or else instructions on each of its counters. */
enum {
	CYCLES,
	INSTRUCTIONS,
	PAIR
};

/* One way of counting: upmc's or perf's. Functions that fail return a negative errno. */
struct reader {
	int (*read)(struct reader *reader, uint64_t *counts);
	unsigned int nr;
	enum upmc_generic event; /* that perf counts in place of instructions */
	struct upmc_set *set;
	int fds[MAX_COUNTERS];
	struct perf_event_mmap_page *page; /* of the first event, if it can be read through that */
	uint64_t value; /* where timed reads go */
};

struct loop {
	const char *name;
	unsigned long rounds; /* of upmc_run_loop() */
	void (*disturb)(void); /* optional; runs after the rounds, before the second read */
	unsigned int repeats;
	bool first_cpu_only;
};

/* What one count gave. */
struct loop_result {
	int64_t worst_error; /* instructions counted less those expected, of the worst repeat */
	uint64_t least; /* the lowest count of all repeats */
	uint64_t ticks; /* of the quickest repeat */
};

struct bounds {
	int64_t under, over;
};

/* loop.c */
uint64_t loop_instructions(const struct loop *loop);
struct bounds loop_bounds(const struct loop *loop);
bool is_within_bounds(const struct loop *loop, int64_t error);
/* Gives a result for each of the reader's counts. */
int run_loop(struct reader *reader, const struct loop *loop, struct loop_result *results);
/* Opens the pair if @nr is 0, and else that many counts of instructions. */
int open_upmc_reader(struct reader *reader, unsigned int nr, uint32_t backend);

/* Gives the ticks that one read takes. Each of the read_ functions reads cycles @n times. */
double time_reads(struct reader *reader, void (*read_many)(struct reader *reader, unsigned int n));
void read_upmc(struct reader *reader, unsigned int n);
void read_upmc_relaxed(struct reader *reader, unsigned int n);

/* perf.c, which shares no code with the library's perf back end. */
int open_perf_reader(struct reader *reader, unsigned int nr); /* as open_upmc_reader() */
int open_perf_reader_of(struct reader *reader, unsigned int nr, enum upmc_generic event);
bool perf_may_not_filter(void); /* on the last counter that it gives to instructions */
void close_perf_reader(struct reader *reader);
void read_perf_page(struct reader *reader, unsigned int n);
void read_perf_syscall(struct reader *reader, unsigned int n);

/* A trial runs in a child, on one CPU. It adds to these members of a JSON object. */
struct trial {
	int cpu;
	bool quick;
	const cpu_set_t *allowed;
	json_t *result, *failures, *notes;
	bool skipped;
};

#define CPUS_SIZE CPU_ALLOC_SIZE(UPMC_MAX_CPUS)

/* trial.c */
void remark(json_t *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
int move_to(int cpu);
/* Adds a failure unless the loop was counted within its bounds. */
void judge_loop(struct trial *trial, const char *who, const struct loop *loop, int64_t error);

/* loops.c, counters.c and disturbances.c */
void try_loops(struct trial *trial);
void try_counters(struct trial *trial);
void try_idle(struct trial *trial);
void try_neighbour(struct trial *trial);
void try_migration(struct trial *trial);

/* rows.c */
void output_check(const json_t *report);

#endif /* UPMC_TOOL_CHECK_H */
