// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Accumulating timers. */
#include <errno.h>
#include <pthread.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/shield.h"
#include "region/named.h"
#include "result/result.h"

struct upmc_timer {
	struct upmc_named named;
	/* Guards @running, @starts and the times. It is taken after the library's lock. */
	pthread_mutex_t lock;
	bool running;
	uint64_t starts;
	struct upmc_times since; /* the moment up to which a running timer is in @total */
	struct upmc_times total;
	struct upmc_times before_lap; /* @total when the lap began */
};

static void init_timer(struct upmc_named *named)
{
	struct upmc_timer *timer = (struct upmc_timer *)named;

	*timer = (struct upmc_timer){ .named = *named, .lock = PTHREAD_MUTEX_INITIALIZER };
}

static void copy_timers(struct upmc_snapshot *snapshot);
static void reset_timers(void);

static struct upmc_registry timers = {
	.kind = "timer",
	.size = sizeof(struct upmc_timer),
	.init = init_timer,
	.resets_private = true,
	.recorder = { .copy = copy_timers, .fork.in_child = reset_timers },
	.tail = &timers.first,
};

void upmc_times_now(struct upmc_times *now)
{
	now->cpu_ns = upmc_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	now->elapsed_ns = upmc_clock_ns(CLOCK_MONOTONIC);
}

int upmc_timer_open(struct upmc_timer **timer, const char *name)
{
	struct upmc_named *named;
	int err = upmc_named_open(&timers, name, &named);

	*timer = (struct upmc_timer *)named;
	return err;
}

void upmc_timer_close(struct upmc_timer *timer)
{
	upmc_named_close((struct upmc_named *)timer);
}

/* Locks @timer and brings its total up to now. */
static void lock_and_update(struct upmc_timer *timer)
{
	struct upmc_times now;

	upmc_mutex_lock(&timer->lock);
	if (!timer->running)
		return;
	upmc_times_now(&now);
	timer->total.cpu_ns += now.cpu_ns - timer->since.cpu_ns;
	timer->total.elapsed_ns += now.elapsed_ns - timer->since.elapsed_ns;
	timer->since = now;
}

static struct upmc_times current_lap(const struct upmc_timer *timer)
{
	return (struct upmc_times){
		.cpu_ns = timer->total.cpu_ns - timer->before_lap.cpu_ns,
		.elapsed_ns = timer->total.elapsed_ns - timer->before_lap.elapsed_ns,
	};
}

static int set_running(struct upmc_timer *timer, bool running)
{
	int err = 0;

	lock_and_update(timer);
	if (timer->running == running) {
		err = upmc_fail(-EALREADY, "timer \"%s\" is %s", timer->named.name ?: "",
				running ? "running already" : "not running");
	} else if (running) {
		timer->starts++;
		upmc_times_now(&timer->since);
	}
	timer->running = running;
	upmc_mutex_unlock(&timer->lock);
	return err;
}

int upmc_timer_start(struct upmc_timer *timer)
{
	return set_running(timer, true);
}

int upmc_timer_stop(struct upmc_timer *timer)
{
	return set_running(timer, false);
}

void upmc_timer_read(struct upmc_timer *timer, struct upmc_times *lap, struct upmc_times *total)
{
	lock_and_update(timer);
	if (lap)
		*lap = current_lap(timer);
	if (total)
		*total = timer->total;
	upmc_mutex_unlock(&timer->lock);
}

void upmc_timer_lap(struct upmc_timer *timer, struct upmc_times *lap)
{
	lock_and_update(timer);
	if (lap)
		*lap = current_lap(timer);
	timer->before_lap = timer->total;
	upmc_mutex_unlock(&timer->lock);
}

static void copy_timers(struct upmc_snapshot *snapshot)
{
	struct upmc_result *result = snapshot->result;
	const struct upmc_timer_result **tail = &result->timers;

	if (snapshot->kind == UPMC_SNAPSHOT_PARENT)
		return;
	for (struct upmc_named *named = timers.first; named; named = named->next) {
		struct upmc_timer_result *copy = upmc_result_alloc(result, 1, sizeof(*copy));
		struct upmc_timer *timer = (struct upmc_timer *)named;

		if (!copy)
			return;
		copy->name = upmc_result_text(result, named->name);
		lock_and_update(timer);
		copy->starts = timer->starts;
		copy->lap = current_lap(timer);
		copy->total = timer->total;
		upmc_mutex_unlock(&timer->lock);
		upmc_append(tail, copy);
	}
}

static void reset_timers(void)
{
	upmc_named_reset(&timers);
}
