/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * All of the x86 driver's dealings with perf. They use only what the kernel's headers declare.
 *
 * events.c	finds perf's core PMUs, and makes the few perf events that the driver needs
 * fixed.c	finds out which events perf puts on Intel's fixed counters
 * view.c	adds up the counters that perf's events on a CPU need
 * reserve.c	reserves counters for sets, and has perf move its events off them
 * headroom.c	keeps counters for the events that threads have opened on themselves
 * admit.c	decides whether a perf event may come onto a CPU
 * wrap.c	wraps the operations of perf's driver, to keep the views and to ask admit.c
 * rdpmc.c	grants RDPMC, and deals with the wiping of counters that comes with it
 * knob.c	turns the knob that grants RDPMC to everyone
 * leaks.c	loses the sets into whose counters a sibling thread's events leak
 * reload.c	tracks the counters that perf has left with an automatic reload
 */
#ifndef UPMC_X86_PERF_H
#define UPMC_X86_PERF_H

#include "x86.h"

struct upmc_perf_demand;
struct upmc_perf_view;

/* events.c */
extern struct pmu *upmc_perf_pmus[UPMC_MAX_CORE_TYPES];
extern unsigned int upmc_perf_nr_pmus;
extern struct perf_event *upmc_perf_anchor;

int upmc_perf_events_init(void);
void upmc_perf_events_exit(void);
int upmc_perf_find_pmu(unsigned int cpu);
struct pmu *upmc_perf_pmu_on(unsigned int cpu);
int upmc_perf_index_of(const struct pmu *pmu);
int upmc_perf_try_event(unsigned int cpu, u64 config);
struct perf_event *upmc_perf_start_event(unsigned int cpu, u64 config);
int upmc_perf_check_selector(u64 config);
int upmc_perf_check_numbering(void);
int upmc_perf_reschedule(unsigned int cpu);
bool upmc_perf_is_rescheduler(const struct perf_event *event);

/* fixed.c */
void upmc_perf_learn_fixed(unsigned int nr_fixed);
u16 upmc_perf_fixed_for(const struct pmu *pmu, u64 config);
struct perf_event *upmc_perf_pin_fixed(unsigned int cpu, unsigned int counter);

/* view.c */
DECLARE_PER_CPU(u32, upmc_perf_held); /* the general counters that perf has programmed */

/* reserve.c */
extern u32 upmc_perf_reserved;

void upmc_perf_reserve_init(void);
u32 upmc_perf_busy(struct upmc_hw_context *ctx);
bool upmc_perf_has_own_events(void);
int upmc_perf_reserve(unsigned int index);
void upmc_perf_unreserve(unsigned int index);
int upmc_perf_clear_reserved(void);
void upmc_perf_make_room_later(void);
void upmc_perf_cancel_work(void);

/* headroom.c */
void upmc_perf_headroom_init(void);
void upmc_perf_cancel_review(void);
int upmc_perf_headroom(void);
bool upmc_perf_grow_headroom(struct upmc_perf_demand own);
void upmc_perf_drop_headroom(void);
bool upmc_perf_leaves_headroom(const struct upmc_perf_view *view, const struct perf_event *event,
			       unsigned int limit);

/* admit.c */
bool upmc_perf_admit(const struct upmc_perf_view *view, struct perf_event *event,
		     unsigned int limit);

/* wrap.c */
int upmc_perf_wrap_init(void);
void upmc_perf_wrap_exit(void);
int upmc_perf_wrap_late(unsigned int cpu);
void upmc_perf_run_alone(void (*fn)(void *arg), void *arg);

/* rdpmc.c */
void upmc_perf_rdpmc_init(void);
void upmc_perf_rdpmc_exit(void);
int upmc_perf_attach(struct upmc_hw_context *ctx, bool first, u32 *refusal);
void upmc_perf_detach(struct upmc_hw_context *ctx);
int upmc_perf_flush_wipes(void);

/* knob.c */
int upmc_perf_knob_open(void);
void upmc_perf_knob_restore(void);

/* leaks.c */
void upmc_perf_note_leaks(const struct upmc_perf_view *view);
u32 upmc_perf_leaked_into(void);

/* reload.c */
DECLARE_PER_CPU(u32, upmc_perf_reloadable); /* the general counters that can be reloaded */
DECLARE_PER_CPU(u32, upmc_perf_reloading); /* those of them that are set up for it */

void upmc_perf_find_reloads(void);
void upmc_perf_note_reloads(const struct upmc_perf_view *view);

#endif /* UPMC_X86_PERF_H */
