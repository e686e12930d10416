/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * MON_perf on upmc: four counters, run until a stop or for a fixed time. They count the thread
 * that starts them, in user mode. Each function returns MON_PERF_OK or a MON_PERF_ERR_ code.
 */
#ifndef UPMC_COMPAT_MON_PERF_H
#define UPMC_COMPAT_MON_PERF_H

#include <MON/MON_pubdefs.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The caller allocates it, and lets one thread use it at a time. Its members are private. */
typedef struct _MON_Perf_Control {
	unsigned int magic;
	struct upmc_mon_state *state;
} MON_Perf_Control;

/**
 * MON_perf_init() - prepare a control block
 * @control: its contents do not matter
 */
unsigned int MON_perf_init(MON_Perf_Control *control);

/**
 * MON_perf_shutdown() - release a control block; a collection ends without its callback
 * @control: the control block
 */
unsigned int MON_perf_shutdown(MON_Perf_Control *control);

/**
 * MON_perf_start() - count from zero, in place of any earlier start
 * @control: the control block
 * @config: what to count, which is copied
 */
unsigned int MON_perf_start(MON_Perf_Control *control, const MON_Perf_Config *config);

/**
 * MON_perf_stop() - report and free the counters; a collection ends without its callback
 * @control: the control block
 * @stats: receives the counts
 */
unsigned int MON_perf_stop(MON_Perf_Control *control, MON_Perf_Stats *stats);

/**
 * MON_perf_collect() - count from zero for a fixed time, and return at once
 * @control: the control block
 * @config: what to count, which is copied
 * @time_us: the time, at least 100; the module's timer ends it
 * @stats: where MON_perf_poll() puts the counts
 * @cb: what it calls then, or NULL; it may use @control in any way
 * @cb_parm: passed to @cb
 */
unsigned int MON_perf_collect(MON_Perf_Control *control, const MON_Perf_Config *config,
			      unsigned int time_us, MON_Perf_Stats *stats, MON_Perf_Cb cb,
			      void *cb_parm);

/**
 * MON_perf_poll() - deliver a collection whose time is up, without blocking
 * @control: the control block
 *
 * Return: the status of the collection that it delivered, or MON_PERF_OK if there was none.
 */
unsigned int MON_perf_poll(MON_Perf_Control *control);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_MON_PERF_H */
