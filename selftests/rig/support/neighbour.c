// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "board.h"
#include "neighbour.h"

/* Silicon is fast enough for perf to throttle the shorter period, and so to miss events. */
#define SAMPLE_PERIOD GUEST_OR_BOARD(100000, 2000000)

int open_perf_event(struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
	long fd = syscall(SYS_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : (int)fd;
}

static bool is_confined_to_one_cpu(void)
{
	cpu_set_t cpus;

	return !sched_getaffinity(0, sizeof(cpus), &cpus) && CPU_COUNT(&cpus) == 1;
}

int neighbour_open(unsigned int kind, pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = kind & NEIGHBOUR_CYCLES ? PERF_COUNT_HW_CPU_CYCLES :
						    PERF_COUNT_HW_INSTRUCTIONS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.sample_period = kind & NEIGHBOUR_SAMPLING ? SAMPLE_PERIOD : 0,
		.pinned = !!(kind & NEIGHBOUR_PINNED),
		.exclude_kernel = 1,
	};
	int fd;

#ifdef __aarch64__
	attr.config1 = kind & NEIGHBOUR_USER_READ ? 2 : 0;
#endif
	/* With two core types and no CPU named, perf may choose the type that we never run on. */
	if (on_board() && !pid && cpu < 0 && is_confined_to_one_cpu())
		cpu = sched_getcpu();
	fd = open_perf_event(&attr, pid, cpu, -1);
	if (fd >= 0 && kind & NEIGHBOUR_USER_READ &&
	    mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED) {
		close(fd);
		return -ENOMEM;
	}
	return fd;
}

int neighbour_read(int fd, struct neighbour_count *count)
{
	*count = (struct neighbour_count){};
	return read(fd, count, sizeof(*count)) < 0 ? -errno : 0;
}
