// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "arch/arch.h"
#include "base/error.h"
#include "events/errata.h"
#include "events/table.h"

#define ZEN "AuthenticAMD-2[3-9]|HygonGenuine"
#define AMPEREONE "0xc0.fac[34]"

static const struct upmc_erratum {
	enum upmc_event_kind kind;
	uint32_t config;
	const char *cpus; /* a pattern for the CPU ID */
	const char *replacement; /* a raw event, or NULL */
	const char *reason; /* why there is none */
} errata[] = {
	{ UPMC_KIND_CACHE, UPMC_CACHE_CONFIG(L1I, READ, MISS), ZEN, .replacement = "r1060" },
	{ UPMC_KIND_CACHE, UPMC_CACHE_CONFIG(L1I, READ, ACCESS), ZEN,
	  .reason = "AMD says that Zen's event for it, 0x80, counts wrongly, and has no other" },
	{ UPMC_KIND_GENERIC, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, AMPEREONE,
	  .reason = "an erratum makes STALL_FRONTEND count wrongly on AmpereOne" },
};

const struct upmc_erratum *upmc_find_erratum(const struct upmc_builtin *builtin)
{
	for (size_t i = 0; i < ARRAY_SIZE(errata); i++) {
		char id[UPMC_CPU_ID_SIZE];
		bool matches;

		/* Identifying the CPU reads files, so only these few events pay for it. */
		if (errata[i].config != builtin->config || errata[i].kind != builtin->kind)
			continue;
		upmc_cpu_id(id, NULL);
		if (!upmc_match_cpu(&matches, id, errata[i].cpus) && matches)
			return &errata[i];
	}
	return NULL;
}

int upmc_resolve_erratum(struct upmc_event *event, const struct upmc_erratum *erratum)
{
	if (!erratum->replacement)
		return upmc_fail(-EOPNOTSUPP, "this CPU cannot count \"%.200s\": %s", event->name,
				 erratum->reason);
	return upmc_resolve_raw(event, erratum->replacement);
}
