// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * What each architecture allows in a selector, and which selectors the module must leave to perf.
 * Every spelling of an event passes through here, so a raw code is as safe as a name.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "events/resolve.h"
#include "set/error.h"

#define EXTRA_REGISTER "it needs a setting outside the selector, which only perf programs"

static inline int unknown_bits(const struct upmc_event *event, uint64_t bits)
{
	return upmc_fail(-EINVAL, "\"%s\" sets the bits 0x%" PRIx64 ", which select no event here",
			 event->name, bits);
}

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

#define X86_FIELDS 0xff84ffffULL /* event, umask, edge, invert and cmask */
#define X86_CONTROL 0x530000ULL /* user, kernel, interrupt and enable, as libpfm4 prints them */
#define X86_PIN_CONTROL 0x80000ULL
#define INTEL_PERF_FIELDS 0xff1300200000ULL /* AnyThread, TSX, equal and the second umask */
#define AMD_EVENT_HIGH 0xf00000000ULL

enum vendor {
	UNASKED,
	INTEL,
	AMD_ZEN,
	AMD_EARLIER
};

static enum vendor ask_cpuid(void)
{
	unsigned int a = 0, b = 0, c = 0, d = 0;

	__get_cpuid(0, &a, &b, &c, &d);
	if (b != signature_AMD_ebx && memcmp(&b, "Hygo", 4) != 0)
		return INTEL;
	__get_cpuid(1, &a, &b, &c, &d);
	return (a >> 8 & 0xf) + (a >> 20 & 0xff) >= 0x17 ? AMD_ZEN : AMD_EARLIER;
}

/* Kept, because CPUID is very slow in a virtual machine. */
static enum vendor vendor(void)
{
	static _Atomic int known;

	if (!known)
		known = ask_cpuid();
	return known;
}

#define ANY_UMASK 0

/*
 * An Intel event on the wrong counter counts nonsense. libpfm4 does not export its constraints,
 * so these are the counters that are right on every core since Sandy Bridge. Other events are
 * right on the first four.
 */
static const struct intel_rule {
	uint8_t event;
	uint8_t umask; /* the rule holds if one of these bits is set */
	uint8_t counters;
	const char *perf_only;
} intel_rules[] = {
	{ 0x00, ANY_UMASK, 0, "only a fixed counter counts it, and those belong to perf" },
	{ 0x2a, 0x01, 0, EXTRA_REGISTER }, /* off-core responses */
	{ 0x2b, 0x01, 0, EXTRA_REGISTER },
	{ 0x48, 0x01, 1 << 2, NULL }, /* pending L1D misses */
	{ 0x75, 0x01, 1 << 2, NULL }, /* decoders in use */
	{ 0xa3, 0x0a, 1 << 2, NULL }, /* cycles with a pending L1D miss */
	{ 0xa4, 0x0c, 1 << 0, NULL }, /* slots lost to speculation */
	{ 0xa4, 0x10, 1 << 3, NULL }, /* slots lost to memory */
	{ 0xb1, 0x01, 1 << 3, NULL }, /* micro-operations executed */
	{ 0xb7, 0x03, 0, EXTRA_REGISTER }, /* off-core responses */
	{ 0xbb, 0x01, 0, EXTRA_REGISTER },
	{ 0xc0, 0x01, 0, "the counter that it needs differs between Intel's cores" },
	{ 0xc0, 0x02, 1 << 1, NULL }, /* x87 instructions */
	{ 0xc6, ANY_UMASK, 0, EXTRA_REGISTER }, /* front-end conditions */
	{ 0xcd, ANY_UMASK, 0, EXTRA_REGISTER }, /* memory latency */
	{ 0xce, ANY_UMASK, 1 << 0, NULL }, /* AMX operations */
};

static int apply_intel(struct upmc_event *event, uint64_t config)
{
	uint8_t code = config & 0xff, umask = config >> 8 & 0xff;

	if (config & ~(X86_FIELDS | X86_PIN_CONTROL | INTEL_PERF_FIELDS))
		return unknown_bits(event,
				    config & ~(X86_FIELDS | X86_PIN_CONTROL | INTEL_PERF_FIELDS));
	/* Event 0 stands for fixed counters, but Linux has no such code for the one with umask 2. */
	if (!code && (umask == 0 || umask == 2))
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%s\" is Intel's event 0, which would count nothing; for the fixed cycle counter use \"cycles\"",
			event->name);
	if (config & ~X86_FIELDS)
		event->perf_only =
			"it sets AnyThread, TSX or other bits that the module does not allow";

	/* The architectural events for cycles, instructions and branches may go anywhere. */
	if (!umask && (code == 0x3c || code == 0xc0 || code == 0xc4 || code == 0xc5))
		return 0;
	event->abi.counters = 0xf;
	for (size_t i = 0; i < ARRAY_SIZE(intel_rules); i++) {
		const struct intel_rule *rule = &intel_rules[i];

		if (rule->event != code || (rule->umask != ANY_UMASK && !(rule->umask & umask)))
			continue;
		event->abi.counters = rule->counters;
		if (rule->perf_only)
			event->perf_only = rule->perf_only;
		break;
	}
	return 0;
}

static int apply_amd(struct upmc_event *event, uint64_t config)
{
	uint64_t code = config & (AMD_EVENT_HIGH | 0xff);

	if (config & ~(X86_FIELDS | AMD_EVENT_HIGH))
		return unknown_bits(event, config & ~(X86_FIELDS | AMD_EVENT_HIGH));
	if (code == (AMD_EVENT_HIGH | 0xff))
		return upmc_fail(-EOPNOTSUPP, "\"%s\" only joins two counters, and counts nothing",
				 event->name);
	if (vendor() == AMD_EARLIER)
		event->perf_only = "before Zen, only perf knows which counters can count it";
	else if (code == 0x03)
		event->perf_only =
			"it can rise by more than 15 in a cycle, so it needs a pair of counters";
	return 0;
}

static int apply_rules(struct upmc_event *event)
{
	event->perf.config &= ~X86_CONTROL;
	return (vendor() == INTEL ? apply_intel : apply_amd)(event, event->perf.config);
}

const char *upmc_selector_format(const char *term)
{
	static const char *const formats[][2] = {
		{ "umask", "config:8-15" },
		{ "edge", "config:18" },
		{ "inv", "config:23" },
		{ "cmask", "config:24-31" },
	};

	if (!strcmp(term, "event"))
		return vendor() == INTEL ? "config:0-7" : "config:0-7,32-35";
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcmp(term, formats[i][0]))
			return formats[i][1];
	return NULL;
}

#elif defined(__aarch64__) || defined(__arm__)

#define ARM_EVENT 0xffffULL
#define ARM_CHAIN 0x1e

static int apply_rules(struct upmc_event *event)
{
	if (event->perf.config & ~ARM_EVENT)
		return unknown_bits(event, event->perf.config & ~ARM_EVENT);
	if (event->perf.config == ARM_CHAIN)
		return upmc_fail(-EOPNOTSUPP,
				 "\"%s\" only joins two counters; totals have 64 bits without it",
				 event->name);
	return 0;
}

const char *upmc_selector_format(const char *term)
{
	return strcmp(term, "event") ? NULL : "config:0-15";
}

#else

static int apply_rules(struct upmc_event *event)
{
	event->perf_only = "the module does not know this architecture";
	return 0;
}

const char *upmc_selector_format(const char *term)
{
	return NULL;
}

#endif

int upmc_selector_apply(struct upmc_event *event)
{
	int err = apply_rules(event);

	event->class = UPMC_CLASS_HARDWARE;
	event->abi.flags |= UPMC_EVENT_RAW;
	event->abi.config = event->perf.config;
	if (event->perf.config1 || event->perf.config2)
		event->perf_only = EXTRA_REGISTER;
	else if (event->one_core_type)
		event->perf_only = "it belongs to one of several core types";
	return err;
}

int upmc_selector_adopt(struct upmc_event *event, const char *origin)
{
	const struct upmc_perf_selector *perf = &event->perf;
	int err = upmc_selector_apply(event);
	char extra[64] = "";

	if (err)
		return err;
	if (perf->config1 || perf->config2)
		snprintf(extra, sizeof(extra),
			 perf->config2 ? ", config1 0x%" PRIx64 ", config2 0x%" PRIx64 :
					 ", config1 0x%" PRIx64,
			 perf->config1, perf->config2);
	return upmc_event_describe(event, "%s%sraw event 0x%" PRIx64 "%s", origin,
				   *origin ? ", " : "", perf->config, extra);
}
