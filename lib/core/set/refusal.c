// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Puts a shortage of counters, and the module's refusals and losses, into words. */
#include <errno.h>

#include "base/macros.h"
#include "base/error.h"
#include "set/module.h"

int upmc_fail_ioctl(const char *action)
{
	if (errno == ESTALE || errno == EBUSY)
		return upmc_fail(
			-errno,
			"the counters are still taken; end the perf events that have them, and try again");
	return upmc_fail(-errno, "the upmc module could not %s: %m", action);
}

int upmc_fail_closed(void)
{
	return upmc_fail(
		-EBADF,
		"the program has closed this set's descriptor, as closefrom() does; close the set and open a new one");
}

/* The library's own arguments are right, so these errors come from another file or from none. */
int upmc_fail_set_ioctl(const char *action)
{
	if (errno == EBADF || errno == EBADFD || errno == ENOTTY || errno == EINVAL)
		return upmc_fail_closed();
	return upmc_fail_ioctl(action);
}

int upmc_fail_shortage(struct upmc_request *request, unsigned int nr_free)
{
	if (nr_free > request->nr_free)
		request->nr_free = nr_free;
	return upmc_fail(
		-ENOSPC,
		"too many events: %u hardware events asked for, but only %u counters are free for them; count fewer at a time",
		request->nr, request->nr_free);
}

int upmc_fail_no_mode_filter(const struct upmc_event *event)
{
	return upmc_fail(
		-EOPNOTSUPP,
		"this PMU counts user and kernel mode only together for \"%.100s\"; add :uk, as in \"cycles:uk\", which needs CAP_PERFMON",
		event->name);
}

int upmc_fail_writable(void)
{
	return upmc_fail(
		-EBUSY,
		"open cycles lets every process write the PMU, which would falsify a CPU set; run \"upmc open-cycles off\" first");
}

int upmc_fail_refusal(int err, const struct upmc_abi_create *create, struct upmc_request *request)
{
	const struct upmc_event *event = request->events[create->culprit];

	switch (create->refusal) {
	case UPMC_REFUSAL_PRIVILEGE:
		return upmc_fail(err, "%s needs CAP_PERFMON; run as root or grant that capability",
				 request->cpu < 0 ? "counting kernel mode" : "a CPU set");
	case UPMC_REFUSAL_ABSENT:
		return upmc_event_absent(event);
	case UPMC_REFUSAL_MODE:
		return upmc_fail_no_mode_filter(event);
	case UPMC_REFUSAL_WRITABLE:
		return upmc_fail_writable();
	case UPMC_REFUSAL_SELECTOR:
		return upmc_fail(err, "\"%s\" has selector bits that the module does not program",
				 event->name);
	case UPMC_REFUSAL_CORE_TYPE:
		return upmc_fail(
			err,
			"these events cannot be counted on every core type that the thread may run on; pin it to one type first");
	case UPMC_REFUSAL_COUNTERS:
	case UPMC_REFUSAL_OWN_EVENTS:
		return upmc_fail_shortage(request, create->nr_free);
	case UPMC_REFUSAL_PINNED:
		return upmc_fail(
			err,
			"pinned perf events hold counters that this set needs; end them or count fewer events");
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
		[UPMC_LOSS_TAKEN] = "perf or another tool took, stopped or wiped a counter",
		[UPMC_LOSS_CROWDED] = "perf events that cannot wait kept the set off a CPU",
		[UPMC_LOSS_CORE_TYPE] = "the thread ran on another core type; pin it",
		[UPMC_LOSS_OFFLINE] = "the CPU went offline",
		[UPMC_LOSS_VCPU] = "the thread ran a virtual CPU",
	};
	const char *cause = "for a reason newer than libupmc";

	if (loss < ARRAY_SIZE(causes))
		cause = causes[loss];
	return upmc_fail(-ESTALE, "the counts are lost (%s); call upmc_reset() and measure again",
			 cause);
}
