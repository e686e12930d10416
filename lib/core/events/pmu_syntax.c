// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Resolves perf's PMU syntax, cpu/event=0xc2,umask=1/. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "base/error.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "events/terms.h"

/* cpu_core/cycles/: perf's portable name, on one core type. Returns UPMC_NO_MATCH for other terms. */
static int resolve_portable(struct upmc_event *event, const struct upmc_pmu_info *pmu, bool bound,
			    const char *terms)
{
	char name[UPMC_MAX_TERMS_BYTES];
	uint64_t code;
	int err;

	if (pmu && upmc_pmu_event(pmu, terms, name))
		return UPMC_NO_MATCH;
	snprintf(name, sizeof(name), "%s", terms);
	if (name[0] == 'r' && upmc_parse_number(name + 1, 16, &code))
		return UPMC_NO_MATCH;
	err = upmc_resolve_fixed(event, name);
	if (!err && event->class != UPMC_CLASS_HARDWARE)
		return upmc_fail(-ENOENT,
				 "\"%s\" is no event of the CPU's PMU; write it without slashes",
				 terms);
	if (!err && bound) {
		event->core_type = pmu->type;
		event->perf_only = UPMC_OF_ONE_CORE_TYPE;
	}
	return err;
}

/*
 * @pmu_name is NULL for the PMU of the caller's core. With several core types the event stays
 * bound to that PMU, unless its number means the same on all of them.
 */
static int resolve(struct upmc_event *event, const char *pmu_name, const char *terms)
{
	struct upmc_pmu_info pmu;
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);
	struct selection selection = { &event->perf, nr_pmus ? &pmu : NULL, .by_table = true };
	bool common;
	int err;

	if (pmu_name && !upmc_pmu_by_name(&pmu, pmu_name))
		return upmc_fail(
			-ENOENT,
			"\"%s\" in \"%s\" is no PMU of the CPU's cores, and only those are counted; use \"cpu\"",
			pmu_name, event->name);
	err = resolve_portable(event, selection.pmu, pmu_name && nr_pmus > 1, terms);
	if (err != UPMC_NO_MATCH)
		return err;
	err = upmc_terms_select(&selection, terms);
	if (err)
		return upmc_fail(err, "\"%.200s\": %s", event->name, upmc_errmsg());

	common = upmc_arch_is_common_event(nr_pmus ? pmu.name : "armv", event->perf.config);
	if (selection.tabled && nr_pmus < 2 && !common && upmc_arch_cores_differ())
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%.200s\" belongs to one of this machine's core types, which the kernel does not tell apart; pin the thread, and use its raw code",
			event->name);
	if (selection.tabled && selection.number == (event->perf.config & ~FILTERS))
		event->abi.counters = selection.tabled->counters;
	if (nr_pmus < 2 || (!pmu_name && common)) {
		event->perf.type = PERF_TYPE_RAW;
		return upmc_selector_adopt(event, "");
	}
	event->perf.type = event->core_type = pmu.type;
	event->one_core_type = true;
	return upmc_selector_adopt(event, pmu.name);
}

int upmc_resolve_sysfs(struct upmc_event *event, const char *terms)
{
	return resolve(event, NULL, terms);
}

int upmc_resolve_terms(struct upmc_event *event, const char *name)
{
	char *copy = strdup(name), *terms = copy, *pmu_name, *rest, *end;
	int err;

	if (!copy)
		return upmc_no_memory();
	pmu_name = strsep(&terms, "/");
	rest = terms;
	strsep(&rest, "/");
	end = strchr(terms, '\0');
	event->abi.flags |= upmc_take_levels(terms, &end);
	*end = '\0';

	if (!rest)
		err = upmc_fail(-EINVAL, "\"%s\" lacks its closing slash", name);
	else if (*rest)
		err = upmc_fail(-EINVAL, "only u and k may follow the closing slash of \"%s\"",
				name);
	else if (!terms[strspn(terms, ",")])
		err = upmc_fail(-EINVAL, "\"%s\" selects nothing; write cpu/event=NUMBER/", name);
	else
		err = resolve(event, strcmp(pmu_name, "cpu") ? pmu_name : NULL, terms);
	free(copy);
	return err;
}
