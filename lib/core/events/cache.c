// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's portable cache events. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "arch/arch.h"
#include "base/locale.h"
#include "events/resolve.h"

#define EVENT(name, config, description)                               \
	{                                                              \
		name, NULL, UPMC_KIND_CACHE, config, NULL, description \
	}

#define PAIR(name, cache, what, op, one, many)                                     \
	EVENT(name "-" many, UPMC_CACHE_CONFIG(cache, op, ACCESS), what " " many), \
		EVENT(name "-" one "-misses", UPMC_CACHE_CONFIG(cache, op, MISS),  \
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

/* The words that perf takes for each cache, operation and result, by number. libpfm4's come last. */
static const char *const caches[] = {
	"l1-dcache l1-d l1d l1-data",
	"l1-icache l1-i l1i l1-instruction",
	"llc l2 ll",
	"dtlb d-tlb data-tlb",
	"itlb i-tlb instruction-tlb",
	"branch branches bpu btb bpc",
	"node",
	NULL,
};
static const char *const operations[] = {
	"load loads read",
	"store stores write",
	"prefetch prefetches speculative-read speculative-load",
	NULL,
};
static const char *const results[] = { "refs reference ops access", "misses miss", NULL };

/* Moves *@text past one of the words and a hyphen. Returns the word's number, or -1. */
static int take_word(const char **text, const char *const *lists)
{
	for (int i = 0; lists[i]; i++) {
		for (const char *word = lists[i]; *word; word += strspn(word, " ")) {
			size_t length = strcspn(word, " ");

			if (!strncmp(*text, word, length) &&
			    (!(*text)[length] || ((*text)[length] == '-' && (*text)[length + 1]))) {
				*text += length + ((*text)[length] == '-');
				return i;
			}
			word += length;
		}
	}
	return -1;
}

/* The operation and the result may come in either order, and stand for loads and accesses if absent. */
static const struct upmc_builtin *find(const char *name)
{
	int cache = take_word(&name, caches), operation, result;

	/* A cache alone, such as "L1D" or "ITLB", is a vendor's event. */
	if (cache < 0 || !*name)
		return NULL;
	operation = take_word(&name, operations);
	result = take_word(&name, results);
	if (operation < 0)
		operation = take_word(&name, operations);
	for (size_t i = 0; !*name && i < ARRAY_SIZE(upmc_cache_events); i++)
		if (upmc_cache_events[i].config ==
		    (uint32_t)(cache | MAX(operation, 0) << 8 | MAX(result, 0) << 16))
			return &upmc_cache_events[i];
	return NULL;
}

/* Where the architecture itself defines the event that perf picks, the module can count it. */
int upmc_resolve_cache(struct upmc_event *event, char *name)
{
	const struct upmc_cache_equivalent *same = upmc_arch_cache_equivalents;
	const struct upmc_builtin *cache = find(name);

	if (!cache)
		return UPMC_NO_MATCH;
	while (same->name && same->config != cache->config)
		same++;

	if (upmc_same_name(cache->name, name))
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

int upmc_resolve_pfm_cache(struct upmc_event *event, const char *name, char *const *parts)
{
	static const char prefix[] = "perf_count_hw_cache_";
	char spelled[64];

	if (strncmp(name, prefix, strlen(prefix)) != 0 || (parts[0] && parts[1] && parts[2]))
		return UPMC_NO_MATCH;
	snprintf(spelled, sizeof(spelled), "%s-%s%s%s", name + strlen(prefix), parts[0] ?: "access",
		 parts[0] && parts[1] ? "-" : "", parts[0] && parts[1] ? parts[1] : "");
	return upmc_resolve_cache(event, spelled);
}
