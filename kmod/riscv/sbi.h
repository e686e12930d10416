/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The counters, as the firmware offers them. Each call acts on this CPU, with interrupts off. */
#ifndef UPMC_RISCV_SBI_H
#define UPMC_RISCV_SBI_H

#include <linux/perf/riscv_pmu.h>
#include <asm/csr.h>
#include <asm/sbi.h>

#include "driver.h"

/* A counter's index is its number in the SBI, its bit in scounteren, and its CSR less CSR_CYCLE. */
#define CYCLE 0
#define TIME 1
#define INSTRET 2
#define FIXED_COUNTERS (BIT(CYCLE) | BIT(INSTRET))

#define for_each_fixed(index) for ((index) = CYCLE; (index) <= INSTRET; (index) += INSTRET)

/* A filter lists the modes that are not counted. No set counts a virtual machine. */
#define BOTH_MODES (SBI_PMU_CFG_FLAG_SET_VSINH | SBI_PMU_CFG_FLAG_SET_VUINH)
#define NO_MODE (BOTH_MODES | SBI_PMU_CFG_FLAG_SET_SINH | SBI_PMU_CFG_FLAG_SET_UINH)

static inline unsigned long sbi_filter(bool user, bool kernel)
{
	unsigned long filter = BOTH_MODES;

	if (!user)
		filter |= SBI_PMU_CFG_FLAG_SET_UINH;
	if (!kernel)
		filter |= SBI_PMU_CFG_FLAG_SET_SINH;
	return filter;
}

/* A selector has the SBI's number for a generic event, or else above that a raw event's data. */
#define SELECTOR_DATA_SHIFT 16
#define SELECTOR_OF_RAW(config) ((u64)(config) << SELECTOR_DATA_SHIFT)
#define SELECTOR_OF_GENERIC(generic) (SBI_PMU_HW_CPU_CYCLES + (u64)(generic))
#define SELECTOR_OF_FIXED(index) SELECTOR_OF_GENERIC((index) / INSTRET)

/* Returns the counter that the firmware has chosen and programmed, or -ENOENT. */
static inline int sbi_counter_match(u32 counters, u64 selector, unsigned long filter)
{
	unsigned long event = (u16)selector ?: RISCV_PMU_RAW_EVENT_IDX;
	struct sbiret ret;

	ret = sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_CFG_MATCH, 0, counters, filter, event,
			selector >> SELECTOR_DATA_SHIFT, 0);
	if (ret.error)
		return -ENOENT;
	return ret.value;
}

/* This is the only way to write a counter. It does nothing to one that runs. */
static inline void sbi_counter_start(unsigned int index, u64 value)
{
	sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_START, index, 1,
		  SBI_PMU_START_FLAG_SET_INIT_VALUE, value, 0, 0);
}

/* These two return whether the highest of the @counters was running. */
static inline bool sbi_counters_stop(u32 counters)
{
	return !sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_STOP, 0, counters, 0, 0, 0, 0).error;
}

/* Stops programmable counters, and lets the firmware choose them again. */
static inline bool sbi_counters_release(u32 counters)
{
	return !sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_STOP, 0, counters,
			  SBI_PMU_STOP_FLAG_RESET, 0, 0, 0)
			.error;
}

/* Returns a hardware counter's number of bits, or 0 if there is none with this index. */
static inline unsigned int sbi_counter_width(unsigned int index)
{
	union sbi_pmu_ctr_info info;
	struct sbiret ret;

	ret = sbi_ecall(SBI_EXT_PMU, SBI_EXT_PMU_COUNTER_GET_INFO, index, 0, 0, 0, 0, 0);
	info.value = ret.value;
	if (ret.error || info.type != SBI_PMU_CTR_TYPE_HW || info.csr != CSR_CYCLE + index)
		return 0;
	return info.width + 1;
}

#endif /* UPMC_RISCV_SBI_H */
