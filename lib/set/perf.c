// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Running and reading a perf group. Its counts are given out only if it never missed any time. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "set/error.h"
#include "set/perf.h"

/* What read(2) gives for a group. */
struct reading {
	uint64_t nr;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint64_t values[UPMC_MAX_EVENTS + 1];
};

static struct perf_source *to_perf(struct upmc_source *source)
{
	return (struct perf_source *)source;
}

/* The members stay enabled, so the leader alone switches them all at one instant. */
static int enable(struct perf_source *perf, bool on)
{
	if (ioctl(perf->fds[0], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		return upmc_fail(-errno, "perf cannot %s the set: %m", on ? "start" : "stop");
	return 0;
}

static enum perf_loss fetch(const struct perf_source *perf, struct reading *reading)
{
	/* A pinned group that found no counters reads as end of file. */
	if (read(perf->fds[0], reading, sizeof(*reading)) <= 0)
		return PERF_LOSS_CROWDED;
	/* perf dissolves the groups of a CPU that goes offline. */
	if (reading->nr != perf->nr_fds)
		return PERF_LOSS_OFFLINE;
	if ((unsigned long)(reading->enabled_ns - reading->running_ns) != perf->missed_ns)
		return PERF_LOSS_CORE_TYPE;
	return PERF_LOSS_NONE;
}

static int report(const struct perf_source *perf, enum perf_loss loss)
{
	switch (loss) {
	case PERF_LOSS_NONE:
		return 0;
	case PERF_LOSS_CROWDED:
		return upmc_fail(
			-ESTALE,
			"the counts are lost: a pinned perf event or another set took the counters; call upmc_reset() once they are free");
	case PERF_LOSS_CORE_TYPE:
		return upmc_fail(
			-ESTALE,
			"the counts are lost: the thread ran on a core type that perf does not count this set on; pin it to one type and call upmc_reset()");
	default:
		return upmc_fail(-ESTALE,
				 "the counts are lost: CPU %d went offline; open a new set",
				 perf->cpu);
	}
}

/* Zeroes the group and leaves it disabled. */
static void clear(struct perf_source *perf)
{
	struct reading reading;

	/* Resetting a running event would leave a wrong offset in its mapped page. */
	enable(perf, false);
	ioctl(perf->fds[0], PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	if (fetch(perf, &reading) == PERF_LOSS_CORE_TYPE)
		perf->missed_ns = reading.enabled_ns - reading.running_ns;
}

/* Runs the group for a moment to see whether it can, and leaves it disabled and at zero. */
enum perf_loss upmc_perf_rehearse(struct perf_source *perf)
{
	struct reading reading;
	enum perf_loss loss;

	enable(perf, true);
	loss = fetch(perf, &reading);
	clear(perf);
	return loss;
}

static int perf_start(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);
	int err = 0;

	pthread_mutex_lock(&perf->lock);
	if (!perf->started)
		err = enable(perf, true);
	perf->started = !err;
	pthread_mutex_unlock(&perf->lock);
	return err;
}

static int perf_stop(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);
	struct reading reading;
	int err;

	pthread_mutex_lock(&perf->lock);
	err = enable(perf, false);
	if (!err)
		perf->started = false;
	/* The next start makes perf forget that it found no counters, so remember it here. */
	if (!perf->loss)
		perf->loss = fetch(perf, &reading);
	pthread_mutex_unlock(&perf->lock);
	return err;
}

static int perf_reset(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);
	enum perf_loss loss = PERF_LOSS_NONE;
	struct reading reading;
	int err = 0;

	pthread_mutex_lock(&perf->lock);
	if (perf->loss || fetch(perf, &reading)) {
		/* The first round takes the group out of its error, and forgives what it missed. */
		upmc_perf_rehearse(perf);
		loss = upmc_perf_rehearse(perf);
	} else {
		clear(perf);
	}
	perf->loss = loss;
	if (perf->started)
		err = enable(perf, true);
	pthread_mutex_unlock(&perf->lock);
	return err ? err : report(perf, loss);
}

static __attribute__((noinline)) int read_group(struct perf_source *perf, uint64_t *values)
{
	enum perf_loss loss = perf->loss;
	struct reading reading;

	if (!loss)
		loss = fetch(perf, &reading);
	if (!loss)
		memcpy(values, reading.values, perf->nr * sizeof(*values));
	return report(perf, loss);
}

static int perf_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct perf_source *perf = to_perf(source);

	if (owner && perf->nr_pages && !perf->loss && upmc_perf_user_read(perf, values))
		return 0;
	return read_group(perf, values);
}

/* The leader goes last: without it, each member would count as a group of its own. */
void upmc_perf_close_fds(struct perf_source *perf)
{
	while (perf->nr_fds)
		close(perf->fds[--perf->nr_fds]);
}

static void perf_disown(struct upmc_source *source)
{
	to_perf(source)->nr_pages = 0;
	upmc_perf_close_fds(to_perf(source));
}

static void perf_close(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);

	/* A child that has not yet closed its copies must not keep the counters taken. */
	if (perf->nr_fds && perf->started)
		ioctl(perf->fds[0], PERF_EVENT_IOC_DISABLE, 0);
	upmc_perf_unmap(perf);
	upmc_perf_close_fds(perf);
	free(perf);
}

const struct upmc_source_ops upmc_perf_ops = {
	.start = perf_start,
	.stop = perf_stop,
	.reset = perf_reset,
	.read = perf_read,
	.disown = perf_disown,
	.close = perf_close,
};
