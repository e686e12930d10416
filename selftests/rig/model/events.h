/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Perf events and a known loop, for the tests of the emulated x86 PMU. */
#ifndef UPMC_TEST_MODEL_EVENTS_H
#define UPMC_TEST_MODEL_EVENTS_H

#include <linux/perf_event.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TURNS 1000000ULL
#define PAGE 4096
#define FIXED_COUNTER(n) (1 << 30 | (n))

struct reading {
	uint64_t value, enabled, running;
};

/* Two instructions a turn, one of them a branch. */
static inline void loop(uint64_t turns)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc", "memory");
}

static inline struct perf_event_attr user_event(uint64_t config)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.config = config,
		.exclude_kernel = 1,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

static inline struct perf_event_attr raw_event(uint64_t config)
{
	struct perf_event_attr attr = user_event(config);

	attr.type = PERF_TYPE_RAW;
	return attr;
}

static inline int open_event(struct perf_event_attr attr)
{
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

static inline int open_cpu_event(struct perf_event_attr attr, int cpu)
{
	return (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
}

/* Returns the argument of RDPMC for an event, or -1 if it has no counter. It stays mapped. */
static inline int counter_of(int fd)
{
	struct perf_event_mmap_page *page = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		abort();
	return (int)page->index - 1;
}

static inline struct reading read_event(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		abort();
	return reading;
}

static inline void move_to(int cpu)
{
	cpu_set_t mask;

	CPU_ZERO(&mask);
	CPU_SET(cpu, &mask);
	if (sched_setaffinity(0, sizeof(mask), &mask))
		abort();
}

/* Runs the loop on each CPU in turn. */
static __attribute__((noinline, unused)) uint64_t count_tour(int fd, int cpus, uint64_t turns)
{
	uint64_t before = read_event(fd).value;

	for (int cpu = 0; cpu < cpus; cpu++) {
		move_to(cpu);
		loop(turns);
	}
	return read_event(fd).value - before;
}

/* What TURNS turns add to an event, on average over the CPUs. */
static inline uint64_t count_turns(int fd)
{
	int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);

	count_tour(fd, cpus, 1); /* binds the library calls */
	return (count_tour(fd, cpus, TURNS + 1) - count_tour(fd, cpus, 1)) / cpus;
}

#endif /* UPMC_TEST_MODEL_EVENTS_H */
