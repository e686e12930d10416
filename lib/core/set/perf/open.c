// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opens a perf group. */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/error.h"
#include "base/perf_event.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

/* One attempt to open a request. */
struct opening {
	struct perf_source *perf;
	struct upmc_request *request;
	bool hardware;
	bool flexible; /* the group runs only if it fits after all other events */
	const struct perf_place *place;
};

/*
 * Each group ends in this event, which stays disabled. If it ever counts, prctl() has enabled all of
 * the thread's events. It also makes even a group of one shrink if its CPU goes offline.
 */
static const struct upmc_event sentinel = {
	.name = "cpu-clock",
	.class = UPMC_CLASS_SOFTWARE,
	.abi.flags = UPMC_EVENT_USER,
	.perf = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK },
};

static int open_event(const struct opening *opening, struct perf_event_attr *attr)
{
	struct perf_source *perf = opening->perf;
	int leader = perf->nr_fds ? perf->fds[0] : -1;
	int fd = perf->cpu < 0 ? upmc_perf_event_open(attr, opening->place->ancestor,
						      opening->place->only_cpu, leader) :
				 upmc_perf_event_open(attr, -1, perf->cpu, leader);

	if (fd < 0)
		return fd;
	ioctl(fd, PERF_EVENT_IOC_ID, &perf->ids[perf->nr_fds]);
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
		.disabled = !perf->nr_fds || event == &sentinel,
		.pinned = !perf->nr_fds && !opening->flexible,
		.inherit = !!opening->place->ancestor,
		.enable_on_exec = opening->place->ancestor &&
				  opening->request->family == UPMC_COMMANDS && !perf->nr_fds,
		.exclude_user = !(event->abi.flags & UPMC_EVENT_USER),
		.exclude_kernel = !upmc_perf_needs_kernel(event),
		.exclude_hv = !upmc_perf_needs_kernel(event),
	};

	if (event->class != UPMC_CLASS_HARDWARE)
		return open_event(opening, &attr);
	if (perf->cpu < 0 && !opening->place->ancestor)
		attr.config1 |= UPMC_ARCH_PERF_USER_CONFIG1;
	if (opening->place->nr_pmus < 2 || event->one_core_type)
		return open_event(opening, &attr);

	/* Left alone, perf would take its first core type, which may not be the target's. */
	if (attr.type == PERF_TYPE_RAW) {
		attr.type = opening->place->pmu.type;
		return open_event(opening, &attr);
	}
	attr.config |= (uint64_t)opening->place->pmu.type << PERF_PMU_TYPE_SHIFT;
	if (!open_event(opening, &attr))
		return 0;
	/* Arm's driver understands that from Linux 6.6. Before, only an event's number reaches it. */
	attr.config = event->perf.config;
	if (upmc_event_number(event, &opening->place->pmu, &attr.config))
		attr.type = opening->place->pmu.type;
	else if (perf->partial)
		return -EOPNOTSUPP;
	return open_event(opening, &attr);
}

/* Makes a group of the first @nr events. Returns how many it has; *@err says why no more. */
static unsigned int add_first(const struct opening *opening, unsigned int nr, int *err)
{
	unsigned int i;

	upmc_perf_close_fds(opening->perf);
	opening->perf->nr = nr;
	opening->perf->missed_ns = 0;
	*err = 0;
	for (i = 0; i < nr && !*err; i += !*err)
		*err = add(opening, opening->request->events[i]);
	return i;
}

/* perf does not tell how many counters are free, so this tries smaller groups than @nr + 1. */
static int explain_shortage(const struct opening *opening, unsigned int nr)
{
	int err;

	while (nr && (add_first(opening, nr, &err) < nr || add(opening, &sentinel) ||
		      upmc_perf_trial_run(opening->perf)))
		nr--;
	if (!nr)
		return upmc_fail(
			-EBUSY,
			"no counter is free for \"%s\": pinned perf events or module sets hold the PMU; close them, or count this event in a run of its own",
			opening->request->events[0]->name);
	return upmc_fail_shortage(opening->request, nr);
}

static int explain_core_type(const struct opening *opening, const struct upmc_event *event)
{
	return upmc_fail(
		-EXDEV,
		"perf would count \"%s\" on another core type than the set's; pin the thread to one type, and name its PMU as in %s/EVENT/",
		event->name, opening->place->pmu.name);
}

static int check_events(const struct opening *opening)
{
	for (unsigned int i = 0; opening->place->nr_pmus && i < opening->request->nr; i++) {
		const struct upmc_event *event = opening->request->events[i];

		if (event->core_type && event->core_type != opening->place->pmu.type)
			return explain_core_type(opening, event);
		if ((event->one_core_type || event->perf.type == PERF_TYPE_RAW) &&
		    upmc_pmu_lacks(&opening->place->pmu, event->perf.config))
			return upmc_event_absent(event);
	}
	return 0;
}

static int open_group(const struct opening *opening)
{
	const struct upmc_request *request = opening->request;
	struct perf_source *perf = opening->perf;
	enum perf_loss loss;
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
			return explain_shortage(opening, nr);
	}
	if (!err)
		err = add(opening, &sentinel);
	if (err)
		return upmc_perf_explain(request->events[nr % request->nr], perf->cpu,
					 opening->place, err);
	if (!opening->hardware || opening->place->ancestor)
		return 0;

	loss = upmc_perf_trial_run(perf);
	/* A pinned group misses time only on another core type, and a flexible one also when crowded. */
	if (loss == PERF_LOSS_CORE_TYPE && !opening->flexible)
		return explain_core_type(opening, request->events[0]);
	return loss ? explain_shortage(opening, nr - 1) : 0;
}

int upmc_perf_open_group(struct perf_source **group, struct upmc_request *request,
			 const struct perf_place *place)
{
	struct perf_source *perf = calloc(1, sizeof(*perf));
	struct opening opening = {
		.perf = perf,
		.request = request,
		.hardware = request->events[0]->class == UPMC_CLASS_HARDWARE,
		.flexible = request->yields || place->ancestor,
		.place = place,
	};
	int err;

	if (!perf)
		return upmc_no_memory();
	perf->source.ops = &upmc_perf_ops;
	perf->cpu = request->cpu;
	perf->tid = gettid();
	perf->partial = place->partial;
	pthread_mutex_init(&perf->lock, NULL);

	err = open_group(&opening);
	if (!err && opening.flexible && !place->ancestor) {
		opening.flexible = false;
		err = open_group(&opening);
	}
	if (err) {
		upmc_perf_ops.close(&perf->source);
		return err;
	}
	if (opening.hardware && perf->cpu < 0 && !place->ancestor)
		upmc_perf_map(perf);
	*group = perf;
	return 0;
}
