/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * All of the x86 driver's dealings with perf. They use only what the kernel's headers declare.
 *
 * events.c	finds perf's core PMUs, and makes the few perf events that the driver needs
 * share.c	keeps perf's events off the counters that sets have reserved
 * rdpmc.c	grants RDPMC, and deals with the wiping of counters that comes with it
 */
#ifndef UPMC_X86_PERF_H
#define UPMC_X86_PERF_H

#include "x86.h"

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

/* share.c */
DECLARE_PER_CPU(u32, upmc_perf_held); /* the general counters that perf has programmed */

int upmc_perf_share_init(void);
void upmc_perf_share_exit(void);
int upmc_perf_share_late(unsigned int cpu);
u32 upmc_perf_busy(struct upmc_hw_context *ctx);
bool upmc_perf_has_own_events(void);
int upmc_perf_reserve(unsigned int index);
void upmc_perf_unreserve(unsigned int index);
int upmc_perf_make_room(void);
bool upmc_perf_may_wipe_reserved(unsigned int cpu);
void upmc_perf_forget_wipes(void);
void upmc_perf_open_global_enable(void);
void upmc_perf_run_alone(void (*fn)(void *arg), void *arg);

/* rdpmc.c */
void upmc_perf_rdpmc_init(void);
void upmc_perf_rdpmc_exit(void);
int upmc_perf_attach(struct upmc_hw_context *ctx, bool first);
void upmc_perf_detach(struct upmc_hw_context *ctx);
int upmc_perf_flush_wipes(void);

#endif /* UPMC_X86_PERF_H */
