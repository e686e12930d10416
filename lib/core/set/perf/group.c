// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Running and reading a perf group. Its counts are given out only if it never missed any time. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/shield.h"
#include "set/perf/perf.h"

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

/* The program may have closed the descriptor, and opened a file of its own under that number. */
bool upmc_perf_owns(const struct perf_source *perf, unsigned int i)
{
	uint64_t id = 0;

	return !ioctl(perf->fds[i], PERF_EVENT_IOC_ID, &id) && id == perf->ids[i];
}

/* The members stay enabled, so the leader alone switches them all at one instant. */
static int enable(struct perf_source *perf, bool on)
{
	/* Unless prctl() has disabled them. */
	for (unsigned int i = 1; on && i < perf->nr; i++)
		if (upmc_perf_owns(perf, i))
			ioctl(perf->fds[i], PERF_EVENT_IOC_ENABLE, 0);
	if (!upmc_perf_owns(perf, 0))
		return upmc_fail_closed();
	perf->runs += perf->runs & 1;
	if (ioctl(perf->fds[0], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
		return upmc_fail(-errno, "perf cannot %s the set: %m", on ? "start" : "stop");
	perf->runs += on;
	return 0;
}

static unsigned long missed(const struct reading *reading)
{
	return reading->enabled_ns - reading->running_ns;
}

static enum perf_loss fetch(struct perf_source *perf, struct reading *reading)
{
	uint32_t sequence = perf->nr_pages ? perf->pages[perf->nr]->lock : 0;

	if (!upmc_perf_owns(perf, 0))
		return PERF_LOSS_CLOSED;
	/* A pinned group that found no counters reads as end of file. read() could cancel the thread. */
	if (syscall(SYS_read, perf->fds[0], reading, sizeof(*reading)) <= 0)
		return PERF_LOSS_CROWDED;
	/* perf dissolves the groups of a CPU that goes offline. */
	if (reading->nr != perf->nr_fds)
		return perf->cpu < 0 ? PERF_LOSS_CLOSED : PERF_LOSS_OFFLINE;
	if (missed(reading) != perf->missed_ns && !perf->partial)
		return PERF_LOSS_CORE_TYPE;
	if (reading->values[perf->nr])
		return PERF_LOSS_SWITCHED;
	perf->sentinel_sequence = sequence;
	return PERF_LOSS_NONE;
}

/*
 * Perf does not say whether prctl() has disabled a group. But the clock of an enabled one runs
 * whenever its CPU or its thread does, so this reads until it has seen that clock move.
 */
static enum perf_loss fetch_running(struct perf_source *perf, struct reading *reading)
{
	unsigned int runs = perf->runs;
	enum perf_loss loss = fetch(perf, reading);
	uint64_t enabled_ns = loss ? 0 : reading->enabled_ns, deadline = 0;

	while (!loss && runs & 1 && perf->runs == runs) {
		uint64_t now;

		loss = fetch(perf, reading);
		if (loss || reading->enabled_ns != enabled_ns)
			break;
		now = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
		deadline = deadline ?: now + COARSEST_CLOCK_NS;
		if (now > deadline && perf->runs == runs)
			loss = PERF_LOSS_SWITCHED;
	}
	return loss;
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
	case PERF_LOSS_SWITCHED:
		return upmc_fail(
			-ESTALE,
			"the counts are lost: prctl(PR_TASK_PERF_EVENTS_DISABLE) or its reverse switched perf's events; call upmc_reset()");
	case PERF_LOSS_CLOSED:
		return upmc_fail_closed();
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
	if (enable(perf, false))
		return;
	if (upmc_perf_owns(perf, perf->nr))
		ioctl(perf->fds[perf->nr], PERF_EVENT_IOC_DISABLE, 0);
	ioctl(perf->fds[0], PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	if (fetch(perf, &reading) == PERF_LOSS_CORE_TYPE)
		perf->missed_ns = missed(&reading);
}

/* Runs the group for a moment to see whether it can, and leaves it disabled and at zero. */
enum perf_loss upmc_perf_trial_run(struct perf_source *perf)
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

	upmc_mutex_lock(&perf->lock);
	if (!perf->started)
		err = enable(perf, true);
	perf->started = !err;
	upmc_mutex_unlock(&perf->lock);
	return err;
}

static int perf_stop(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);
	struct reading reading;
	int err;

	upmc_mutex_lock(&perf->lock);
	if (!perf->loss && (perf->cpu >= 0 || perf->tid == gettid()))
		perf->loss = fetch_running(perf, &reading);
	err = enable(perf, false);
	if (!err)
		perf->started = false;
	/* The next start makes perf forget that it found no counters, so remember it here. */
	if (!perf->loss)
		perf->loss = fetch(perf, &reading);
	upmc_mutex_unlock(&perf->lock);
	return err;
}

static int perf_reset(struct upmc_source *source)
{
	struct perf_source *perf = to_perf(source);
	enum perf_loss loss = PERF_LOSS_NONE;
	struct reading reading;
	int err = 0;

	upmc_mutex_lock(&perf->lock);
	if (perf->loss || fetch(perf, &reading)) {
		/* The first round clears the group's error, and notes the time that it missed. */
		upmc_perf_trial_run(perf);
		loss = upmc_perf_trial_run(perf);
	} else {
		clear(perf);
	}
	perf->loss = loss;
	if (perf->started)
		err = enable(perf, true);
	upmc_mutex_unlock(&perf->lock);
	return err ? err : report(perf, loss);
}

/* Reads through the kernel. @missed_ns gets the time for which the group has not been running. */
__attribute__((noinline)) int upmc_perf_read_group(struct perf_source *perf, uint64_t *values,
						   bool owner, unsigned long *missed_ns)
{
	enum perf_loss loss = perf->loss;
	struct reading reading;

	if (!loss)
		loss = (owner || perf->cpu >= 0 ? fetch_running : fetch)(perf, &reading);
	if (loss == PERF_LOSS_SWITCHED)
		perf->loss = loss;
	if (loss)
		return report(perf, loss);
	memcpy(values, reading.values, perf->nr * sizeof(*values));
	if (missed_ns)
		*missed_ns = missed(&reading);
	return 0;
}

static int perf_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct perf_source *perf = to_perf(source);

	if (owner && perf->nr_pages && !perf->loss &&
	    upmc_perf_user_read(perf, perf->missed_ns, values))
		return 0;
	return upmc_perf_read_group(perf, values, owner, NULL);
}

/* The leader goes last: without it, each member would count as a group of its own. */
void upmc_perf_close_fds(struct perf_source *perf)
{
	while (perf->nr_fds)
		if (upmc_perf_owns(perf, --perf->nr_fds))
			close(perf->fds[perf->nr_fds]);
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
	if (perf->nr_fds && perf->started && upmc_perf_owns(perf, 0))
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
