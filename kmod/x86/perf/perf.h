/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * All of the x86 driver's dealings with perf. They use only what the kernel's headers declare.
 *
 * events.c	finds perf's core PMUs, and makes the few perf events that the driver needs
 * view.c	adds up the counters that perf's events on a CPU need
 * reserve.c	reserves counters for sets, and has perf move its events off them
 * admit.c	decides whether a perf event may come onto a CPU
 * wrap.c	wraps the operations of perf's driver, to keep the views and to ask admit.c
 * rdpmc.c	grants RDPMC, and deals with the wiping of counters that comes with it
 */
#ifndef UPMC_X86_PERF_H
#define UPMC_X86_PERF_H

#include "x86.h"

struct upmc_perf_view;

/* events.c */
extern struct pmu *upmc_perf_pmus[UPMC_MAX_CORE_TYPES];
extern unsigned int upmc_perf_nr_pmus;
extern struct perf_event *upmc_perf_anchor;

int upmc_perf_events_init(void);
void upmc_perf_events_exit(void);
int upmc_perf_find_pmu(unsigned int cpu);
int upmc_perf_check_selector(u64 config);
int upmc_perf_check_numbering(void);
int upmc_perf_reschedule(unsigned int cpu);
bool upmc_perf_is_rescheduler(const struct perf_event *event);

/* view.c */
DECLARE_PER_CPU(u32, upmc_perf_held); /* the general counters that perf has programmed */

/* reserve.c */
extern u32 upmc_perf_reserved;
extern atomic_t upmc_perf_headroom;

u32 upmc_perf_busy(struct upmc_hw_context *ctx);
bool upmc_perf_has_own_events(void);
int upmc_perf_reserve(unsigned int index);
void upmc_perf_unreserve(unsigned int index);
bool upmc_perf_grow_headroom(const struct upmc_perf_view *view, int more);
int upmc_perf_make_room(void);
void upmc_perf_make_room_later(void);
void upmc_perf_cancel_room_work(void);

/* admit.c */
bool upmc_perf_admit(const struct upmc_perf_view *view, struct perf_event *event,
		     unsigned int limit);

/* wrap.c */
int upmc_perf_wrap_init(void);
void upmc_perf_wrap_exit(void);
int upmc_perf_wrap_late(unsigned int cpu);
void upmc_perf_open_global_enable(void);
void upmc_perf_run_alone(void (*fn)(void *arg), void *arg);

/* rdpmc.c */
void upmc_perf_rdpmc_init(void);
void upmc_perf_rdpmc_exit(void);
int upmc_perf_attach(struct upmc_hw_context *ctx, bool first, u32 *refusal);
void upmc_perf_detach(struct upmc_hw_context *ctx);
int upmc_perf_flush_wipes(void);

#endif /* UPMC_X86_PERF_H */
