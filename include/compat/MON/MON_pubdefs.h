/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The types and numbers of <MON/MON_perf.h>. The structures will not grow. */
#ifndef UPMC_COMPAT_MON_PUBDEFS_H
#define UPMC_COMPAT_MON_PUBDEFS_H

#define MON_PERF_OK 0U
#define MON_PERF_ERR_INVALID 1U /* a null pointer, or a number out of range */
#define MON_PERF_ERR_STATE 2U /* not initialised, not started, or started before a fork */
#define MON_PERF_ERR_BUSY 3U /* a collection is under way, or the counters are taken */
#define MON_PERF_ERR_UNSUPPORTED 4U /* no such event or threshold here, or no module to collect */
#define MON_PERF_ERR_DENIED 5U
#define MON_PERF_ERR_LOST 6U /* the counters were taken away while they counted */
#define MON_PERF_ERR_SYSTEM 7U

#define MON_PERF_EVENT_NONE 0U
#define MON_PERF_EVENT_CYCLES 1U
#define MON_PERF_EVENT_INSTRUCTIONS 2U
#define MON_PERF_EVENT_TIME_BASE 3U
#define MON_PERF_EVENT_BRANCHES 4U
#define MON_PERF_EVENT_BRANCH_MISSES 5U
#define MON_PERF_EVENT_CACHE_REFERENCES 6U
#define MON_PERF_EVENT_CACHE_MISSES 7U
/* The CPU's own event of that selector, as in the event name rNN. It has at most 24 bits. */
#define MON_PERF_EVENT_RAW(selector) (0x80000000U | (selector))

/**
 * struct _MON_Perf_Config - what to count
 * @event_1: a MON_PERF_EVENT_ number
 * @event_2: likewise
 * @event_3: likewise
 * @event_4: likewise
 * @threshold: if not 0, each event but cycles and the time base counts the cycles in which it
 *	happened at least this often
 * @rtc_select: 0 to 3; the time base counts one per 2, 512, 8,192 or 131,072 ticks
 */
typedef struct _MON_Perf_Config {
	unsigned int event_1;
	unsigned int event_2;
	unsigned int event_3;
	unsigned int event_4;
	unsigned int threshold;
	unsigned int rtc_select;
} MON_Perf_Config;

/**
 * struct _MON_Perf_Stats - what was counted
 * @config: a copy of the configuration
 * @count_1: the count of its first event
 * @count_2: of the second
 * @count_3: of the third
 * @count_4: of the fourth
 * @status: MON_PERF_OK, or why the counts are all 0
 */
typedef struct _MON_Perf_Stats {
	MON_Perf_Config config;
	unsigned long long count_1;
	unsigned long long count_2;
	unsigned long long count_3;
	unsigned long long count_4;
	unsigned int status;
} MON_Perf_Stats;

typedef void (*MON_Perf_Cb)(void *cb_parm);

#endif /* UPMC_COMPAT_MON_PUBDEFS_H */
