// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The way into the perf back end, which sees to it that a group has the right leader. Some events
 * need a certain one, as Intel's top-down events need "slots". Their group gets that event first,
 * whether or not it was asked for, and each read puts the totals back into the request's order.
 */
#include <stdlib.h>

#include "arch/arch.h"
#include "set/perf/perf.h"

struct reordered_source {
	struct upmc_source source;
	struct upmc_source *group;
	struct upmc_event leader;
	unsigned int nr;
	uint8_t positions[UPMC_MAX_EVENTS]; /* of the request's events in the group */
};

static struct upmc_source *group_of(struct upmc_source *source)
{
	return ((struct reordered_source *)source)->group;
}

static int reordered_start(struct upmc_source *source)
{
	return group_of(source)->ops->start(group_of(source));
}

static int reordered_stop(struct upmc_source *source)
{
	return group_of(source)->ops->stop(group_of(source));
}

static int reordered_reset(struct upmc_source *source)
{
	return group_of(source)->ops->reset(group_of(source));
}

static int reordered_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	const struct reordered_source *reordered = (struct reordered_source *)source;
	uint64_t totals[UPMC_MAX_EVENTS];
	int err;

	err = reordered->group->ops->read(reordered->group, totals, owner);
	if (err)
		return err;
	for (unsigned int i = 0; i < reordered->nr; i++)
		values[i] = totals[reordered->positions[i]];
	return 0;
}

static void reordered_disown(struct upmc_source *source)
{
	group_of(source)->ops->disown(group_of(source));
}

static void reordered_close(struct upmc_source *source)
{
	group_of(source)->ops->close(group_of(source));
	free(source);
}

static const struct upmc_source_ops reordered_ops = {
	.start = reordered_start,
	.stop = reordered_stop,
	.reset = reordered_reset,
	.read = reordered_read,
	.disown = reordered_disown,
	.close = reordered_close,
};

/*
 * Fills in @ordered with the leader and then the other events of @request, and notes where each is.
 */
static int put_leader_first(struct reordered_source *reordered, struct upmc_request *ordered,
			    struct upmc_request *request)
{
	const struct upmc_event *leader = &reordered->leader;

	ordered->events[0] = leader;
	ordered->nr = 1;
	for (unsigned int i = 0; i < request->nr; i++) {
		const struct upmc_event *event = request->events[i];
		bool same_modes = event->abi.flags == leader->abi.flags;

		/*
		 * The hardware works these events out from the leader's count, in the leader's
		 * modes.
		 */
		if (upmc_arch_group_leader(event->perf.config) && !same_modes)
			return upmc_fail(-EINVAL,
					 "\"%s\" and \"%s\" can only be counted in the same modes",
					 event->name, leader->name);
		if (same_modes && event->perf.config == leader->perf.config) {
			reordered->positions[i] = 0;
			continue;
		}
		if (ordered->nr == UPMC_MAX_EVENTS)
			return upmc_fail_shortage(request, UPMC_MAX_EVENTS - 1);
		reordered->positions[i] = ordered->nr;
		ordered->events[ordered->nr++] = event;
	}
	return 0;
}

/* @follower is an event of @request that needs a leader, and gives it its modes and its PMU. */
static int open_reordered(struct upmc_source **source, struct upmc_request *request,
			  const struct upmc_event *follower)
{
	struct upmc_request ordered = {
		.cpu = request->cpu,
		.inherit = request->inherit,
		.spare_own_events = request->spare_own_events,
	};
	struct reordered_source *reordered;
	int err;

	reordered = calloc(1, sizeof(*reordered));
	if (!reordered)
		return upmc_no_memory();
	reordered->source.ops = &reordered_ops;
	reordered->nr = request->nr;
	reordered->leader = *follower;
	reordered->leader.perf.config = upmc_arch_group_leader(follower->perf.config);

	err = put_leader_first(reordered, &ordered, request);
	if (err)
		goto free_source;
	err = upmc_perf_open_in_order(&reordered->group, &ordered);
	if (err)
		goto free_source;
	*source = &reordered->source;
	return 0;

free_source:
	free(reordered);
	return err;
}

int upmc_perf_open(struct upmc_source **source, struct upmc_request *request)
{
	for (unsigned int i = 0; i < request->nr; i++) {
		const struct upmc_event *event = request->events[i];

		if (event->abi.flags & UPMC_EVENT_RAW && upmc_arch_group_leader(event->perf.config))
			return open_reordered(source, request, event);
	}
	return upmc_perf_open_in_order(source, request);
}
