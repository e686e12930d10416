// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Running and reading a perf group. Its counts are given out only if it never missed any time. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/macros.h"
#include "base/shield.h"
#include "set/perf/user.h"

static struct perf_group *to_group(struct upmc_source *source)
{
	return (struct perf_group *)source;
}

bool upmc_perf_owns(const struct perf_group *group, unsigned int i)
{
	uint64_t id = 0;

	if (ioctl(group->fds[i], PERF_EVENT_IOC_ID, &id))
		return false;
	return id == group->ids[i];
}

static bool is_enabled(unsigned int phase)
{
	return phase & 1;
}

/* The members stay enabled, so the leader alone starts and stops them all at one instant. */
static int enable(struct perf_group *group)
{
	/* prctl() may have disabled the members too. The sentinel stays disabled. */
	for (unsigned int i = 1; i < group->nr_fds; i++)
		if (i != group->nr && upmc_perf_owns(group, i))
			ioctl(group->fds[i], PERF_EVENT_IOC_ENABLE, 0);
	if (!upmc_perf_owns(group, 0))
		return upmc_fail_closed();
	if (is_enabled(group->phase))
		group->phase++;
	if (ioctl(group->fds[0], PERF_EVENT_IOC_ENABLE, 0))
		return upmc_fail(-errno, "perf cannot start the set: %m");
	group->phase++;
	return 0;
}

static int disable(struct perf_group *group)
{
	if (!upmc_perf_owns(group, 0))
		return upmc_fail_closed();
	/* The phase changes first, so that no reader blames prctl() for the stop. */
	if (is_enabled(group->phase))
		group->phase++;
	if (group->nr_pages)
		upmc_arch_end_perf_reads(group->tid);
	if (ioctl(group->fds[0], PERF_EVENT_IOC_DISABLE, 0))
		return upmc_fail(-errno, "perf cannot stop the set: %m");
	return 0;
}

static unsigned long missed(const struct perf_reading *reading)
{
	return reading->enabled_ns - reading->running_ns;
}

enum perf_loss upmc_perf_get_reading(const struct perf_group *group, struct perf_reading *reading)
{
	long size;

	if (!upmc_perf_owns(group, 0))
		return PERF_LOSS_CLOSED;
	for (;;) {
		/* The C library's read() could cancel the thread. */
		size = syscall(SYS_read, group->fds[0], reading, sizeof(*reading));
		if (size >= 0 || errno != ECHILD)
			break;
		/*
		 * Perf refuses while a child that is exiting has only a part of an inherited group.
		 */
		sched_yield();
	}
	/* A pinned group that found no counters reads as end of file. */
	if (size <= 0)
		return PERF_LOSS_TAKEN;
	/*
	 * Perf dissolves the groups of a CPU that goes offline, and drops a member that is closed.
	 */
	if (reading->nr != group->nr_fds)
		return group->cpu < 0 ? PERF_LOSS_CLOSED : PERF_LOSS_OFFLINE;
	return PERF_LOSS_NONE;
}

static enum perf_loss fetch(struct perf_group *group, struct perf_reading *reading)
{
	uint32_t sequence = group->nr_pages ? group->pages[group->nr]->lock : 0;
	enum perf_loss loss;

	loss = upmc_perf_get_reading(group, reading);
	if (loss)
		return loss;
	if (missed(reading) != __atomic_load_n(&group->missed_ns, __ATOMIC_RELAXED) &&
	    !group->per_core_type)
		return PERF_LOSS_CORE_TYPE;
	if (reading->values[group->nr])
		return PERF_LOSS_PRCTL;
	__atomic_store_n(&group->sentinel_sequence, sequence, __ATOMIC_RELAXED);
	return PERF_LOSS_NONE;
}

/*
 * As fetch(), for a caller that knows that the group's thread or CPU is running. Perf does not say
 * whether prctl() has disabled a group. But the clock of an enabled one must now be running too, so
 * this reads until it has seen that clock move.
 */
static enum perf_loss fetch_running(struct perf_group *group, struct perf_reading *reading)
{
	unsigned int phase = group->phase;
	uint64_t first_ns, deadline = 0;
	enum perf_loss loss;

	loss = fetch(group, reading);
	if (loss || !is_enabled(phase))
		return loss;

	first_ns = reading->enabled_ns;
	/* Another thread may stop the group meanwhile, and then its clock rightly stands still. */
	while (group->phase == phase) {
		uint64_t now;

		loss = fetch(group, reading);
		if (loss || reading->enabled_ns != first_ns)
			return loss;
		now = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
		if (!deadline)
			deadline = now + COARSEST_CLOCK_NS;
		if (now > deadline && group->phase == phase)
			return PERF_LOSS_PRCTL;
	}
	return PERF_LOSS_NONE;
}

static int report(const struct perf_group *group, enum perf_loss loss)
{
	switch (loss) {
	case PERF_LOSS_NONE:
		return 0;
	case PERF_LOSS_TAKEN:
		return upmc_fail(
			-ESTALE,
			"the counts are lost: a pinned perf event or another set took the counters; call upmc_reset() once they are free");
	case PERF_LOSS_CORE_TYPE:
		if (group->only_cpu >= 0)
			return upmc_fail(
				-ESTALE,
				"the counts are lost: the thread left CPU %d, and perf does not tell this machine's core types apart; pin it there and call upmc_reset()",
				group->only_cpu);
		return upmc_fail(
			-ESTALE,
			"the counts are lost: the thread ran on a core type that perf does not count this set on; pin it to one type and call upmc_reset()");
	case PERF_LOSS_PRCTL:
		return upmc_fail(
			-ESTALE,
			"the counts are lost: prctl(PR_TASK_PERF_EVENTS_DISABLE) or its reverse switched perf's events; call upmc_reset()");
	case PERF_LOSS_CLOSED:
		return upmc_fail_closed();
	default:
		return upmc_fail(-ESTALE,
				 "the counts are lost: CPU %d went offline; open a new set",
				 group->cpu);
	}
}

/* Zeroes the group and leaves it disabled. */
static void clear(struct perf_group *group)
{
	struct perf_reading reading;

	/* Resetting a running event would leave a wrong offset in its mapped page. */
	if (disable(group))
		return;
	if (upmc_perf_owns(group, group->nr))
		ioctl(group->fds[group->nr], PERF_EVENT_IOC_DISABLE, 0);
	ioctl(group->fds[0], PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	if (fetch(group, &reading) == PERF_LOSS_CORE_TYPE)
		__atomic_store_n(&group->missed_ns, missed(&reading), __ATOMIC_RELAXED);
}

enum perf_loss upmc_perf_trial_run(struct perf_group *group)
{
	struct perf_reading reading;
	enum perf_loss loss;

	enable(group);
	loss = fetch(group, &reading);
	clear(group);
	return loss;
}

static int group_start(struct upmc_source *source)
{
	struct perf_group *group = to_group(source);
	int err = 0;

	upmc_mutex_lock(&group->lock);
	if (!group->started)
		err = enable(group);
	if (!err)
		group->started = true;
	upmc_mutex_unlock(&group->lock);
	return err;
}

static int group_stop(struct upmc_source *source)
{
	struct perf_group *group = to_group(source);
	struct perf_reading reading;
	int err;

	upmc_mutex_lock(&group->lock);
	/* After the stop, nothing would show that prctl() had disabled the group before. */
	if (!group->loss && (group->cpu >= 0 || group->tid == gettid()))
		upmc_perf_set_loss(group, fetch_running(group, &reading));
	err = disable(group);
	if (!err)
		group->started = false;
	/* The next start makes perf forget that it found no counters, so remember it here. */
	if (!group->loss)
		upmc_perf_set_loss(group, fetch(group, &reading));
	upmc_mutex_unlock(&group->lock);
	return err;
}

static int group_reset(struct upmc_source *source)
{
	struct perf_group *group = to_group(source);
	struct perf_reading reading;
	enum perf_loss loss;
	int err = 0;

	upmc_mutex_lock(&group->lock);
	loss = group->loss;
	if (!loss)
		loss = fetch(group, &reading);
	if (loss) {
		/* The first round clears the group's error, and notes the time that it missed. */
		upmc_perf_trial_run(group);
		loss = upmc_perf_trial_run(group);
	} else {
		clear(group);
	}
	upmc_perf_set_loss(group, loss);
	if (group->started)
		err = enable(group);
	upmc_mutex_unlock(&group->lock);
	if (err)
		return err;
	return report(group, loss);
}

/* If this were inlined, its large stack frame would slow down the user read. */
static __attribute__((noinline)) int read_by_syscall(struct perf_group *group, uint64_t *values,
						     unsigned int n, bool owner)
{
	enum perf_loss loss = group->loss;
	struct perf_reading reading;

	if (loss)
		return report(group, loss);
	if (owner || group->cpu >= 0)
		loss = fetch_running(group, &reading);
	else
		loss = fetch(group, &reading);
	/* A later read might not see what prctl() did, so this loss is kept until a reset. */
	if (loss == PERF_LOSS_PRCTL)
		upmc_perf_set_loss(group, loss);
	if (loss)
		return report(group, loss);
	memcpy(values, reading.values, n * sizeof(*values));
	return 0;
}

UPMC_ALWAYS_INLINE int read_as_owner(struct perf_group *group, uint64_t *values, unsigned int n,
				     bool usual)
{
	if (likely(upmc_perf_user_read(group, values, n, usual)))
		return 0;
	return read_by_syscall(group, values, n, true);
}

#define DEFINE_USUAL_READ(nr)                                                     \
	static int read_usual_##nr(void *group, uint64_t *values, unsigned int n) \
	{                                                                         \
		return read_as_owner(group, values, nr, true);                    \
	}

DEFINE_USUAL_READ(1)
DEFINE_USUAL_READ(2)
DEFINE_USUAL_READ(3)
DEFINE_USUAL_READ(4)

static int read_any(void *group, uint64_t *values, unsigned int n)
{
	return read_as_owner(group, values, n, false);
}

static upmc_quick_read *group_quick_read(struct upmc_source *source, unsigned int n)
{
	static upmc_quick_read *const usual[] = { read_usual_1, read_usual_2, read_usual_3,
						  read_usual_4 };

	if (!to_group(source)->nr_pages)
		return NULL;
	if (n <= ARRAY_SIZE(usual) && upmc_perf_is_usual(to_group(source), n))
		return usual[n - 1];
	return read_any;
}

static int group_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct perf_group *group = to_group(source);

	if (owner && group->nr_pages)
		return read_any(group, values, group->nr);
	return read_by_syscall(group, values, group->nr, owner);
}

/* The leader goes last: without it, each member would count as a group of its own. */
void upmc_perf_close_fds(struct perf_group *group)
{
	while (group->nr_fds) {
		unsigned int last = --group->nr_fds;

		if (upmc_perf_owns(group, last))
			close(group->fds[last]);
	}
}

static void group_disown(struct upmc_source *source)
{
	to_group(source)->nr_pages = 0;
	upmc_perf_close_fds(to_group(source));
}

static void group_close(struct upmc_source *source)
{
	struct perf_group *group = to_group(source);

	/* A child that has not yet closed its copies must not keep the counters in use. */
	if (group->nr_fds && group->started && upmc_perf_owns(group, 0))
		ioctl(group->fds[0], PERF_EVENT_IOC_DISABLE, 0);
	upmc_perf_unmap(group);
	upmc_perf_close_fds(group);
	free(group);
}

const struct upmc_source_ops upmc_perf_group_ops = {
	.start = group_start,
	.stop = group_stop,
	.reset = group_reset,
	.read = group_read,
	.quick_read = group_quick_read,
	.disown = group_disown,
	.close = group_close,
};
