/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The driver for PMUv3 on arm64, and for PMUv1 to PMUv3 on 32-bit Arm. */
#ifndef UPMC_ARM_H
#define UPMC_ARM_H

#include "driver.h"
#include "version.h"

#define CYCLE_COUNTER 31

#define PMCR_E BIT(0)
#define PMCR_RESETS GENMASK(2, 1) /* these read as zero */
#define PMCR_D BIT(3) /* PMCCNTR counts every 64th cycle */
#define PMCR_LC BIT(6)
#define PMCR_FZO BIT(9) /* an overflow freezes the event counters */
#define PMCR_N GENMASK(15, 11)

#define PMUSERENR_EN BIT(0)
#define PMUSERENR_SW BIT(1)
#define PMUSERENR_CR BIT(2)
#define PMUSERENR_ER BIT(3)
#define PMUSERENR_UEN BIT(4) /* PMUv3p9: a counter that PMUACR lacks reads as zero */

#define SELECTOR_EVENT GENMASK(15, 0)
#define SELECTOR_EL2 BIT(27)
#define SELECTOR_NO_USER BIT(30)
#define SELECTOR_NO_KERNEL BIT(31)

#define EVENT_SW_INCR 0x00
#define EVENT_L1D_CACHE_REFILL 0x03
#define EVENT_L1D_CACHE 0x04
#define EVENT_INST_RETIRED 0x08
#define EVENT_PC_WRITE_RETIRED 0x0c
#define EVENT_BR_MIS_PRED 0x10
#define EVENT_CPU_CYCLES 0x11
#define EVENT_CHAIN 0x1e
#define EVENT_BR_RETIRED 0x21
#define EVENT_BR_MIS_PRED_RETIRED 0x22
#define NR_COMMON_EVENTS 64
#define EXTENDED_EVENTS 0x4000 /* where a second range of NR_COMMON_EVENTS starts */

/* The words of upmc_core_type::events. */
enum {
	EVENTS_COMMON,
	EVENTS_EXTENDED,
	EVENTS_SUBSTITUTED, /* generic events for which an ARMv7 core has one of its own */
};

/* What a counter's two registers hold. */
struct pmu_counter {
	u64 value;
	unsigned long selector;
};

#ifdef CONFIG_ARM64
#include "regs_arm64.h"
#else
#include "regs_armv7.h"
#endif

/* The selector's bits that make it count in @modes, which are UPMC_EVENT_USER and _KERNEL. */
static inline u32 pmu_filter(u32 modes)
{
	u32 filter = 0;

	if (!(modes & UPMC_EVENT_USER))
		filter |= SELECTOR_NO_USER;
	if (!(modes & UPMC_EVENT_KERNEL))
		filter |= SELECTOR_NO_KERNEL;
	else if (pmu_kernel_at_el2())
		filter |= SELECTOR_EL2;
	return filter;
}

/* access.c */
enum upmc_grantee {
	UPMC_FOR_PERF,
	UPMC_FOR_THREAD,
	UPMC_FOR_ALL,
	UPMC_NR_GRANTEES
};

void upmc_access_set(enum upmc_grantee grantee, u32 bits);
bool upmc_access_suspend(void);
void upmc_access_resume(void);
void upmc_access_repair(void);

/* armv7.c */
void upmc_armv7_find_events(struct upmc_core_type *type);
u32 upmc_armv7_substitute(enum upmc_generic generic);

/* cores.c */
int upmc_arm_check_version(void);
int upmc_arm_describe(struct upmc_core_type *type);
u32 upmc_arm_maybe_absent(unsigned int cpu);

/* events.c */
bool upmc_arm_is_common(u64 config);
int upmc_arm_encode(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal);

/* ipi.c */
void upmc_arm_ipi_init(void);
void upmc_arm_ipi_exit(void);

/* open_cycles.c */
int upmc_arm_open_cycles(u32 mode);
u32 upmc_arm_open_cycles_flags(void);
void upmc_arm_open_cycles_online(void);
void upmc_arm_open_cycles_repair(bool after_program);
void upmc_arm_power_up(void);
void upmc_arm_power_down(void);

/* perf.c */
int upmc_arm_perf_online(unsigned int cpu);
bool upmc_arm_perf_avoids_pmccntr(void);
void upmc_arm_perf_exit(void);
void upmc_arm_begin_reserving(void);
int upmc_arm_reserve(unsigned int index);
void upmc_arm_unreserve(unsigned int index);
void upmc_arm_end_reserving(void);

/* probes.c */
void upmc_arm_probes_init(void);
void upmc_arm_probes_exit(void);
bool upmc_arm_sysctl_faults(void);

/* trial.c */
u32 upmc_arm_try_counters(u32 counters, u32 event);

/* workers.c */
int upmc_arm_workers_init(void);
void upmc_arm_workers_exit(void);
void upmc_arm_queue_work(struct work_struct *work);
void upmc_arm_discard_event(struct perf_event *event);

#endif /* UPMC_ARM_H */
