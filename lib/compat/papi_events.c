// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From PAPI_EVENTS to the events that every thread counts. */
#include <stdlib.h>
#include <string.h>

#include "papi_hl.h"

#define DEFAULT_EVENT "PAPI_TOT_CYC"

struct papi_events upmc_papi_events;

/* A preset is the first of its names that this CPU has. Presets made of several are left out. */
static const struct preset {
	const char *label;
	const char *names[2];
} presets[] = {
	{ "PAPI_TOT_CYC", { "cycles" } },
	{ "PAPI_REF_CYC", { "ref-cycles" } },
	{ "PAPI_TOT_INS", { "instructions" } },
	{ "PAPI_BR_INS", { "branches" } },
	{ "PAPI_BR_MSP", { "branch-misses" } },
#if defined(__aarch64__) || defined(__arm__)
	/* The architecture's common events, by number, which holds on any core. */
	{ "PAPI_L1_ICM", { "r01" } },
	{ "PAPI_TLB_IM", { "r02" } },
	{ "PAPI_L1_DCM", { "r03" } },
	{ "PAPI_L1_DCA", { "r04" } },
	{ "PAPI_TLB_DM", { "r05" } },
	{ "PAPI_LD_INS", { "r06" } },
	{ "PAPI_SR_INS", { "r07" } },
	{ "PAPI_L1_ICA", { "r14" } },
	{ "PAPI_L2_DCA", { "r16" } },
	{ "PAPI_L2_DCM", { "r17" } },
	{ "PAPI_L3_DCM", { "r2a" } },
	{ "PAPI_L3_DCA", { "r2b" } },
#else
	/* Intel's names, then AMD's. */
	{ "PAPI_LD_INS", { "MEM_INST_RETIRED:ALL_LOADS", "MEM_UOPS_RETIRED:ALL_LOADS" } },
	{ "PAPI_SR_INS", { "MEM_INST_RETIRED:ALL_STORES", "MEM_UOPS_RETIRED:ALL_STORES" } },
	{ "PAPI_L1_DCM", { "L1D:REPLACEMENT" } },
	{ "PAPI_L1_ICM", { "L2_RQSTS:ALL_CODE_RD", "REQUESTS_TO_L2_GROUP1:CACHEABLE_IC_READ" } },
	{ "PAPI_L1_LDM", { "L2_RQSTS:ALL_DEMAND_DATA_RD" } },
	{ "PAPI_L1_STM", { "L2_RQSTS:ALL_RFO" } },
	{ "PAPI_L2_DCR", { "L2_RQSTS:ALL_DEMAND_DATA_RD", "REQUESTS_TO_L2_GROUP1:RD_BLK_L" } },
	{ "PAPI_L2_DCM", { "CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS:LS_RD_BLK_C" } },
	{ "PAPI_L2_ICA", { "L2_RQSTS:ALL_CODE_RD", "REQUESTS_TO_L2_GROUP1:CACHEABLE_IC_READ" } },
	{ "PAPI_L2_ICH", { "L2_RQSTS:CODE_RD_HIT" } },
	{ "PAPI_L2_ICM",
	  { "L2_RQSTS:CODE_RD_MISS", "CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS:IC_FILL_MISS" } },
	{ "PAPI_L2_LDM", { "L2_RQSTS:DEMAND_DATA_RD_MISS" } },
	{ "PAPI_L2_STM", { "L2_RQSTS:RFO_MISS" } },
	{ "PAPI_L2_TCM", { "LONGEST_LAT_CACHE:REFERENCE" } },
	{ "PAPI_L3_LDM", { "MEM_LOAD_RETIRED:L3_MISS", "MEM_LOAD_UOPS_RETIRED:L3_MISS" } },
	{ "PAPI_L3_TCA", { "LONGEST_LAT_CACHE:REFERENCE" } },
	{ "PAPI_L3_TCM", { "LONGEST_LAT_CACHE:MISS" } },
	{ "PAPI_TLB_DM", { "L1_DTLB_MISS:0xff" } },
	{ "PAPI_TLB_IM", { "ITLB_MISSES:MISS_CAUSES_A_WALK" } },
#endif
};

static bool is_one_event(const char *name)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	return name && !upmc_event_encode(name, &encoding);
}

/* Gives a preset's event, or NULL, and respells *@label as PAPI does. */
static const char *resolve_preset(const char **label)
{
	for (const struct preset *preset = presets;
	     preset < presets + sizeof(presets) / sizeof(*presets); preset++) {
		if (strcasecmp(*label, preset->label) != 0)
			continue;
		*label = preset->label;
		for (size_t i = 0; i < sizeof(preset->names) / sizeof(*preset->names); i++)
			if (is_one_event(preset->names[i]))
				return preset->names[i];
	}
	return NULL;
}

/* Appends an event if it can be counted beside the others. Returns why not, or NULL. */
static const char *append(const char *label, const char *name, bool instant)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct papi_events *events = &upmc_papi_events;
	struct upmc_set *set;
	char *list, *copy;

	for (unsigned int i = 0; i < events->nr; i++)
		if (!strcasecmp(events->labels[i], label))
			return "it is in the list twice";
	if (!is_one_event(name))
		return upmc_errmsg();
	if (asprintf(&list, "%s%s,", events->list ?: "", name) < 0)
		return "out of memory";
	if (upmc_open(&set, list, &opts)) {
		free(list);
		return upmc_errmsg();
	}
	upmc_papi_info("%s counts %s (back end: %s)", label, upmc_event_resolved(set, events->nr),
		       upmc_backend(set));
	upmc_close(set);

	copy = strdup(label);
	if (!copy) {
		free(list);
		return "out of memory";
	}
	free(events->list);
	events->list = list;
	events->instant[events->nr] = instant;
	events->labels[events->nr++] = copy;
	return NULL;
}

static void add_event(const char *label, bool instant)
{
	const char *name = label, *objection;

	if (!strncasecmp(label, "PAPI_", strlen("PAPI_")))
		name = resolve_preset(&label);
	/* A record has a key "cycles" already. */
	if (!strcmp(label, "cycles"))
		label = "perf::cycles";
	objection = name ? append(label, name, instant) :
			   "it is no preset that one event of this CPU counts";
	if (objection)
		upmc_papi_warn(label, "is dropped: %s", objection);
}

static bool cut_suffix(char *item, const char *suffix)
{
	char *equals = strrchr(item, '=');

	if (!equals || strcasecmp(equals, suffix) != 0)
		return false;
	*equals = '\0';
	return true;
}

static void remove_blanks(char *text)
{
	for (const char *p = text; (*text = *p); p++)
		text += !strchr(" \t\"'", *p);
}

void upmc_papi_choose_events(void)
{
	char *text = strdup(getenv("PAPI_EVENTS") ?: ""), *rest = text, *item;
	bool asked = false;

	if (getenv("PAPI_MULTIPLEX"))
		upmc_papi_warn(NULL, "PAPI_MULTIPLEX is ignored: upmc gives counts, not estimates");
	if (text)
		remove_blanks(text);
	while ((item = strsep(&rest, ",;\r\n"))) {
		if (!*item)
			continue;
		asked = true;
		add_event(item, !cut_suffix(item, "=delta") && cut_suffix(item, "=instant"));
	}
	free(text);

	if (!upmc_papi_events.nr) {
		if (asked)
			upmc_papi_warn(NULL,
				       "nothing is left of PAPI_EVENTS; trying " DEFAULT_EVENT);
		add_event(DEFAULT_EVENT, false);
	}
	if (!upmc_papi_events.nr)
		upmc_papi_warn(NULL, "regions record time alone");
}
