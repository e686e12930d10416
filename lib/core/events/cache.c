// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's portable cache events. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include "arch/arch.h"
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

/*
 * The words that perf takes for each cache, operation and result, by number. libpfm4's come last.
 */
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

/* If *@text starts with the whole of @word, moves it past that and the hyphen before the next. */
static bool skip_word(const char **text, const char *word, size_t length)
{
	const char *end;

	if (strncmp(*text, word, length) != 0)
		return false;
	end = *text + length;
	if (end[0] == '-' && end[1])
		end++;
	else if (end[0])
		return false;
	*text = end;
	return true;
}

/* Moves *@text past a word of one of the @lists. Returns that list's number, or -1. */
static int take_word(const char **text, const char *const *lists)
{
	for (int i = 0; lists[i]; i++) {
		const char *word = lists[i];

		while (*word) {
			size_t length = strcspn(word, " ");

			if (skip_word(text, word, length))
				return i;
			word += length;
			word += strspn(word, " ");
		}
	}
	return -1;
}

const struct upmc_builtin *upmc_find_cache_event(const char *name)
{
	int cache, operation, result;
	uint32_t config;

	cache = take_word(&name, caches);
	/* A cache alone, such as "L1D" or "ITLB", may be a vendor's event. */
	if (cache < 0 || !*name)
		return NULL;

	/* The operation and the result may come in either order, and either may be left out. */
	operation = take_word(&name, operations);
	result = take_word(&name, results);
	if (operation < 0)
		operation = take_word(&name, operations);
	if (*name)
		return NULL;
	if (operation < 0)
		operation = PERF_COUNT_HW_CACHE_OP_READ;
	if (result < 0)
		result = PERF_COUNT_HW_CACHE_RESULT_ACCESS;

	config = cache | operation << 8 | result << 16;
	for (size_t i = 0; i < ARRAY_SIZE(upmc_cache_events); i++)
		if (upmc_cache_events[i].config == config)
			return &upmc_cache_events[i];
	return NULL;
}

const struct upmc_builtin *upmc_find_whole_cache(const char *name)
{
	char spelled[64];

	snprintf(spelled, sizeof(spelled), "%.50s-loads", name);
	if (take_word(&name, caches) < 0 || *name)
		return NULL;
	return upmc_find_cache_event(spelled);
}

const struct upmc_builtin *upmc_find_pfm_cache_event(const char *name, char *const *parts)
{
	static const char prefix[] = "perf_count_hw_cache_";
	char spelled[64];

	if (strncmp(name, prefix, strlen(prefix)) != 0)
		return NULL;
	name += strlen(prefix);
	if (!parts[0])
		snprintf(spelled, sizeof(spelled), "%s-access", name);
	else if (!parts[1])
		snprintf(spelled, sizeof(spelled), "%s-%s", name, parts[0]);
	else if (!parts[2])
		snprintf(spelled, sizeof(spelled), "%s-%s-%s", name, parts[0], parts[1]);
	else
		return NULL;
	return upmc_find_cache_event(spelled);
}

/* Where the architecture itself defines the event that perf picks, the module can count it. */
int upmc_resolve_cache(struct upmc_event *event, const struct upmc_builtin *cache)
{
	const struct upmc_cache_equivalent *equivalent;

	event->class = UPMC_CLASS_HARDWARE;
	event->perf.type = PERF_TYPE_HW_CACHE;
	event->perf.config = cache->config;
	for (equivalent = upmc_arch_cache_equivalents; equivalent->name; equivalent++) {
		if (equivalent->config == cache->config) {
			event->abi.config = equivalent->event;
			event->abi.flags |= equivalent->flags;
			event->resolved = equivalent->name;
			return 0;
		}
	}
	event->perf_only = UPMC_ONLY_PERF_KNOWS;
	return upmc_event_describe(event, "perf's cache event 0x%x", cache->config);
}
