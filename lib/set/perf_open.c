// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opening a perf group, and saying why one cannot be opened. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events/file.h"
#include "set/error.h"
#include "set/perf.h"

/* These happen in the kernel, so perf would count none of them in user mode. */
static bool needs_kernel(const struct upmc_event *event)
{
	if (event->abi.flags & UPMC_EVENT_KERNEL)
		return true;
	return event->class == UPMC_CLASS_SOFTWARE &&
	       (event->perf.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		event->perf.config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

/* Adds an event to the group. Returns 0 or a negative errno, without a message. */
static int add(struct perf_source *perf, const struct upmc_event *event)
{
	bool leader = !perf->nr_fds;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->perf.type,
		.config = event->perf.config,
		.config1 = event->perf.config1,
		.config2 = event->perf.config2,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = leader,
		.pinned = leader,
		.exclude_user = !(event->abi.flags & UPMC_EVENT_USER),
		.exclude_kernel = !needs_kernel(event),
		.exclude_hv = !needs_kernel(event),
	};
	int fd;

	if (event->class == UPMC_CLASS_HARDWARE && perf->cpu < 0)
		upmc_perf_ask_user_read(&attr);
	fd = (int)syscall(SYS_perf_event_open, &attr, perf->cpu < 0 ? 0 : -1, perf->cpu,
			  leader ? -1 : perf->fds[0], PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return -errno;
	perf->fds[perf->nr_fds++] = fd;
	return 0;
}

static int explain_denial(const struct perf_source *perf, const struct upmc_event *event, int err)
{
	int needed = perf->cpu >= 0 ? 0 : needs_kernel(event) ? 1 : 2;
	const char *const what[] = { "on a whole CPU", "in kernel mode", "in user mode" };
	char level[16];

	if (!upmc_read_line(level, sizeof(level), "/proc/sys/kernel/perf_event_paranoid") ||
	    strtol(level, NULL, 10) <= needed)
		return upmc_fail(
			err,
			"a seccomp filter or security policy forbids perf_event_open for \"%s\"; in a container, add CAP_PERFMON",
			event->name);
	return upmc_fail(
		err,
		"perf counts \"%s\" %s only with CAP_PERFMON or kernel.perf_event_paranoid at %d or less, and it is %s",
		event->name, what[needed], needed, level);
}

static int explain(const struct perf_source *perf, const struct upmc_event *event, int err)
{
	switch (err) {
	case -EACCES:
	case -EPERM:
		return explain_denial(perf, event, err);
	case -ENOENT:
	case -EOPNOTSUPP:
		return upmc_fail(-EOPNOTSUPP, "this CPU cannot count \"%s\"", event->name);
	default:
		errno = -err;
		return upmc_fail(err, "perf cannot open \"%s\": %m", event->name);
	}
}

static int open_group(struct perf_source *perf, const struct upmc_request *request)
{
	for (unsigned int i = 0; i < request->nr; i++) {
		int err = add(perf, request->events[i]);

		if (err)
			return explain(perf, request->events[i], err);
	}
	if (upmc_perf_rehearse(perf))
		return upmc_fail(-EBUSY, "others hold the counters");
	return 0;
}

int upmc_perf_open(struct upmc_source **source, const struct upmc_request *request)
{
	struct perf_source *perf = calloc(1, sizeof(*perf));
	int err;

	if (!perf)
		return upmc_no_memory();
	perf->source.ops = &upmc_perf_ops;
	perf->cpu = request->cpu;
	perf->nr = request->nr;
	pthread_mutex_init(&perf->lock, NULL);

	err = open_group(perf, request);
	if (err) {
		upmc_perf_ops.close(&perf->source);
		return err;
	}
	if (request->events[0]->class == UPMC_CLASS_HARDWARE && perf->cpu < 0)
		upmc_perf_map(perf);
	*source = &perf->source;
	return 0;
}
