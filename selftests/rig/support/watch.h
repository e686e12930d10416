/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* CPU sets, timed collections and notices, for tests. Those that return int give 0 or -errno. */
#ifndef UPMC_TEST_WATCH_H
#define UPMC_TEST_WATCH_H

#include <stdbool.h>

#include <upmc/collect.h>
#include <upmc/monitor.h>

#if defined(__aarch64__) || defined(__arm__)
#define ON_ARM true
#else
#define ON_ARM false
#endif

#ifdef __riscv
#define ON_RISCV true
#else
#define ON_RISCV false
#endif

#ifdef __x86_64__
#define ON_X86 true
#else
#define ON_X86 false
#endif

/* Takes the page faults of spin(), and lets other processes and deferred work finish. */
void settle(void);

/* The set is the module's. @flags are added to UPMC_CPU. */
int open_cpu_set(struct upmc_set **set, const char *events, unsigned int cpu, uint32_t flags);

/* Opens a CPU set for measure_oracle(), which this thread may then call while it is on @cpu. */
int open_cpu_oracle(struct upmc_set **set, unsigned int cpu);

/* What keep_result(), a callback for upmc_collect(), has been given. */
struct kept {
	unsigned int calls;
	struct upmc_collection result;
	uint64_t values[UPMC_MAX_EVENTS];
};

void keep_result(const struct upmc_collection *result, void *arg);

bool is_readable(int fd, int timeout_ms);

/* Waits for the set's collection and delivers it. */
int await_collection(struct upmc_set *set);

/* Waits for the next notice. Returns NULL if none comes. */
const struct upmc_notice *await_notice(struct upmc_monitor *monitor);

#endif /* UPMC_TEST_WATCH_H */
