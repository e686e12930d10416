/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* arm64 and 32-bit Arm. generic.h describes each definition. */
#ifndef UPMC_ARCH_ARM_RULES_H
#define UPMC_ARCH_ARM_RULES_H

#include <stdio.h>
#include <unistd.h>

#include "base/sysfs.h"

#define UPMC_ARCH_HAS_OPEN_CYCLES true
#define UPMC_ARCH_OPEN_CYCLES_BUSY \
	"a set or a pinned perf event holds PMCCNTR, or a CPU set forbids a writable PMU; close it (see \"upmc ps\") or set kernel.nmi_watchdog=0"
#define UPMC_ARCH_GUESSED_COUNTERS 0
#define UPMC_ARCH_NEEDS_PERF_DRIVER false
#define UPMC_ARCH_PERF_DISPLACES_SETS false
#define UPMC_ARCH_WATCHDOG_USES_PERF true
#define UPMC_ARCH_TICKS_RESEMBLE_CYCLES false
#define UPMC_ARCH_ANY_THREAD 0
/* FEAT_PMUv3_TH: add one in each cycle with at least that many events. */
#define UPMC_ARCH_THRESHOLD_TERMS "threshold=%u,threshold_compare=2,threshold_count"
#define UPMC_ARCH_MAX_THRESHOLD 4095
#define UPMC_ARCH_PERF_USUAL_WIDTH 32
#define UPMC_ARCH_PERF_FILLS_PAGE_LATE false
#define UPMC_ARCH_FIRMWARE_PICKS_COUNTERS false
#define UPMC_ARCH_FREE_RUNNING 0U
#define UPMC_ARCH_COUNT_DOWN "subs %0, %0, #1\nbne 1b"

#if defined(__aarch64__)

#if defined(__AARCH64EL__) && defined(__LP64__)
#define UPMC_ARCH_PERF_USER_READ true
#else
#define UPMC_ARCH_PERF_USER_READ false
#endif
#define UPMC_ARCH_PERF_USER_CONFIG1 (1U << 1) /* the term "rdpmc" */

#define ARM64_PMUSERENR_ER 0x8U /* perf sets and clears it together with the cycle counter's bit */

static inline bool upmc_arch_has_ticks(void)
{
	return true;
}

static inline uint64_t upmc_arch_ticks(void)
{
	uint64_t count;

	__asm__ __volatile__("isb\nmrs %0, cntvct_el0" : "=r"(count) : : "memory");
	return count;
}

static inline uint64_t upmc_arch_ticks_hz(void)
{
	uint64_t hz;

	__asm__("mrs %0, cntfrq_el0" : "=r"(hz));
	return hz;
}

/* Here a group may read all counters or is not mapped, so the readable range adds nothing. */
UPMC_ALWAYS_INLINE bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
						    struct upmc_perf_access access, int64_t *count)
{
#if UPMC_ARCH_PERF_USER_READ
	register uint64_t x17 __asm__("x17");
	uint32_t counter = page->index - 1;
	uint64_t enabled;

	/* The cycle counter is the last that user mode is given. */
	if (unlikely(counter > UPMC_CYCLE_COUNTER))
		return false;
	/* Clearing kernel.perf_user_access takes the access away at once, but changes no page. */
	__asm__ __volatile__("mrs %0, pmuserenr_el0" : "=r"(enabled));
	if (unlikely(!(enabled & ARM64_PMUSERENR_ER)))
		return false;
	/* A jump to stubs of its own leaves the caller without a call, and so without a frame. */
	__asm__ __volatile__("adr x16, 1f\n"
			     "add x16, x16, %w1, uxtw #3\n"
			     ".if %c2 == 12\n"
			     "add x16, x16, %w1, uxtw #2\n"
			     ".endif\n"
			     "br x16\n"
			     "1:\n" UPMC_STUBS("b 2f") "2:"
			     : "=r"(x17)
			     : "r"(counter), "i"(UPMC_STUB_SIZE)
			     : "x16");
	*count = (int64_t)(x17 << (64 - access.width)) >> (64 - access.width);
	return true;
#else
	return false;
#endif
}

static const struct upmc_cache_equivalent upmc_arch_cache_equivalents[] = {
	{ UPMC_CACHE_CONFIG(L1D, READ, ACCESS), UPMC_EVENT_RAW, 0x04, "L1D_CACHE, raw event 0x4" },
	{ UPMC_CACHE_CONFIG(L1D, READ, MISS), UPMC_EVENT_RAW, 0x03,
	  "L1D_CACHE_REFILL, raw event 0x3" },
	{ UPMC_CACHE_CONFIG(L1I, READ, ACCESS), UPMC_EVENT_RAW, 0x14, "L1I_CACHE, raw event 0x14" },
	{ UPMC_CACHE_CONFIG(L1I, READ, MISS), UPMC_EVENT_RAW, 0x01,
	  "L1I_CACHE_REFILL, raw event 0x1" },
	{ UPMC_CACHE_CONFIG(LL, READ, ACCESS), UPMC_EVENT_RAW, 0x36,
	  "LL_CACHE_RD, raw event 0x36" },
	{ UPMC_CACHE_CONFIG(LL, READ, MISS), UPMC_EVENT_RAW, 0x37,
	  "LL_CACHE_MISS_RD, raw event 0x37" },
	{ UPMC_CACHE_CONFIG(DTLB, READ, ACCESS), UPMC_EVENT_RAW, 0x25, "L1D_TLB, raw event 0x25" },
	{ UPMC_CACHE_CONFIG(DTLB, READ, MISS), UPMC_EVENT_RAW, 0x05,
	  "L1D_TLB_REFILL, raw event 0x5" },
	{ UPMC_CACHE_CONFIG(ITLB, READ, ACCESS), UPMC_EVENT_RAW, 0x26, "L1I_TLB, raw event 0x26" },
	{ UPMC_CACHE_CONFIG(ITLB, READ, MISS), UPMC_EVENT_RAW, 0x02,
	  "L1I_TLB_REFILL, raw event 0x2" },
	{ UPMC_CACHE_CONFIG(BPU, READ, ACCESS), UPMC_EVENT_RAW, 0x12, "BR_PRED, raw event 0x12" },
	{ UPMC_CACHE_CONFIG(BPU, READ, MISS), UPMC_EVENT_RAW, 0x10, "BR_MIS_PRED, raw event 0x10" },
	{ 0 }
};

#elif defined(__arm__)

#define UPMC_ARCH_PERF_USER_READ false
#define UPMC_ARCH_PERF_USER_CONFIG1 0

#ifdef UPMC_ARM_ISB
static inline bool arm_timer_is_usable(void)
{
	char sources[256];

	if (!upmc_read_line(sources, sizeof(sources), "%s/available_clocksource",
			    "/sys/devices/system/clocksource/clocksource0"))
		return false;
	/* Cores up to the Cortex-A9 have no generic timer, and reading it would fault. */
	if (!strstr(sources, "arch_sys_counter"))
		return false;
	/* Where firmware has not set it up, each CPU's virtual count has an offset of its own. */
	return access("/proc/device-tree/timer/arm,cpu-registers-not-fw-configured", F_OK) != 0;
}

static inline bool upmc_arch_has_ticks(void)
{
	static _Atomic bool known, usable;

	if (!known) {
		usable = arm_timer_is_usable();
		known = true;
	}
	return usable;
}

static inline uint64_t upmc_arch_ticks(void)
{
	uint64_t count;

	__asm__ __volatile__(UPMC_ARM_ISB "mrrc p15, 1, %Q0, %R0, c14" : "=r"(count) : : "memory");
	return count;
}

static inline uint64_t upmc_arch_ticks_hz(void)
{
	uint32_t hz;

	__asm__ __volatile__("mrc p15, 0, %0, c14, c0, 0" : "=r"(hz));
	return hz;
}
#else /* This instruction set cannot read coprocessor registers. */
static inline bool upmc_arch_has_ticks(void)
{
	return false;
}

static inline uint64_t upmc_arch_ticks(void)
{
	return 0;
}

static inline uint64_t upmc_arch_ticks_hz(void)
{
	return 0;
}
#endif

static inline bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
					       struct upmc_perf_access access, int64_t *count)
{
	return false;
}

static const struct upmc_cache_equivalent upmc_arch_cache_equivalents[] = { { 0 } };

#endif /* __arm__ */

static inline bool upmc_arch_allows_perf_reads(void)
{
	return UPMC_ARCH_PERF_USER_READ;
}

static inline void upmc_arch_end_perf_reads(pid_t owner)
{
}

static inline bool upmc_arch_claims_mode_filter(void)
{
	return true;
}

/* Perf grants access as it starts a CPU's PMU, which it does not do if no event is to run there. */
static inline struct upmc_counter_range upmc_arch_readable_anywhere(void)
{
	return (struct upmc_counter_range){ 0 };
}

static inline const char *upmc_arch_core_type(void)
{
	return NULL;
}

static inline bool upmc_arch_is_hybrid(void)
{
	return false;
}

/* An RK3588's device tree has one PMU for both clusters, so only MIDR tells them apart. */
static inline bool upmc_arch_models_differ(void)
{
	static const char *const keys[] = { "CPU implementer", "CPU part" };
	char line[128], first[ARRAY_SIZE(keys)][sizeof(line)] = { "" };
	FILE *file = fopen("/proc/cpuinfo", "re");
	bool differ = false;

	if (!file)
		return false;
	while (fgets(line, sizeof(line), file)) {
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			if (strncmp(line, keys[i], strlen(keys[i])) != 0)
				continue;
			if (!*first[i])
				memcpy(first[i], line, sizeof(line));
			else if (strcmp(first[i], line) != 0)
				differ = true;
		}
	}
	fclose(file);
	return differ;
}

/* No register tells a program that it is in a guest, but the machine's name does. */
static inline bool upmc_arch_hypervisor(char *name, size_t size)
{
	static const char *const files[] = { "/sys/hypervisor/type", "/sys/class/dmi/id/sys_vendor",
					     "/proc/device-tree/compatible" };
	static const char *const signs[] = { "xen",	  "QEMU",   "Amazon EC2",      "Google",
					     "Microsoft", "VMware", "linux,dummy-virt" };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		if (!upmc_read_line(name, size, "%s", files[i]))
			continue;
		for (size_t j = 0; j < ARRAY_SIZE(signs); j++)
			if (strstr(name, signs[j]))
				return true;
	}
	return false;
}

/* MIDR, put together from /proc/cpuinfo, because a 32-bit kernel has it nowhere else. */
static inline unsigned long arm_midr(unsigned int cpu)
{
	static const struct {
		const char *key;
		unsigned int shift;
	} fields[] = { { "CPU implementer", 24 },
		       { "CPU variant", 20 },
		       { "CPU part", 4 },
		       { "CPU revision", 0 } };
	FILE *file = fopen("/proc/cpuinfo", "re");
	unsigned long midr = 0xf0000; /* the architecture field, which is the same since ARMv7 */
	bool ours = false;
	char line[128];

	if (!file)
		return midr;
	while (fgets(line, sizeof(line), file)) {
		const char *colon = strchr(line, ':');
		unsigned long value;

		if (!colon)
			continue;
		value = strtoul(colon + 1, NULL, 0);
		if (!strncmp(line, "processor", strlen("processor")))
			ours = value == cpu;
		if (!ours)
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
			if (!strncmp(line, fields[i].key, strlen(fields[i].key)))
				midr |= value << fields[i].shift;
	}
	fclose(file);
	return midr;
}

static inline void upmc_arch_cpu_id(char *id, size_t size, unsigned int cpu)
{
	snprintf(id, size, "0x%08lx", arm_midr(cpu));
}

static inline uint64_t upmc_arch_group_leader(uint64_t config)
{
	return 0;
}

#define ARM_EVENT 0xffffULL
#define ARM_CHAIN 0x1e

static inline int upmc_arch_check_selector(struct upmc_selector *selector)
{
	if (selector->config & ~ARM_EVENT)
		return upmc_fail_unknown_bits(selector, selector->config & ~ARM_EVENT);
	if (selector->config == ARM_CHAIN)
		return upmc_fail(-EOPNOTSUPP,
				 "\"%s\" only joins two counters; totals have 64 bits without it",
				 selector->name);
	return 0;
}

static inline const char *upmc_arch_term_format(const char *term)
{
	return strcmp(term, "event") ? NULL : "config:0-15";
}

/* Apple's PMUs, these older ones and Qualcomm's for ARMv7 have event numbers of their own. */
static inline bool upmc_arch_is_common_event(const char *pmu, uint64_t config)
{
	static const char *const others[] = { "armv5", "armv6", "armv7_krait", "armv7_scorpion" };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!strncmp(pmu, others[i], strlen(others[i])))
			return false;
	return !strncmp(pmu, "armv", 4) && !(config & ~0x403fULL);
}

/* The common events that count no cycles or slots. The later numbers depend on the core. */
static inline bool upmc_arch_event_adds_up(const char *pmu, uint64_t config)
{
	/* CPU_CYCLES, BUS_CYCLES, STALL_FRONTEND and STALL_BACKEND. STALL, 0x3c, starts the slots. */
	static const uint8_t cycles[] = { 0x11, 0x1d, 0x23, 0x24 };

	/* Without a perf driver, a core is taken to have the architecture's own PMU. */
	if (pmu && !upmc_arch_is_common_event(pmu, config))
		return false;
	return config < 0x3c && !memchr(cycles, (int)config, sizeof(cycles));
}

/* ARMv7's driver drops the upper byte of an event number, and lists the same events for all cores. */
static inline bool upmc_arch_perf_miscounts(const char *pmu, uint64_t config)
{
	static const struct {
		const char *pmu;
		uint32_t lacks;
	} cores[] = {
		{ "armv7_cortex_a9", 0x00004100 },
		{ "armv7_cortex_a12", 0x0400f0c0 },
		{ "armv7_cortex_a15", 0x0000f0c0 },
		{ "armv7_cortex_a17", 0x0400f0c0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++)
		if (!strcmp(pmu, cores[i].pmu) && config < 32)
			return cores[i].lacks >> config & 1;
	return !strncmp(pmu, "armv7_cortex", strlen("armv7_cortex")) && config > 0xff;
}

static const char *const upmc_arch_listed_names[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = "cpu_cycles",
	[UPMC_GENERIC_INSTRUCTIONS] = "inst_retired",
	[UPMC_GENERIC_CACHE_REFERENCES] = "l1d_cache",
	[UPMC_GENERIC_CACHE_MISSES] = "l1d_cache_refill",
	[UPMC_GENERIC_BRANCHES] = "br_retired",
	[UPMC_GENERIC_BRANCH_MISSES] = "br_mis_pred",
};

#endif /* UPMC_ARCH_ARM_RULES_H */
