/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* x86-64, and 32-bit programs on it. generic.h describes each definition. */
#ifndef UPMC_ARCH_X86_RULES_H
#define UPMC_ARCH_X86_RULES_H

#include <cpuid.h>
#include <stdio.h>

#define UPMC_ARCH_HAS_OPEN_CYCLES x86_is_intel()
#define UPMC_ARCH_OPEN_CYCLES_BUSY \
	"the NMI watchdog or a pinned perf event holds a fixed counter; run \"sysctl kernel.nmi_watchdog=0\", or end that event"
/* Before Ice Lake, Intel's tables too name only these four, as there are no more with SMT. */
#define UPMC_ARCH_GUESSED_COUNTERS 0xf
#define UPMC_ARCH_NEEDS_PERF_DRIVER true
#define UPMC_ARCH_PERF_DISPLACES_SETS true
#define UPMC_ARCH_WATCHDOG_USES_PERF true
#define UPMC_ARCH_TICKS_RESEMBLE_CYCLES true
#define UPMC_ARCH_PERF_USER_CONFIG1 0
#define UPMC_ARCH_PERF_USUAL_WIDTH 48
#define UPMC_ARCH_PERF_FILLS_PAGE_LATE false
#define UPMC_ARCH_FIRMWARE_PICKS_COUNTERS false
#define UPMC_ARCH_FREE_RUNNING 0U
#define UPMC_ARCH_ANY_THREAD (1ULL << 21)
#define UPMC_ARCH_THRESHOLD_TERMS "cmask=%u"
#define UPMC_ARCH_MAX_THRESHOLD 255
#define UPMC_ARCH_COUNT_DOWN "sub {$1, %0|%0, 1}\njnz 1b" /* in AT&T's syntax and in Intel's */

#if defined(__x86_64__) && defined(__LP64__)
#define UPMC_ARCH_PERF_USER_READ true
#else
#define UPMC_ARCH_PERF_USER_READ false
#endif

/* A 32-bit program may run on a CPU that has no LFENCE. */
static inline bool upmc_arch_has_ticks(void)
{
	return sizeof(long) == 8;
}

static inline uint64_t upmc_arch_ticks(void)
{
	__asm__ __volatile__("lfence" ::: "memory");
	return __builtin_ia32_rdtsc();
}

/* Neither CPUID nor sysfs gives the TSC's frequency on every machine. */
static inline uint64_t upmc_arch_ticks_hz(void)
{
	return 0;
}

#define INTEL_FIRST_FIXED_COUNTER (1U << 30)

/*
 * The register of Intel's top-down events is of neither kind, and rightly so: it holds fractions,
 * which only the kernel turns into counts.
 */
static inline bool is_among(uint32_t counter, const struct upmc_counter_range *readable)
{
	if (!readable)
		return !(counter & ~(INTEL_FIRST_FIXED_COUNTER | (UPMC_MAX_COUNTERS - 1)));
	return counter < readable->general || counter - INTEL_FIRST_FIXED_COUNTER < readable->fixed;
}

static inline bool upmc_arch_read_perf_counter(const struct perf_event_mmap_page *page,
					       struct upmc_perf_access access, int64_t *count)
{
	uint32_t counter = page->index - 1;
	unsigned long low, high;

	if (unlikely(!is_among(counter, access.readable)))
		return false;
	__asm__ __volatile__("rdpmc" : "=a"(low), "=d"(high) : "c"(counter));
	/* The sign is in the upper half, since a 64-bit CPU has counters of 40 bits or more. */
	*count = (int64_t)((uint64_t)high << (96 - access.width)) >> (64 - access.width) | low;
	return true;
}

#define INTEL_PERFMON_LEAF 0xa

/*
 * The right to use RDPMC goes with the process, so only a counter that the core lacks can fault.
 * On a hybrid this leaf gives the counters that all types have. The answer is cached, because CPUID
 * is very slow in a virtual machine.
 */
static inline struct upmc_counter_range upmc_arch_readable_anywhere(void)
{
	static _Atomic uint32_t general, fixed;
	unsigned int eax, edx, unused;

	if (!general && __get_cpuid(INTEL_PERFMON_LEAF, &eax, &unused, &unused, &edx)) {
		fixed = edx & 0x1f;
		general = eax >> 8 & 0xff;
	}
	return (struct upmc_counter_range){ .general = general, .fixed = fixed };
}

/* An Intel hybrid has one model name for both of its core types. */
static inline const char *upmc_arch_core_type(void)
{
	unsigned int eax, unused;

	if (!__get_cpuid_count(0x1a, 0, &eax, &unused, &unused, &unused))
		return NULL;
	if (!eax)
		return NULL;
	return eax >> 24 == 0x20 ? "efficiency" : "performance";
}

#define X86_CPUID_HYBRID (1U << 15) /* in EDX of leaf 7 */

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

static inline bool upmc_arch_is_hybrid(void)
{
	unsigned int edx, unused;

	if (!__get_cpuid_count(7, 0, &unused, &unused, &unused, &edx))
		return false;
	return edx & X86_CPUID_HYBRID;
}

static inline bool upmc_arch_models_differ(void)
{
	return false;
}

#define X86_CPUID_HYPERVISOR (1U << 31) /* in ECX of leaf 1 */

static inline bool upmc_arch_hypervisor(char *name, size_t size)
{
	unsigned int eax, words[3];

	__cpuid(1, eax, words[0], words[1], words[2]);
	if (!(words[1] & X86_CPUID_HYPERVISOR))
		return false;
	__cpuid(0x40000000, eax, words[0], words[1], words[2]);
	snprintf(name, size, "%.12s", (const char *)words);
	return true;
}

#define X86_FIELDS 0xff84ffffULL /* event, umask, edge, invert and cmask */
#define X86_CONTROL 0x530000ULL /* user, kernel, interrupt and enable, as libpfm4 prints them */
#define X86_PIN_CONTROL 0x80000ULL
#define INTEL_PERF_FIELDS 0xff1300200000ULL /* AnyThread, TSX, equal and the second umask */
#define AMD_EVENT_HIGH 0xf00000000ULL

/* The vendor, the family, the model and the stepping. */
static inline void upmc_arch_cpu_id(char *id, size_t size, unsigned int cpu)
{
	unsigned int eax = 0, vendor[3] = { 0 }, unused, family, model;

	__get_cpuid(0, &unused, &vendor[0], &vendor[2], &vendor[1]);
	__get_cpuid(1, &eax, &unused, &unused, &unused);
	family = (eax >> 8 & 0xf) + (eax >> 20 & 0xff);
	model = (eax >> 4 & 0xf) | (eax >> 12 & 0xf0);
	snprintf(id, size, "%.12s-%u-%X-%X", (const char *)vendor, family, model, eax & 0xf);
}

/* The last model of family 6 whose table the rules below have been held against. */
#define INTEL_LAST_MODEL 0xcf

enum x86_vendor {
	UNKNOWN_VENDOR,
	INTEL,
	INTEL_LATER,
	AMD_ZEN,
	AMD_EARLIER
};

static inline enum x86_vendor read_x86_vendor(void)
{
	const char *id = getenv(UPMC_CPUID_VARIABLE);
	unsigned long family, model = 0;
	char own[32], *end;

	if (!id || !strchr(id, '-')) {
		upmc_arch_cpu_id(own, sizeof(own), 0);
		id = own;
	}
	family = strtoul(strchr(id, '-') + 1, &end, 10);
	if (*end)
		model = strtoul(end + 1, NULL, 16);
	if (!strncmp(id, "AuthenticAMD", 12) || !strncmp(id, "HygonGenuine", 12))
		return family >= 0x17 ? AMD_ZEN : AMD_EARLIER;
	return family == 6 && model <= INTEL_LAST_MODEL ? INTEL : INTEL_LATER;
}

/* The answer is cached, because CPUID is very slow in a virtual machine. */
static inline enum x86_vendor x86_vendor(void)
{
	static _Atomic int known;

	if (!known)
		known = read_x86_vendor();
	return known;
}

static inline bool x86_is_intel(void)
{
	return x86_vendor() == INTEL || x86_vendor() == INTEL_LATER;
}

#define INTEL_SLOTS 0x0400
#define INTEL_TOPDOWN 0x8000 /* and the next seven unit masks: shares of the slots */

/* On AMD, event 0 is an ordinary one, which counts floating-point operations by their pipe. */
static inline uint64_t upmc_arch_group_leader(uint64_t config)
{
	if (config != INTEL_SLOTS && (config & ~0x700ULL) != INTEL_TOPDOWN)
		return 0;
	if (!x86_is_intel())
		return 0;
	return INTEL_SLOTS;
}

#define ANY_UMASK 0

/*
 * An Intel event on the wrong counter counts nonsense. For raw codes and libpfm4's names, which
 * come without constraints, these are the counters that are right on every core from Sandy Bridge
 * to INTEL_LAST_MODEL. Other events are right on the first four.
 */
static const struct intel_rule {
	uint8_t event;
	uint8_t umask; /* the rule holds if one of these bits is set */
	uint8_t counters;
	const char *perf_only;
} intel_rules[] = {
	{ 0x00, ANY_UMASK, 0, "only a fixed counter counts it, and those belong to perf" },
	{ 0x2a, 0x01, 0, UPMC_NEEDS_EXTRA_REGISTER }, /* off-core responses */
	{ 0x2b, 0x01, 0, UPMC_NEEDS_EXTRA_REGISTER },
	{ 0x48, 0x01, 1 << 2, NULL }, /* pending L1D misses */
	{ 0x75, 0x01, 1 << 2, NULL }, /* decoders in use */
	{ 0xa3, 0x0a, 1 << 2, NULL }, /* cycles with a pending L1D miss */
	{ 0xa4, 0x0c, 1 << 0, NULL }, /* slots lost to speculation */
	{ 0xa4, 0x10, 1 << 3, NULL }, /* slots lost to memory */
	{ 0xb1, 0x01, 1 << 3, NULL }, /* micro-operations executed */
	{ 0xb7, 0x03, 0, UPMC_NEEDS_EXTRA_REGISTER }, /* off-core responses */
	{ 0xbb, 0x01, 0, UPMC_NEEDS_EXTRA_REGISTER },
	{ 0xc0, 0x01, 0, "the counter that it needs differs between Intel's cores" },
	{ 0xc0, 0x02, 1 << 1, NULL }, /* x87 instructions */
	{ 0xc6, ANY_UMASK, 0, UPMC_NEEDS_EXTRA_REGISTER }, /* front-end conditions */
	{ 0xcd, ANY_UMASK, 0, UPMC_NEEDS_EXTRA_REGISTER }, /* memory latency */
	{ 0xce, ANY_UMASK, 1 << 0, NULL }, /* AMX operations */
};

static inline int check_intel_selector(struct upmc_selector *selector)
{
	uint64_t config = selector->config;
	uint8_t code = config & 0xff, umask = config >> 8 & 0xff;

	if (config & ~(X86_FIELDS | X86_PIN_CONTROL | INTEL_PERF_FIELDS))
		return upmc_fail_unknown_bits(
			selector, config & ~(X86_FIELDS | X86_PIN_CONTROL | INTEL_PERF_FIELDS));
	/* Event 0 stands for fixed counters, but Linux has no such code for the one with umask 2. */
	if (!code && (umask == 0 || umask == 2))
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%s\" is Intel's event 0, which would count nothing; for the fixed cycle counter use \"cycles\"",
			selector->name);
	if (config & ~X86_FIELDS)
		selector->perf_only =
			"it sets AnyThread, TSX or other bits that the module does not allow";

	/* The architectural events for cycles, instructions and branches may go anywhere. */
	if (!umask && (code == 0x3c || code == 0xc0 || code == 0xc4 || code == 0xc5))
		return 0;
	selector->counters = UPMC_ARCH_GUESSED_COUNTERS;
	for (size_t i = 0; i < ARRAY_SIZE(intel_rules); i++) {
		const struct intel_rule *rule = &intel_rules[i];

		if (rule->event != code || (rule->umask != ANY_UMASK && !(rule->umask & umask)))
			continue;
		selector->counters = rule->counters;
		if (rule->perf_only)
			selector->perf_only = rule->perf_only;
		break;
	}
	if (selector->listed_counters)
		selector->counters = selector->listed_counters;
	else if (x86_vendor() == INTEL_LATER && !selector->perf_only)
		selector->perf_only =
			"on a CPU this new, only perf knows which counters can count it";
	return 0;
}

static inline int check_amd_selector(struct upmc_selector *selector)
{
	uint64_t config = selector->config, code = config & (AMD_EVENT_HIGH | 0xff);

	if (config & ~(X86_FIELDS | AMD_EVENT_HIGH))
		return upmc_fail_unknown_bits(selector, config & ~(X86_FIELDS | AMD_EVENT_HIGH));
	if (code == (AMD_EVENT_HIGH | 0xff))
		return upmc_fail(-EOPNOTSUPP, "\"%s\" only joins two counters, and counts nothing",
				 selector->name);
	if (x86_vendor() == AMD_EARLIER)
		selector->perf_only = "before Zen, only perf knows which counters can count it";
	else if (code == 0x03)
		selector->perf_only =
			"it can rise by more than 15 in a cycle, so it needs a pair of counters";
	return 0;
}

static inline int upmc_arch_check_selector(struct upmc_selector *selector)
{
	selector->config &= ~X86_CONTROL;
	if (x86_is_intel())
		return check_intel_selector(selector);
	return check_amd_selector(selector);
}

static inline const char *upmc_arch_term_format(const char *term)
{
	static const char *const formats[][2] = {
		{ "edge", "config:18" },
		{ "any", "config:21" },
		{ "inv", "config:23" },
		{ "cmask", "config:24-31" },
		{ "frontend", "config1:0-23" },
		{ "ldlat", "config1:0-15" },
		{ "offcore_rsp", "config1:0-63" },
	};

	if (!strcmp(term, "event"))
		return x86_is_intel() ? "config:0-7" : "config:0-7,32-35";
	if (!strcmp(term, "umask"))
		return x86_is_intel() ? "config:8-15,40-47" : "config:8-15";
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcmp(term, formats[i][0]))
			return formats[i][1];
	return NULL;
}

#define X86_CODE_AND_UMASK 0xffffULL

/* With any further field, such as a threshold, an event may count cycles. */
static inline bool upmc_arch_event_adds_up(const char *pmu, uint64_t config)
{
	/* Retired instructions, branches, mispredictions, loads and stores, and their sources. */
	static const uint8_t intel[] = { 0xc0, 0xc4, 0xc5, 0xd0, 0xd1 };
	/* Loads and stores, and retired instructions, operations and each kind of branch. */
	static const uint8_t amd[] = { 0x29, 0xc0, 0xc1, 0xc2, 0xc3, 0xc4,
				       0xc5, 0xc6, 0xc8, 0xc9, 0xca, 0xd1 };

	if (config & ~X86_CODE_AND_UMASK)
		return false;
	if (x86_is_intel())
		return memchr(intel, (uint8_t)config, sizeof(intel));
	return memchr(amd, (uint8_t)config, sizeof(amd));
}

static inline bool upmc_arch_is_common_event(const char *pmu, uint64_t config)
{
	return false;
}

static inline bool upmc_arch_perf_miscounts(const char *pmu, uint64_t config)
{
	return false;
}

static const char *const upmc_arch_listed_names[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = "cpu-cycles",
	[UPMC_GENERIC_INSTRUCTIONS] = "instructions",
	[UPMC_GENERIC_CACHE_REFERENCES] = "cache-references",
	[UPMC_GENERIC_CACHE_MISSES] = "cache-misses",
	[UPMC_GENERIC_BRANCHES] = "branch-instructions",
	[UPMC_GENERIC_BRANCH_MISSES] = "branch-misses",
};

static const struct upmc_cache_equivalent upmc_arch_cache_equivalents[] = {
	{ UPMC_CACHE_CONFIG(BPU, READ, ACCESS), 0, UPMC_GENERIC_BRANCHES,
	  "PERF_COUNT_HW_BRANCH_INSTRUCTIONS" },
	{ UPMC_CACHE_CONFIG(BPU, READ, MISS), 0, UPMC_GENERIC_BRANCH_MISSES,
	  "PERF_COUNT_HW_BRANCH_MISSES" },
	{ 0 }
};

#endif /* UPMC_ARCH_X86_RULES_H */
