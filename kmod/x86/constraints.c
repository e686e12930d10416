// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * An Intel event on the wrong counter counts nonsense, and which counters are right depends on the
 * core. Perf's own tables of that are private. These say where a set's event may go, and predict
 * where perf will put its own.
 */
#include "constraints.h"

#define ALL 0xff
#define LOW 0x0f
#define ONLY(counter) (1U << (counter))
#define FROM(counter) (ALL & ALL << (counter))

/* The first rule that holds for an event decides. The last of each table holds for all. */
struct rule {
	__u8 first, last; /* a range of events */
	__u8 umask; /* the rule holds if one of these bits is set, or always if this is 0 */
	__u8 counters;
	bool precise; /* the rule holds only for precise events */
};

/* clang-format off */
#define EVENTS(from, to, mask) { .first = (from), .last = (to), .counters = (mask) }
#define EVENT(code, bits, mask) \
	{ .first = (code), .last = (code), .umask = (bits), .counters = (mask) }
#define PRECISE(code, mask) { .first = (code), .last = (code), .counters = (mask), .precise = true }
#define OTHERS(mask) EVENTS(0x00, 0xff, mask)

static const struct rule sandy_bridge[] = {
	EVENTS(0x48, 0x48, ONLY(2)),	/* pending L1D misses */
	EVENT(0xa3, 0x02, ONLY(2)),	/* cycles with such a miss */
	EVENTS(0xa3, 0xa3, LOW),
	EVENT(0xc0, 0x01, ONLY(1)),	/* precise instructions */
	EVENTS(0xcd, 0xcd, ONLY(3)),	/* memory latency */
	EVENTS(0xd0, 0xd4, LOW),	/* retired loads and stores */
	OTHERS(ALL),
};

static const struct rule ivy_bridge[] = {
	EVENT(0x48, 0x01, ONLY(2)),
	EVENTS(0x79, 0x79, LOW),
	EVENTS(0x9c, 0x9c, LOW),
	EVENT(0xa3, 0x08, ONLY(2)),
	EVENTS(0xa3, 0xa3, LOW),
	EVENT(0xc0, 0x01, ONLY(1)),	/* from here to Skylake, also cycles:ppp */
	EVENTS(0xcd, 0xcd, ONLY(3)),
	EVENTS(0xd0, 0xd4, LOW),
	OTHERS(ALL),
};

static const struct rule haswell[] = {
	EVENT(0x48, 0x01, ONLY(2)),
	EVENT(0xa3, 0x08, ONLY(2)),
	EVENTS(0xa3, 0xa3, LOW),
	EVENT(0xc0, 0x01, ONLY(1)),
	PRECISE(0xcd, LOW),
	EVENTS(0xcd, 0xcd, ONLY(3)),
	EVENTS(0xd0, 0xd4, LOW),
	OTHERS(ALL),
};

static const struct rule broadwell[] = {
	EVENT(0x48, 0x01, ONLY(2)),
	EVENT(0xa3, 0x08, ONLY(2)),
	EVENT(0xc0, 0x01, ONLY(1)),
	EVENTS(0xcd, 0xd4, LOW),
	OTHERS(ALL),
};

static const struct rule skylake[] = {
	EVENT(0xc0, 0x01, ONLY(1)),
	EVENTS(0xc6, 0xc6, LOW),
	EVENTS(0xcd, 0xd4, LOW),
	OTHERS(ALL),
};

static const struct rule sunny_cove[] = {
	EVENTS(0x03, 0x0a, LOW),
	EVENTS(0x1f, 0x28, LOW),
	EVENTS(0x32, 0x32, LOW),
	EVENTS(0x48, 0x56, LOW),
	EVENTS(0x60, 0x8b, LOW),
	EVENT(0xa3, 0x0b, LOW),
	EVENTS(0xa8, 0xb0, LOW),
	EVENTS(0xb7, 0xbd, LOW),
	EVENTS(0xd0, 0xe6, LOW),
	EVENTS(0xef, 0xf4, LOW),
	OTHERS(ALL),
};

static const struct rule golden_cove[] = {
	EVENTS(0x2e, 0x2e, ALL),
	EVENTS(0x3c, 0x3c, ALL),
	EVENTS(0x01, 0x8f, LOW),
	EVENT(0xa3, 0x0b, LOW),
	EVENT(0xa4, 0x0c, ONLY(0)),	/* slots lost to speculation */
	PRECISE(0xc0, FROM(1)),
	EVENT(0xcd, 0x01, FROM(1)),
	EVENTS(0xcd, 0xce, ONLY(0)),	/* sampled stores, and AMX */
	EVENTS(0xd0, 0xdf, LOW),
	OTHERS(ALL),
};

static const struct rule lion_cove[] = {
	EVENTS(0x20, 0x20, LOW),
	EVENT(0x48, 0x01, ONLY(2)),
	EVENT(0x75, 0x01, ONLY(2)),	/* decoders in use */
	EVENT(0xa3, 0x08, ONLY(2)),
	EVENT(0xa4, 0x0c, ONLY(0)),
	EVENT(0xa4, 0x10, ONLY(3)),	/* slots lost to memory */
	EVENT(0xb1, 0x01, ONLY(3)),	/* micro-operations executed */
	EVENT(0xcd, 0x01, FROM(2)),
	EVENT(0xcd, 0x02, ONLY(0) | ONLY(1)),
	EVENTS(0xd0, 0xdf, LOW),
	OTHERS(ALL),
};

static const struct rule panther_cove[] = {
	EVENTS(0x20, 0x20, LOW),
	EVENTS(0x46, 0x48, LOW),
	EVENTS(0x75, 0x79, LOW),
	EVENT(0xa4, 0x0c, ONLY(0)),
	EVENT(0xb1, 0x01, ONLY(3)),
	EVENTS(0xb2, 0xb2, LOW),
	EVENT(0xcd, 0x01, FROM(2)),
	EVENT(0xcd, 0x02, ONLY(0) | ONLY(1)),
	EVENTS(0xce, 0xce, ONLY(0)),
	EVENTS(0xd0, 0xdf, LOW),
	OTHERS(ALL),
};

static const struct rule atom[] = {
	OTHERS(ALL),
};

/* What has held on the latest cores is the best guess for the next. */
static const struct rule unknown[] = {
	EVENT(0xb1, 0x01, ONLY(3)),
	EVENT(0xc0, 0x01, LOW & FROM(1)),
	EVENT(0xcd, 0x01, LOW & FROM(2)),
	OTHERS(LOW),
};
/* clang-format on */

static const struct rule *const rules[] = {
	[UPMC_INTEL_UNKNOWN] = unknown,
	[UPMC_INTEL_SANDY_BRIDGE] = sandy_bridge,
	[UPMC_INTEL_IVY_BRIDGE] = ivy_bridge,
	[UPMC_INTEL_HASWELL] = haswell,
	[UPMC_INTEL_BROADWELL] = broadwell,
	[UPMC_INTEL_SKYLAKE] = skylake,
	[UPMC_INTEL_SUNNY_COVE] = sunny_cove,
	[UPMC_INTEL_GOLDEN_COVE] = golden_cove,
	[UPMC_INTEL_LION_COVE] = lion_cove,
	[UPMC_INTEL_PANTHER_COVE] = panther_cove,
	[UPMC_INTEL_ATOM] = atom,
};

static bool holds(const struct rule *rule, __u64 config, bool precise)
{
	__u8 event = config, umask = config >> 8;

	if (event < rule->first || event > rule->last)
		return false;
	if (rule->precise && !precise)
		return false;
	return !rule->umask || rule->umask & umask;
}

__u8 upmc_intel_counters_for(enum upmc_intel_core core, __u64 config, bool precise)
{
	const struct rule *rule = rules[core];

	while (!holds(rule, config, precise))
		rule++;
	return rule->counters;
}

/* The model's only core, or its big one. */
static enum upmc_intel_core core_in_family_6(unsigned int model)
{
	/* clang-format off */
	switch (model) {
	case 0x2a: case 0x2d:
		return UPMC_INTEL_SANDY_BRIDGE;
	case 0x3a: case 0x3e:
		return UPMC_INTEL_IVY_BRIDGE;
	case 0x3c: case 0x3f: case 0x45: case 0x46:
		return UPMC_INTEL_HASWELL;
	case 0x3d: case 0x47: case 0x4f: case 0x56:
		return UPMC_INTEL_BROADWELL;
	case 0x4e: case 0x55: case 0x5e: case 0x8e: case 0x9e: case 0xa5: case 0xa6:
		return UPMC_INTEL_SKYLAKE;
	case 0x6a: case 0x6c: case 0x7d: case 0x7e: /* Ice Lake */
	case 0x8c: case 0x8d: case 0xa7: /* Tiger and Rocket Lake */
		return UPMC_INTEL_SUNNY_COVE;
	case 0x8f: case 0xcf: case 0xad: case 0xae: /* Sapphire to Granite Rapids */
	case 0x97: case 0x9a: case 0xb7: case 0xba: case 0xbf: /* Alder and Raptor Lake */
	case 0xaa: case 0xac: case 0xb5: /* Meteor Lake */
		return UPMC_INTEL_GOLDEN_COVE;
	case 0xbd: case 0xc5: case 0xc6: case 0xcc: case 0xd5: /* Lunar to Panther Lake */
		return UPMC_INTEL_LION_COVE;
	case 0x37: case 0x4a: case 0x4c: case 0x4d: case 0x5a: case 0x75: /* Silvermont */
	case 0x5c: case 0x5f: case 0x7a: /* Goldmont */
	case 0x86: case 0x96: case 0x9c: /* Tremont */
	case 0xbe: case 0xaf: case 0xb6: case 0xdd: /* Gracemont to Darkmont */
		return UPMC_INTEL_ATOM;
	default:
		return UPMC_INTEL_UNKNOWN;
	}
	/* clang-format on */
}

enum upmc_intel_core upmc_intel_core_of(unsigned int family, unsigned int model, bool small)
{
	enum upmc_intel_core core;

	/* Nova Lake and Diamond Rapids. The small cores of the former have rules of their own. */
	if ((family == 18 && (model == 1 || model == 3)) || (family == 19 && model == 1))
		return small ? UPMC_INTEL_UNKNOWN : UPMC_INTEL_PANTHER_COVE;
	if (family != 6)
		return UPMC_INTEL_UNKNOWN;
	core = core_in_family_6(model);
	if (small && core != UPMC_INTEL_UNKNOWN)
		return UPMC_INTEL_ATOM;
	return core;
}
