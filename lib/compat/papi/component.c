// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include <upmc/events.h>

#include "papi/component.h"
#include "papi/names.h"
#include "papi/presets.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

/* It changes under the lock. Programs look for it by the names of PAPI's own. */
static PAPI_component_info_t info = {
	.name = PAPI_COMPONENT_NAME,
	.short_name = "perf",
	.description = "CPU counters through upmc",
	.version = UPMC_VERSION,
	.default_domain = PAPI_DOM_USER,
	.available_domains = PAPI_AVAILABLE_DOMAINS,
	.default_granularity = PAPI_GRN_THR,
	.available_granularities = PAPI_GRN_THR,
	.pmu_names = { "perf", "perf_raw" },
	.fast_real_timer = 1,
	.cntr_umasks = 1,
	.inherit = 1,
};

int PAPI_num_hwctrs(void)
{
	static const char event[] = "instructions,";
	static _Atomic int most;
	char list[UPMC_MAX_EVENTS * sizeof(event)] = "";
	struct papi_group trial = { .domain = upmc_papi_default_domain, .list = list };
	bool a_set_runs;
	int nr = 0;

	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	/* A running set would make the trial come out short, so an earlier answer is better. */
	a_set_runs = upmc_papi_free_counters();
	if (a_set_runs && most)
		return most;
	for (char *end = list; nr < UPMC_MAX_EVENTS; nr++) {
		end = stpcpy(end, event);
		if (upmc_papi_group_try(&trial))
			break;
	}
	most = nr;
	return nr;
}

int PAPI_num_cmp_hwctrs(int component)
{
	if (component)
		return upmc_papi_fail(PAPI_ENOCMP);
	return PAPI_num_hwctrs();
}

static bool module_serves(void)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct upmc_set *set;
	bool serves;

	if (upmc_open(&set, upmc_default_events(1), &opts))
		return false;
	serves = !upmc_fallback_reason(set);
	upmc_close(set);
	return serves;
}

/* These facts take trials, so they wait until a program asks. */
static void examine_events(void)
{
	for (int code = PAPI_PRESET_MASK; upmc_papi_preset(code); code++)
		if (upmc_papi_can_count(code))
			info.num_preset_events++;
	info.num_native_events = upmc_catalog_size();
	info.pmu_names[2] = (char *)upmc_catalog_table();
	info.fast_counter_read = module_serves();
	info.initialized = 1;
}

static void examine(void)
{
	static bool all_were_free;

	/* While a set runs, the trial may find too few counters. */
	if (!all_were_free) {
		all_were_free = !upmc_papi_free_counters();
		info.num_cntrs = PAPI_num_hwctrs();
		info.num_mpx_cntrs = info.num_cntrs;
	}
	if (!info.initialized)
		examine_events();
}

PAPI_component_info_t *upmc_papi_component(void)
{
	upmc_papi_lock();
	if (upmc_papi_is_ready())
		examine();
	upmc_papi_unlock();
	return &info;
}

void upmc_papi_set_default_domain(int domain)
{
	upmc_papi_lock();
	upmc_papi_default_domain = domain;
	info.default_domain = domain;
	upmc_papi_unlock();
}

int PAPI_num_components(void)
{
	return 1;
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
	if (component)
		return NULL;
	return upmc_papi_component();
}

int PAPI_get_component_index(const char *name)
{
	if (!name || strcmp(name, PAPI_COMPONENT_NAME) != 0)
		return upmc_papi_fail(PAPI_ENOCMP);
	return 0;
}

int PAPI_get_event_component(int code)
{
	if (code >= 0 && !upmc_papi_name(code))
		return upmc_papi_fail(PAPI_ENOEVNT);
	return 0;
}

int PAPI_get_eventset_component(int handle)
{
	const struct papi_set *set = papi_set_at(handle);

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!papi_set_is_assigned(set))
		return upmc_papi_fail(PAPI_ENOCMP);
	return 0;
}
