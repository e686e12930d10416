/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Software counters and accumulating timers. Those with a name belong to the process, last until
 * it exits and are written with its regions. Any thread may use them. In a forked child they start
 * again at zero, as do private timers, and all timers are stopped.
 */
#ifndef UPMC_TIMER_H
#define UPMC_TIMER_H

#include <upmc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct upmc_counter;
struct upmc_timer;

/**
 * upmc_counter_open() - find the counter of a name, or create it at zero
 * @counter: receives the counter
 * @name: at most 255 bytes, or NULL for a private counter that is not reported
 *
 * Return: 0, -ENAMETOOLONG, -EINVAL for an empty name, or -ENOMEM.
 */
int upmc_counter_open(struct upmc_counter **counter, const char *name);

/**
 * upmc_counter_close() - free a private counter; one with a name stays
 * @counter: the counter, or NULL
 */
void upmc_counter_close(struct upmc_counter *counter);

/**
 * upmc_counter_add() - add to a counter, atomically
 * @counter: the counter
 * @amount: may be negative
 *
 * Return: the new value.
 */
int64_t upmc_counter_add(struct upmc_counter *counter, int64_t amount);

/**
 * upmc_counter_value() - read a counter
 * @counter: the counter
 *
 * Return: its value.
 */
int64_t upmc_counter_value(const struct upmc_counter *counter);

/**
 * upmc_counter_reset() - zero a counter
 * @counter: the counter
 */
void upmc_counter_reset(struct upmc_counter *counter);

/**
 * struct upmc_times - a time on both clocks; this structure will not grow
 * @cpu_ns: the CPU time of the whole process, user and kernel
 * @elapsed_ns: monotonic time
 */
struct upmc_times {
	uint64_t cpu_ns;
	uint64_t elapsed_ns;
};

/**
 * upmc_times_now() - read the clocks that timers use
 * @now: receives the times, of which only differences mean anything
 */
void upmc_times_now(struct upmc_times *now);

/**
 * upmc_timer_open() - find the timer of a name, or create it stopped and at zero
 * @timer: receives the timer
 * @name: at most 255 bytes, or NULL for a private timer that is not reported
 *
 * Return: as upmc_counter_open().
 */
int upmc_timer_open(struct upmc_timer **timer, const char *name);

/**
 * upmc_timer_close() - free a private timer; one with a name stays
 * @timer: the timer, or NULL
 */
void upmc_timer_close(struct upmc_timer *timer);

/**
 * upmc_timer_start() - start a timer
 * @timer: the timer
 *
 * Return: 0, or -EALREADY if it runs.
 */
int upmc_timer_start(struct upmc_timer *timer);

/**
 * upmc_timer_stop() - stop a timer, adding the time since its start to the lap and the total
 * @timer: the timer
 *
 * Return: 0, or -EALREADY if it does not run.
 */
int upmc_timer_stop(struct upmc_timer *timer);

/**
 * upmc_timer_read() - read a timer, running or not
 * @timer: the timer
 * @lap: receives the time that it ran since upmc_timer_lap(); may be NULL
 * @total: receives all the time that it ran; may be NULL
 */
void upmc_timer_read(struct upmc_timer *timer, struct upmc_times *lap, struct upmc_times *total);

/**
 * upmc_timer_lap() - begin a new lap, keeping the total
 * @timer: the timer, running or not
 * @lap: receives the lap that ends; may be NULL
 */
void upmc_timer_lap(struct upmc_timer *timer, struct upmc_times *lap);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_TIMER_H */
