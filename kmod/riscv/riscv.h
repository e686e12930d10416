/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the files of the RISC-V driver share. A call that acts on this CPU needs interrupts off. */
#ifndef UPMC_RISCV_H
#define UPMC_RISCV_H

#include "sbi.h"

/* access.c */
void upmc_access_init(void);
void upmc_access_exit(void);
bool upmc_access_is_guarded(void);
void upmc_access_for_thread(u32 counters);
void upmc_access_for_all(u32 counters);
/* Linux's own writes to scounteren go between these two. */
void upmc_access_withdraw(void);
void upmc_access_grant(void);

/* driver.c */
u64 upmc_riscv_read(unsigned int index);
u32 upmc_riscv_loaded(void); /* the programmable counters that sets have on this CPU */

/* events.c */
int upmc_riscv_describe(struct upmc_core_type *type);
int upmc_riscv_encode(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal);
int upmc_riscv_match(u32 counters, u64 selector, unsigned long filter);
bool upmc_riscv_has_room(u64 selector, u32 counters);

/* fixed.c: these may sleep, and need the hotplug lock. */
int upmc_fixed_hold(unsigned int index);
void upmc_fixed_release(unsigned int index);
int upmc_fixed_open(bool open);

/* fixed.c: the rest. */
bool upmc_fixed_is_open(void);
bool upmc_fixed_is_shared(int index); /* on this CPU */
bool upmc_fixed_must_not_filter(unsigned int index);
void upmc_fixed_try_filter(void);
void upmc_fixed_restore_filter(unsigned int index);
void upmc_fixed_power_up(void);
void upmc_fixed_power_down(void);

/* perf.c: these may sleep. */
int upmc_riscv_perf_init(void);
void upmc_riscv_perf_exit(void);

/* perf.c: these may sleep too, and need the hotplug lock. */
int upmc_riscv_perf_reserve(unsigned int index);
void upmc_riscv_perf_unreserve(unsigned int index);
void upmc_riscv_perf_reschedule(unsigned int cpu);
bool upmc_riscv_perf_has_pinned(unsigned int index, bool filtered);

/* perf.c: perf's events on this CPU. */
u32 upmc_riscv_perf_used(void);
unsigned long upmc_riscv_perf_filter(unsigned int index);
void upmc_riscv_perf_pause(unsigned int index);
void upmc_riscv_perf_resume(unsigned int index);
void upmc_riscv_perf_mark(unsigned int index, bool used);

#endif /* UPMC_RISCV_H */
