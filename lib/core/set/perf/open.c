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
#include "set/perf/user.h"

/* One attempt to open a request. */
struct opening {
	struct perf_group *group;
	struct upmc_request *request;
	bool hardware;
	bool flexible; /* the group runs only if it fits after all other events */
	unsigned int guards; /* a bit for each generic event that needs one */
	const struct perf_place *place;
};

/* See struct perf_group. */
static const struct upmc_event sentinel = {
	.name = "cpu-clock",
	.class = UPMC_CLASS_SOFTWARE,
	.abi.flags = UPMC_EVENT_USER,
	.perf = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK },
};

static int open_event(const struct opening *opening, const struct perf_event_attr *attr)
{
	const struct perf_place *place = opening->place;
	struct perf_group *group = opening->group;
	int leader = group->nr_fds ? group->fds[0] : -1;
	int fd;

	if (group->cpu < 0)
		fd = upmc_perf_event_open(attr, place->inherit_from, place->only_cpu, leader);
	else
		fd = upmc_perf_event_open(attr, -1, group->cpu, leader);
	if (fd < 0)
		return fd;
	ioctl(fd, PERF_EVENT_IOC_ID, &group->ids[group->nr_fds]);
	group->fds[group->nr_fds++] = fd;
	return 0;
}

/* Left alone, perf would count the event on its first core type, which may not be the place's. */
static int open_on_core_type(const struct opening *opening, const struct upmc_event *event,
			     struct perf_event_attr *attr)
{
	const struct upmc_pmu_info *pmu = &opening->place->pmu;
	int err;

	if (attr->type == PERF_TYPE_RAW) {
		attr->type = pmu->type;
		return open_event(opening, attr);
	}

	attr->config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	err = open_event(opening, attr);
	if (!err)
		return 0;

	/* Before Linux 6.6, Arm's driver takes a core type only with the event's raw number. */
	attr->config = event->perf.config;
	if (upmc_event_number(event, pmu, &attr->config)) {
		attr->type = pmu->type;
		return open_event(opening, attr);
	}
	/* A driver that does take a core type has meant its refusal. */
	if (!upmc_perf_try_cycles(pmu->type, true))
		return err;
	if (opening->group->per_core_type)
		return -EOPNOTSUPP;
	return open_event(opening, attr);
}

/* Adds an event to the group. Returns 0 or a negative errno, without a message. */
static int add(const struct opening *opening, const struct upmc_event *event)
{
	bool inherited = opening->place->inherit_from != 0;
	bool is_leader = opening->group->nr_fds == 0;
	bool in_kernel = upmc_perf_needs_kernel(event);
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->perf.type,
		.config = event->perf.config,
		.config1 = event->perf.config1,
		.config2 = event->perf.config2,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = is_leader || event == &sentinel,
		.pinned = is_leader && !opening->flexible,
		.inherit = inherited,
		.enable_on_exec =
			is_leader && inherited && opening->request->inherit == UPMC_COMMANDS,
		.exclude_user = !(event->abi.flags & UPMC_EVENT_USER),
		.exclude_kernel = !in_kernel,
		.exclude_hv = !in_kernel,
		.exclude_guest = event->host_only,
	};

	if (event->class != UPMC_CLASS_HARDWARE)
		return open_event(opening, &attr);
	if (opening->group->cpu < 0 && !inherited)
		attr.config1 |= UPMC_ARCH_PERF_USER_CONFIG1;
	if (opening->place->nr_pmus > 1 && !event->one_core_type)
		return open_on_core_type(opening, event, &attr);
	return open_event(opening, &attr);
}

/*
 * Starts the group anew with the request's first @nr events. On failure it has those before the bad
 * one.
 */
static int add_first(const struct opening *opening, unsigned int nr)
{
	upmc_perf_close_fds(opening->group);
	opening->group->nr = nr;
	opening->group->missed_ns = 0;
	for (unsigned int i = 0; i < nr; i++) {
		int err = add(opening, opening->request->events[i]);

		if (err)
			return err;
	}
	return 0;
}

/* Adds what follows the request's events. */
static int add_rest(const struct opening *opening)
{
	int err = add(opening, &sentinel);

	for (unsigned int config = 0; !err && config < MAX_GUARDS; config++) {
		const struct upmc_event guard = {
			.class = UPMC_CLASS_HARDWARE,
			.abi.flags = UPMC_EVENT_USER,
			.perf = { .type = PERF_TYPE_HARDWARE, .config = config },
		};

		if (opening->guards & 1U << config)
			err = add(opening, &guard);
	}
	return err;
}

static bool first_events_fit(const struct opening *opening, unsigned int nr)
{
	if (add_first(opening, nr))
		return false;
	if (add_rest(opening))
		return false;
	return upmc_perf_trial_run(opening->group) == PERF_LOSS_NONE;
}

/* Perf does not tell how many counters are free, so this tries groups of @most events and fewer. */
static int explain_shortage(const struct opening *opening, unsigned int most)
{
	const struct upmc_event *first = opening->request->events[0];

	for (unsigned int nr = most; nr; nr--)
		if (first_events_fit(opening, nr))
			return upmc_fail_shortage(opening->request, nr);
	if (UPMC_ARCH_FIRMWARE_PICKS_COUNTERS && first->perf.type == PERF_TYPE_RAW)
		return upmc_fail(
			-EBUSY,
			"the firmware has no counter for \"%s\": it does not know the event, or pinned perf events or module sets hold the PMU",
			first->name);
	return upmc_fail(
		-EBUSY,
		"no counter is free for \"%s\": pinned perf events or module sets hold the PMU; close them, or count this event in a run of its own",
		first->name);
}

/* Says why add_first() failed with @err. */
static int explain_refusal(const struct opening *opening, int err)
{
	unsigned int position = opening->group->nr_fds;
	const struct upmc_event *event = opening->request->events[position];

	/* A bad event and a group that is too large get the same errors, so try the event alone. */
	if (position && opening->hardware && (err == -EINVAL || err == -ENOSPC)) {
		upmc_perf_close_fds(opening->group);
		err = add(opening, event);
		if (!err)
			return explain_shortage(opening, position);
	}
	return upmc_perf_explain(event, opening->group->cpu, opening->place, err);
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
	if (!opening->place->nr_pmus)
		return 0;
	for (unsigned int i = 0; i < opening->request->nr; i++) {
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
	enum perf_loss loss;
	int err;

	err = check_events(opening);
	if (err)
		return err;
	err = add_first(opening, request->nr);
	if (err)
		return explain_refusal(opening, err);
	err = add_rest(opening);
	if (err)
		return upmc_perf_explain(request->events[0], request->cpu, opening->place, err);

	/* Software events always fit, and an inherited group's thread may not be running now. */
	if (!opening->hardware || opening->place->inherit_from)
		return 0;
	loss = upmc_perf_trial_run(opening->group);
	if (!loss)
		return 0;
	/*
	 * A pinned group misses time only on another core type. A flexible one also waits for
	 * counters.
	 */
	if (loss == PERF_LOSS_CORE_TYPE && !opening->flexible)
		return explain_core_type(opening, request->events[0]);
	return explain_shortage(opening, request->nr - 1);
}

int upmc_perf_open_group(struct perf_group **result, struct upmc_request *request,
			 const struct perf_place *place)
{
	struct opening opening = {
		.request = request,
		.hardware = request->events[0]->class == UPMC_CLASS_HARDWARE,
		.place = place,
	};
	struct perf_group *group;
	int err;

	/* Without a PMU, the opening gives the better error. */
	if (opening.hardware && place->nr_pmus) {
		err = upmc_perf_check_filters(request, &opening.guards);
		if (err)
			return err;
	}

	group = calloc(1, sizeof(*group));
	if (!group)
		return upmc_no_memory();
	group->source.ops = &upmc_perf_group_ops;
	group->cpu = request->cpu;
	group->tid = gettid();
	group->per_core_type = place->per_core_type;
	group->only_cpu = place->only_cpu;
	pthread_mutex_init(&group->lock, NULL);
	opening.group = group;

	/*
	 * A flexible group runs only if it fits beside the thread's own events, so it is the test.
	 */
	if (request->spare_own_events) {
		opening.flexible = true;
		err = open_group(&opening);
		if (err)
			goto close_group;
	}
	opening.flexible = place->inherit_from != 0;
	err = open_group(&opening);
	if (err)
		goto close_group;

	if (opening.hardware && group->cpu < 0 && !place->inherit_from)
		upmc_perf_map(group, place);
	*result = group;
	return 0;

close_group:
	upmc_perf_group_ops.close(&group->source);
	return err;
}
