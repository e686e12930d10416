/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The parts of "upmc check". The measurements run on the caller's CPU. */
#ifndef UPMC_TOOL_CHECK_H
#define UPMC_TOOL_CHECK_H

#include <jansson.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Silicon counts an instruction or so too many at each interrupt, and a read that is interrupted
 * runs again. Too few can only come from such an excess in the constant that is taken off.
 */
#define OVERCOUNT_ALLOWED 500
#define OVERCOUNT_ONE_IN 10000
#define UNDERCOUNT_ALLOWED 16

enum {
	CYCLES,
	INSTRUCTIONS,
	NR_COUNTS
};

/* One way of counting: upmc's or perf's. Functions that fail return a negative errno. */
struct counter {
	int (*read)(struct counter *counter, uint64_t counts[NR_COUNTS]);
	struct upmc_set *set;
	int fds[NR_COUNTS];
	struct perf_event_mmap_page *page; /* of the cycles event, if it can be read through that */
	uint64_t value; /* where timed reads go */
};

#define LOOP_LENGTH 250 /* instructions in one round */

struct loop {
	const char *name;
	unsigned long rounds;
	unsigned int repeats;
	bool sleeps; /* the thread is switched out after the rounds, before the second read */
	bool first_cpu_only;
};

struct loop_result {
	int64_t worst_error; /* instructions counted less those expected, of the worst repeat */
	uint64_t cycles; /* of the quickest repeat */
	uint64_t ticks;
};

/* check_loop.c */
bool has_known_loop(void);
int run_loop(struct counter *counter, const struct loop *loop, struct loop_result *result);
int counter_open_upmc(struct counter *counter);

/* Gives the ticks that one read takes. Each of the read_ functions reads cycles @n times. */
double time_reads(struct counter *counter,
		  void (*read_many)(struct counter *counter, unsigned int n));
void read_upmc(struct counter *counter, unsigned int n);
void read_upmc_relaxed(struct counter *counter, unsigned int n);

/* check_perf.c, which shares no code with the library's perf back end. */
int counter_open_perf(struct counter *counter);
void counter_close_perf(struct counter *counter);
void read_perf_page(struct counter *counter, unsigned int n);
void read_perf_syscall(struct counter *counter, unsigned int n);

/* check_report.c */
void print_check_report(const json_t *cpus, size_t nr_failed);

#endif /* UPMC_TOOL_CHECK_H */
