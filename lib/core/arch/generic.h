/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* An architecture that the module does not know, and the model for a new one's header. */
#ifndef UPMC_ARCH_GENERIC_RULES_H
#define UPMC_ARCH_GENERIC_RULES_H

/* The module has the open-cycles mode on this CPU. */
#define UPMC_ARCH_HAS_OPEN_CYCLES false
/* What keeps that mode from its counters, and what to do about it. */
#define UPMC_ARCH_OPEN_CYCLES_BUSY "its counter is taken"
/* A mask of counters that is only a guess, so that the module, which knows the core, decides. */
#define UPMC_ARCH_GUESSED_COUNTERS 0
/* The module loads only where perf has a driver for the PMU. */
#define UPMC_ARCH_NEEDS_PERF_DRIVER true
/* A pinned perf event can take a counter that a module set holds. */
#define UPMC_ARCH_PERF_DISPLACES_SETS false
/* The kernel's hard-lockup detector is a perf event on each CPU. */
#define UPMC_ARCH_WATCHDOG_USES_PERF true
/* Ticks run at about the core's rate, so that they may stand in for cycles. */
#define UPMC_ARCH_TICKS_RESEMBLE_CYCLES false

/* A thread can read its perf events from user mode, if it opens them with these bits of config1. */
#define UPMC_ARCH_PERF_USER_READ false
#define UPMC_ARCH_PERF_USER_CONFIG1 0
/* The width in bits that most such counters have. Others take a few more instructions. */
#define UPMC_ARCH_PERF_USUAL_WIDTH 64
/* An event's page says that it may be read only while the event is on a counter. */
#define UPMC_ARCH_PERF_FILLS_PAGE_LATE false
/*
 * Perf leaves the choice of a counter to the firmware. So it opens events that no counter has, and
 * may put an event on a counter that ignores its mode filter.
 */
#define UPMC_ARCH_FIRMWARE_PICKS_COUNTERS false
/* The module's counters that are never written, and whose bases change at each switch instead. */
#define UPMC_ARCH_FREE_RUNNING 0U

/* The bit of a raw event that makes it count all the threads of a core. */
#define UPMC_ARCH_ANY_THREAD 0

/* The terms that make an event count the cycles with at least %u occurrences, and the largest %u. */
#define UPMC_ARCH_THRESHOLD_TERMS "threshold=%u"
#define UPMC_ARCH_MAX_THRESHOLD UINT32_MAX

/*
 * An architecture with a loop of known length also defines UPMC_ARCH_COUNT_DOWN: two instructions
 * that decrement the register %0, and branch back to the label 1 unless it is zero.
 */

/* Whether user mode can rely on a timestamp counter. If not, ticks are the clock's nanoseconds. */
static inline bool upmc_arch_has_ticks(void)
{
	return false;
}

/* Reads that counter, after all earlier instructions. */
static inline uint64_t upmc_arch_ticks(void)
{
	return 0;
}

/* The frequency that the machine claims for it, or 0. */
static inline uint64_t upmc_arch_ticks_hz(void)
{
	return 0;
}

/* Whether the calling process may use the next function at all. */
static inline bool upmc_arch_allows_perf_reads(void)
{
	return false;
}

/*
 * Reads the counter that perf's mapped @page names, if it is readable and the read cannot fault.
 * The @count is sign-extended from the counter's width. An event that is off the PMU has the index 0.
 */
static inline bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
					       struct upmc_perf_access access, int64_t *count)
{
	return false;
}

/* Sees to it that no such read by the thread @owner faults when its group is disabled next. */
static inline void upmc_arch_end_perf_reads(pid_t owner)
{
}

/* Whether the CPU says that it has a mode filter. Only asked where the firmware picks counters. */
static inline bool upmc_arch_claims_mode_filter(void)
{
	return true;
}

/*
 * The counters that user mode can read without a fault on every CPU, even on one where none of the
 * thread's perf events runs.
 */
static inline struct upmc_counter_range upmc_arch_readable_anywhere(void)
{
	return (struct upmc_counter_range){ 0 };
}

/* Names the caller's core type if /proc/cpuinfo cannot tell the types apart, else gives NULL. */
static inline const char *upmc_arch_core_type(void)
{
	return NULL;
}

/* Whether upmc_arch_core_type() may give another name on another CPU. */
static inline bool upmc_arch_is_hybrid(void)
{
	return false;
}

/* Whether /proc/cpuinfo shows cores of several types, which perf may drive as one PMU. */
static inline bool upmc_arch_models_differ(void)
{
	return false;
}

/* Names the hypervisor, if there is a sign of one. */
static inline bool upmc_arch_hypervisor(char *name, size_t size)
{
	return false;
}

/* Names the model of a CPU, as the index of the event tables and the metrics know it. */
static inline void upmc_arch_cpu_id(char *id, size_t size, unsigned int cpu)
{
	memcpy(id, "unknown", sizeof("unknown"));
}

/* Gives the raw event that must lead a perf group with this one, or 0. Sysfs must list both. */
static inline uint64_t upmc_arch_group_leader(uint64_t config)
{
	return 0;
}

/* Refuses a selector that no back end should count, or fills in what limits the module. */
static inline int upmc_arch_check_selector(struct upmc_selector *selector)
{
	selector->perf_only = "the module does not know this architecture";
	return 0;
}

/* Gives a field of the selector as sysfs would, for a machine without a perf driver; or NULL. */
static inline const char *upmc_arch_term_format(const char *term)
{
	return NULL;
}

/*
 * Whether a raw event is known to count things that a program does, such as instructions or loads.
 * The counts of two pieces of code then add up, which cycles, stalls and slots do not. @pmu is
 * the name of perf's PMU, or NULL if it has none of its own.
 */
static inline bool upmc_arch_event_adds_up(const char *pmu, uint64_t config)
{
	return false;
}

/* Whether a raw event means the same on all core types. Sysfs lists those that a core has. */
static inline bool upmc_arch_is_common_event(const char *pmu, uint64_t config)
{
	return false;
}

/* Whether perf's driver accepts a raw event that the core lacks, and counts nothing or a wrong one. */
static inline bool upmc_arch_perf_miscounts(const char *pmu, uint64_t config)
{
	return false;
}

/* The names under which sysfs lists the generic events. */
static const char *const upmc_arch_listed_names[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = "cpu-cycles",
	[UPMC_GENERIC_INSTRUCTIONS] = "instructions",
	[UPMC_GENERIC_CACHE_REFERENCES] = "cache-references",
	[UPMC_GENERIC_CACHE_MISSES] = "cache-misses",
	[UPMC_GENERIC_BRANCHES] = "branch-instructions",
	[UPMC_GENERIC_BRANCH_MISSES] = "branch-misses",
};

/* The cache events that the module can program. An empty entry ends the table. */
static const struct upmc_cache_equivalent upmc_arch_cache_equivalents[] = { { 0 } };

#endif /* UPMC_ARCH_GENERIC_RULES_H */
