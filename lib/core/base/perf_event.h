/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* perf_event_open(2), which the C library does not wrap. */
#ifndef UPMC_BASE_PERF_EVENT_H
#define UPMC_BASE_PERF_EVENT_H

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The headers of Linux 5.10 lack this, and that kernel refuses an event that uses it. */
#ifndef PERF_PMU_TYPE_SHIFT
#define PERF_PMU_TYPE_SHIFT 32
#endif

/* Returns the descriptor, which closes at exec, or -errno. */
static inline int upmc_perf_event_open(const struct perf_event_attr *wanted, pid_t pid, int cpu,
				       int group)
{
	struct perf_event_attr attr = *wanted;
	int fd;

	fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
	if (fd >= 0)
		return fd;
	if (errno != EOPNOTSUPP || attr.exclude_guest)
		return -errno;

	/*
	 * A host that has passed the PMU through to a guest needs this. Some PMUs refuse it, so it
	 * is only the second try, and its error is not the one to report.
	 */
	attr.exclude_guest = 1;
	fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -EOPNOTSUPP : fd;
}

#endif /* UPMC_BASE_PERF_EVENT_H */
