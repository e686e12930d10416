// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Puts the module's refusals and losses into words. */
#include <errno.h>

#include "set/error.h"
#include "set/module.h"

int upmc_fail_ioctl(const char *action)
{
	if (errno == ESTALE || errno == EBUSY)
		return upmc_fail(
			-errno,
			"the counters are still taken; end the pinned perf event or the CPU set that has them, and try again");
	return upmc_fail(-errno, "the upmc module could not %s: %m", action);
}

int upmc_fail_refusal(int err, const struct upmc_abi_create *create,
		      const struct upmc_request *request)
{
	const struct upmc_event *event = request->events[create->culprit];

	switch (create->refusal) {
	case UPMC_REFUSAL_PRIVILEGE:
		return upmc_fail(err, "%s needs CAP_PERFMON; run as root or grant that capability",
				 request->cpu < 0 ? "counting kernel mode" : "a CPU set");
	case UPMC_REFUSAL_ABSENT:
		return upmc_event_absent(event);
	case UPMC_REFUSAL_SELECTOR:
		return upmc_fail(err, "\"%s\" has selector bits that the module does not program",
				 event->name);
	case UPMC_REFUSAL_CORE_TYPE:
		return upmc_fail(
			err,
			"these events cannot be counted on every core type that the thread may run on; pin it to one type first");
	case UPMC_REFUSAL_COUNTERS:
		return upmc_fail(
			err,
			"too many events: %u asked for, but only %u counters are free for them; count fewer at a time",
			request->nr, create->nr_free);
	case UPMC_REFUSAL_PINNED:
		return upmc_fail(
			err,
			"a pinned perf event or a CPU set holds counters that this set needs; end it or count fewer events");
	case UPMC_REFUSAL_WATCHDOG:
		return upmc_fail(
			err,
			"the NMI watchdog or another pinned event is on CPU %d; a CPU set needs kernel.nmi_watchdog=0",
			request->cpu);
	case UPMC_REFUSAL_RDPMC:
		return upmc_fail(
			err,
			"RDPMC is forbidden; write 1 to /sys/bus/event_source/devices/cpu*/rdpmc");
	case UPMC_REFUSAL_OFFLINE:
		return upmc_fail(err, "CPU %d is offline or does not exist", request->cpu);
	default:
		errno = -err;
		return upmc_fail(err, "the upmc module could not create the set: %m");
	}
}

int upmc_fail_loss(enum upmc_loss loss)
{
	static const char *const causes[] = {
		[UPMC_LOSS_TAKEN] = "perf took or wiped a counter",
		[UPMC_LOSS_CROWDED] = "a pinned perf event or a CPU set kept the set off a CPU",
		[UPMC_LOSS_CORE_TYPE] = "the thread ran on another core type; pin it",
		[UPMC_LOSS_OFFLINE] = "the CPU went offline",
		[UPMC_LOSS_VCPU] = "the thread ran a virtual CPU",
	};

	return upmc_fail(-ESTALE, "the counts are lost (%s); call upmc_reset() and measure again",
			 loss < sizeof(causes) / sizeof(*causes) ?
				 causes[loss] :
				 "for a reason newer than libupmc");
}
