// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's portable cache events. */
#include <linux/perf_event.h>
#include <string.h>

#include "events/resolve.h"

#define CONFIG(cache, op, result)                                         \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

#define EVENT(name, config, description)                               \
	{                                                              \
		name, NULL, UPMC_KIND_CACHE, config, NULL, description \
	}

#define PAIR(name, cache, what, op, one, many)                          \
	EVENT(name "-" many, CONFIG(cache, op, ACCESS), what " " many), \
		EVENT(name "-" one "-misses", CONFIG(cache, op, MISS),  \
		      what " " many " that missed")

#define LOADS(name, cache, what) PAIR(name, cache, what, READ, "load", "loads")
#define STORES(name, cache, what) PAIR(name, cache, what, WRITE, "store", "stores")
#define PREFETCHES(name, cache, what) PAIR(name, cache, what, PREFETCH, "prefetch", "prefetches")
#define ALL(...) LOADS(__VA_ARGS__), STORES(__VA_ARGS__), PREFETCHES(__VA_ARGS__)

const struct upmc_builtin upmc_cache_events[] = {
	ALL("L1-dcache", L1D, "level 1 data cache"),
	LOADS("L1-icache", L1I, "level 1 instruction cache"),
	PREFETCHES("L1-icache", L1I, "level 1 instruction cache"),
	ALL("LLC", LL, "last level cache"),
	ALL("dTLB", DTLB, "data TLB"),
	LOADS("iTLB", ITLB, "instruction TLB"),
	LOADS("branch", BPU, "branch predictor"),
	ALL("node", NODE, "local memory node"),
};

const unsigned int upmc_nr_cache_events = ARRAY_SIZE(upmc_cache_events);

/* Where the architecture itself defines the event that perf picks, the module can count it. */
static const struct equivalent {
	uint32_t config;
	uint32_t flags;
	uint32_t event;
	const char *name;
} equivalents[] = {
#if defined(__aarch64__)
	{ CONFIG(L1D, READ, ACCESS), UPMC_EVENT_RAW, 0x04, "L1D_CACHE, raw event 0x4" },
	{ CONFIG(L1D, READ, MISS), UPMC_EVENT_RAW, 0x03, "L1D_CACHE_REFILL, raw event 0x3" },
	{ CONFIG(L1I, READ, ACCESS), UPMC_EVENT_RAW, 0x14, "L1I_CACHE, raw event 0x14" },
	{ CONFIG(L1I, READ, MISS), UPMC_EVENT_RAW, 0x01, "L1I_CACHE_REFILL, raw event 0x1" },
	{ CONFIG(LL, READ, ACCESS), UPMC_EVENT_RAW, 0x36, "LL_CACHE_RD, raw event 0x36" },
	{ CONFIG(LL, READ, MISS), UPMC_EVENT_RAW, 0x37, "LL_CACHE_MISS_RD, raw event 0x37" },
	{ CONFIG(DTLB, READ, ACCESS), UPMC_EVENT_RAW, 0x25, "L1D_TLB, raw event 0x25" },
	{ CONFIG(DTLB, READ, MISS), UPMC_EVENT_RAW, 0x05, "L1D_TLB_REFILL, raw event 0x5" },
	{ CONFIG(ITLB, READ, ACCESS), UPMC_EVENT_RAW, 0x26, "L1I_TLB, raw event 0x26" },
	{ CONFIG(ITLB, READ, MISS), UPMC_EVENT_RAW, 0x02, "L1I_TLB_REFILL, raw event 0x2" },
	{ CONFIG(BPU, READ, ACCESS), UPMC_EVENT_RAW, 0x12, "BR_PRED, raw event 0x12" },
	{ CONFIG(BPU, READ, MISS), UPMC_EVENT_RAW, 0x10, "BR_MIS_PRED, raw event 0x10" },
#elif defined(__x86_64__) || defined(__i386__)
	{ CONFIG(BPU, READ, ACCESS), 0, UPMC_GENERIC_BRANCHES,
	  "PERF_COUNT_HW_BRANCH_INSTRUCTIONS" },
	{ CONFIG(BPU, READ, MISS), 0, UPMC_GENERIC_BRANCH_MISSES, "PERF_COUNT_HW_BRANCH_MISSES" },
#endif
	{ 0 }
};

int upmc_resolve_cache(struct upmc_event *event, char *name)
{
	const struct upmc_builtin *cache = upmc_cache_events;
	const struct equivalent *same = equivalents;

	while (strcasecmp(cache->name, name) != 0)
		if (++cache == upmc_cache_events + ARRAY_SIZE(upmc_cache_events))
			return UPMC_NOT_MINE;
	while (same->name && same->config != cache->config)
		same++;

	memcpy(name, cache->name, strlen(name) + 1);
	event->class = UPMC_CLASS_HARDWARE;
	event->perf.type = PERF_TYPE_HW_CACHE;
	event->perf.config = cache->config;
	if (!same->name) {
		event->perf_only = UPMC_ONLY_PERF_KNOWS;
		return upmc_event_describe(event, "perf's cache event 0x%x", cache->config);
	}
	event->abi.config = same->event;
	event->abi.flags |= same->flags;
	event->resolved = same->name;
	return 0;
}
