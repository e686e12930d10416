// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Resolves the terms of perf's PMU syntax, as in cpu/event=0xc2,umask=1/. */
#include <errno.h>
#include <linux/perf_event.h>

#include "arch/arch.h"
#include "base/error.h"
#include "events/core_types.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "events/terms.h"

/* The bits of a selector that only filter an event, and so leave its counter constraints alone. */
#define FILTERS 0xffff0000ULL

/* Finds the built-in event in a name such as cpu_core/cycles/. An event that @pmu lists wins. */
static const struct upmc_builtin *find_builtin(const struct upmc_pmu_info *pmu, const char *terms)
{
	char listed[UPMC_MAX_TERMS_BYTES];

	if (pmu && upmc_pmu_event(pmu, terms, listed))
		return NULL;
	return upmc_find_builtin(terms);
}

/* @core_type is the PMU that the name binds the event to, or 0. */
static int resolve_builtin(struct upmc_event *event, const struct upmc_builtin *builtin,
			   const char *terms, uint32_t core_type)
{
	int err;

	err = upmc_resolve_builtin(event, builtin);
	if (err)
		return err;
	if (event->class != UPMC_CLASS_HARDWARE)
		return upmc_fail(-ENOENT,
				 "\"%s\" is no event of the CPU's PMU; write it without slashes",
				 terms);
	if (core_type) {
		event->core_type = core_type;
		event->perf_only = UPMC_OF_ONE_CORE_TYPE;
	}
	return 0;
}

/*
 * With several core types the event stays bound to its PMU. One of the caller's core does not, if
 * its number means the same on all of them.
 */
int upmc_resolve_terms(struct upmc_event *event, const char *pmu_name, const char *terms)
{
	struct upmc_selection selection = { .selector = &event->perf, .by_table = true };
	const struct upmc_builtin *builtin;
	const char *origin = "";
	struct upmc_pmu_info pmu;
	unsigned int nr_pmus;
	bool common;
	int err;

	nr_pmus = upmc_pmu_of_cpu(&pmu, -1);
	if (nr_pmus)
		selection.pmu = &pmu;
	if (pmu_name && !upmc_pmu_by_name(&pmu, pmu_name))
		return upmc_fail(
			-ENOENT,
			"\"%s\" in \"%s\" is no event and no PMU of the CPU's cores, and only those are counted; use \"cpu\"",
			pmu_name, event->name);

	builtin = find_builtin(selection.pmu, terms);
	if (builtin)
		return resolve_builtin(event, builtin, terms,
				       pmu_name && nr_pmus > 1 ? pmu.type : 0);

	err = upmc_terms_select(&selection, terms);
	if (err)
		return upmc_fail(err, "\"%.200s\": %s", event->name, upmc_errmsg());

	/* Without a perf driver, an Arm core is taken to have the architecture's own PMU. */
	common = upmc_arch_is_common_event(nr_pmus ? pmu.name : "armv", event->perf.config);
	if (selection.table_event) {
		if (nr_pmus < 2 && !common && upmc_cores_differ())
			return upmc_fail(
				-EOPNOTSUPP,
				"\"%.200s\" belongs to one of this machine's core types, which the kernel does not tell apart; pin the thread, and use its raw code",
				event->name);
		/* The table's counters hold unless a later term has made it another event. */
		if ((selection.table_config & ~FILTERS) == (event->perf.config & ~FILTERS))
			event->abi.counters = selection.table_event->counters;
	}

	event->perf.type = PERF_TYPE_RAW;
	if (nr_pmus > 1 && (pmu_name || !common)) {
		event->perf.type = pmu.type;
		event->core_type = pmu.type;
		event->one_core_type = true;
		origin = pmu.name;
	}
	err = upmc_selector_apply(event);
	if (err)
		return err;
	return upmc_selector_describe(event, origin);
}
