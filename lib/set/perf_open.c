// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opening a perf group, and saying why one cannot be opened. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events/file.h"
#include "events/pmu.h"
#include "set/error.h"
#include "set/perf.h"

#define SYSFS_CPU "/sys/devices/system/cpu/cpu%d"

/* One attempt to open a request. */
struct opening {
	struct perf_source *perf;
	const struct upmc_request *request;
	bool hardware;
	unsigned int nr_pmus; /* for hardware events: the number of core PMUs */
	struct upmc_pmu_info pmu; /* and that of the target's core */
};

/* A CPU's group ends in this, so that even a group of one shrinks if the CPU goes offline. */
static const struct upmc_event sentinel = {
	.name = "dummy",
	.class = UPMC_CLASS_SOFTWARE,
	.abi.flags = UPMC_EVENT_USER,
	.perf = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY },
};

/* These happen in the kernel, so perf would count none of them in user mode. */
static bool needs_kernel(const struct upmc_event *event)
{
	if (event->abi.flags & UPMC_EVENT_KERNEL)
		return true;
	return event->class == UPMC_CLASS_SOFTWARE &&
	       (event->perf.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		event->perf.config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

static int open_event(struct perf_source *perf, struct perf_event_attr *attr)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, perf->cpu < 0 ? 0 : -1, perf->cpu,
			      perf->nr_fds ? perf->fds[0] : -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return -errno;
	perf->fds[perf->nr_fds++] = fd;
	return 0;
}

/* Adds an event to the group. Returns 0 or a negative errno, without a message. */
static int add(const struct opening *opening, const struct upmc_event *event)
{
	struct perf_source *perf = opening->perf;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->perf.type,
		.config = event->perf.config,
		.config1 = event->perf.config1,
		.config2 = event->perf.config2,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = !perf->nr_fds,
		.pinned = !perf->nr_fds,
		.exclude_user = !(event->abi.flags & UPMC_EVENT_USER),
		.exclude_kernel = !needs_kernel(event),
		.exclude_hv = !needs_kernel(event),
	};

	if (event->class != UPMC_CLASS_HARDWARE)
		return open_event(perf, &attr);
	if (perf->cpu < 0)
		upmc_perf_ask_user_read(&attr);
	if (opening->nr_pmus < 2 || event->one_core_type)
		return open_event(perf, &attr);

	/* Left alone, perf would take its first core type, which may not be the target's. */
	if (attr.type == PERF_TYPE_RAW) {
		attr.type = opening->pmu.type;
	} else {
		attr.config |= (uint64_t)opening->pmu.type << PERF_PMU_TYPE_SHIFT;
		if (!open_event(perf, &attr))
			return 0;
		/* Arm's driver understands that from Linux 6.6. */
		attr.config = event->perf.config;
	}
	return open_event(perf, &attr);
}

static int explain_denial(const struct perf_source *perf, const struct upmc_event *event, int err)
{
	static const char *const what[] = { "on a whole CPU", "in kernel mode", "in user mode" };
	int needed = perf->cpu >= 0 ? 0 : needs_kernel(event) ? 1 : 2;
	char level[16];

	if (!upmc_read_line(level, sizeof(level), "/proc/sys/kernel/perf_event_paranoid") ||
	    strtol(level, NULL, 10) <= needed)
		return upmc_fail(
			err,
			"a seccomp filter or security policy forbids perf_event_open for \"%s\"; in a container, add CAP_PERFMON",
			event->name);
	return upmc_fail(
		err,
		"perf counts \"%s\" %s, which needs CAP_PERFMON or kernel.perf_event_paranoid at %d or less; it is %s",
		event->name, what[needed], needed, level);
}

static bool is_online(int cpu)
{
	char state[16];

	/* A CPU that cannot go offline has no such file, but has a topology. */
	if (upmc_read_line(state, sizeof(state), SYSFS_CPU "/online", cpu))
		return state[0] == '1';
	return upmc_read_line(state, sizeof(state), SYSFS_CPU "/topology/core_id", cpu);
}

/* Says why perf turned down @event on its own. */
static int explain(const struct opening *opening, const struct upmc_event *event, int err)
{
	int cpu = opening->perf->cpu;

	if (opening->hardware && !opening->nr_pmus && !access(UPMC_SYSFS_PMUS, F_OK))
		return upmc_fail(
			-ENODEV,
			"cannot count \"%s\": the kernel drives no PMU here, as in most virtual machines; use \"ticks\", \"task-clock\" or \"page-faults\", which need none",
			event->name);
	if (err == -EACCES || err == -EPERM)
		return explain_denial(opening->perf, event, err);
	if (cpu >= 0 && !is_online(cpu))
		return upmc_fail(-ENXIO, "CPU %d is offline or does not exist", cpu);
	if (err == -ENOSYS)
		return upmc_fail(
			-ENODEV,
			"cannot count \"%s\": this kernel has no perf events; use \"ticks\"",
			event->name);
	if (opening->hardware && (err == -ENOENT || err == -EOPNOTSUPP || err == -EINVAL))
		return upmc_event_absent(event);
	errno = -err;
	return upmc_fail(err, "perf cannot open \"%s\": %m", event->name);
}

/* Makes a group of the first @nr events. Returns how many it has; *@err says why no more. */
static unsigned int add_first(const struct opening *opening, unsigned int nr, int *err)
{
	unsigned int i;

	upmc_perf_close_fds(opening->perf);
	opening->perf->missed_ns = 0;
	*err = 0;
	for (i = 0; i < nr && !*err; i += !*err)
		*err = add(opening, opening->request->events[i]);
	return i;
}

/* perf does not tell how many counters are free, so this tries smaller groups than @nr + 1. */
static int explain_crowd(const struct opening *opening, unsigned int nr)
{
	int err;

	while (nr && (add_first(opening, nr, &err) < nr || upmc_perf_rehearse(opening->perf)))
		nr--;
	if (!nr)
		return upmc_fail(
			-EBUSY,
			"no counter is free for \"%s\": pinned perf events or module sets hold the PMU; close them, or count this event in a run of its own",
			opening->request->events[0]->name);
	return upmc_fail(
		-ENOSPC,
		"the set has %u hardware events, but only %u counters are free for them; count fewer at a time",
		opening->request->nr, nr);
}

static int explain_core_type(const struct opening *opening, const struct upmc_event *event)
{
	return upmc_fail(
		-EXDEV,
		"perf would count \"%s\" on another core type than the set's; pin the thread to one type, and name its PMU as in %s/EVENT/",
		event->name, opening->pmu.name);
}

static int check_events(const struct opening *opening)
{
	for (unsigned int i = 0; opening->nr_pmus && i < opening->request->nr; i++) {
		const struct upmc_event *event = opening->request->events[i];

		if (event->one_core_type && event->perf.type != opening->pmu.type)
			return explain_core_type(opening, event);
		if ((event->one_core_type || event->perf.type == PERF_TYPE_RAW) &&
		    upmc_pmu_lacks(&opening->pmu, event->perf.config))
			return upmc_event_absent(event);
	}
	return 0;
}

static int open_group(const struct opening *opening)
{
	const struct upmc_request *request = opening->request;
	struct perf_source *perf = opening->perf;
	unsigned int nr;
	int err = check_events(opening);

	if (err)
		return err;
	nr = add_first(opening, request->nr, &err);
	/* A group that is too large and an event that is bad get the same errors. */
	if (nr && opening->hardware && (err == -EINVAL || err == -ENOSPC)) {
		upmc_perf_close_fds(perf);
		err = add(opening, request->events[nr]);
		if (!err)
			return explain_crowd(opening, nr);
	}
	if (!err && perf->cpu >= 0)
		err = add(opening, &sentinel);
	if (err)
		return explain(opening, request->events[nr % request->nr], err);
	if (!opening->hardware)
		return 0;

	switch (upmc_perf_rehearse(perf)) {
	case PERF_LOSS_NONE:
		return 0;
	case PERF_LOSS_CORE_TYPE:
		return explain_core_type(opening, request->events[0]);
	default:
		return explain_crowd(opening, nr - 1);
	}
}

int upmc_perf_open(struct upmc_source **source, const struct upmc_request *request)
{
	struct perf_source *perf = calloc(1, sizeof(*perf));
	struct opening opening = {
		.perf = perf,
		.request = request,
		.hardware = request->events[0]->class == UPMC_CLASS_HARDWARE,
	};
	int err;

	if (!perf)
		return upmc_no_memory();
	perf->source.ops = &upmc_perf_ops;
	perf->cpu = request->cpu;
	perf->nr = request->nr;
	pthread_mutex_init(&perf->lock, NULL);
	if (opening.hardware)
		opening.nr_pmus = upmc_pmu_of_cpu(&opening.pmu, request->cpu);

	err = open_group(&opening);
	if (err) {
		upmc_perf_ops.close(&perf->source);
		return err;
	}
	if (opening.hardware && perf->cpu < 0)
		upmc_perf_map(perf);
	*source = &perf->source;
	return 0;
}
