// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A group whose events need a certain leader, as Intel's top-down events need "slots". The group
 * gets that event first, whether or not it was asked for, and reads are put back into order.
 */
#include <stdlib.h>

#include "arch/arch.h"
#include "set/perf/perf.h"

struct led_source {
	struct upmc_source source;
	struct upmc_source *group;
	struct upmc_event leader;
	unsigned int nr;
	uint8_t positions[UPMC_MAX_EVENTS]; /* of the request's events in the group */
};

static struct upmc_source *group_of(struct upmc_source *source)
{
	return ((struct led_source *)source)->group;
}

static int led_start(struct upmc_source *source)
{
	return group_of(source)->ops->start(group_of(source));
}

static int led_stop(struct upmc_source *source)
{
	return group_of(source)->ops->stop(group_of(source));
}

static int led_reset(struct upmc_source *source)
{
	return group_of(source)->ops->reset(group_of(source));
}

static int led_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	const struct led_source *led = (struct led_source *)source;
	uint64_t totals[UPMC_MAX_EVENTS];
	int err = led->group->ops->read(led->group, totals, owner);

	for (unsigned int i = 0; !err && i < led->nr; i++)
		values[i] = totals[led->positions[i]];
	return err;
}

static void led_disown(struct upmc_source *source)
{
	group_of(source)->ops->disown(group_of(source));
}

static void led_close(struct upmc_source *source)
{
	group_of(source)->ops->close(group_of(source));
	free(source);
}

static const struct upmc_source_ops led_ops = {
	.start = led_start,
	.stop = led_stop,
	.reset = led_reset,
	.read = led_read,
	.disown = led_disown,
	.close = led_close,
};

const struct upmc_event *upmc_perf_first_led(const struct upmc_request *request)
{
	for (unsigned int i = 0; i < request->nr; i++)
		if (request->events[i]->abi.flags & UPMC_EVENT_RAW &&
		    upmc_arch_group_leader(request->events[i]->perf.config))
			return request->events[i];
	return NULL;
}

int upmc_perf_open_led(struct upmc_source **source, struct upmc_request *request,
		       typeof(upmc_perf_open) *open_group)
{
	struct led_source *led = calloc(1, sizeof(*led));
	struct upmc_request whole = {
		.cpu = request->cpu, .family = request->family, .nr = 1, .yields = request->yields
	};
	int err = 0;

	if (!led)
		return upmc_no_memory();
	led->source.ops = &led_ops;
	led->leader = *upmc_perf_first_led(request);
	led->leader.perf.config = upmc_arch_group_leader(led->leader.perf.config);
	whole.events[0] = &led->leader;
	for (; !err && led->nr < request->nr; led->nr++) {
		const struct upmc_event *event = request->events[led->nr];

		/* The hardware works the shares out from the leader's count, in the leader's modes. */
		if (upmc_arch_group_leader(event->perf.config) &&
		    event->abi.flags != led->leader.abi.flags)
			err = upmc_fail(-EINVAL,
					"\"%s\" and \"%s\" can only be counted in the same modes",
					event->name, led->leader.name);
		else if (event->abi.flags == led->leader.abi.flags &&
			 event->perf.config == led->leader.perf.config)
			led->positions[led->nr] = 0;
		else if (whole.nr == UPMC_MAX_EVENTS)
			err = upmc_fail_shortage(request, whole.nr - 1);
		else
			whole.events[led->positions[led->nr] = whole.nr++] = event;
	}
	err = err ?: open_group(&led->group, &whole);
	request->nr_free = whole.nr_free;
	if (err) {
		free(led);
		return err;
	}
	*source = &led->source;
	return 0;
}
