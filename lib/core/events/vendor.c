// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor events. This is the only file that calls libpfm4. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/pfm.h"
#include "events/modifiers.h"
#include "events/resolve.h"
#include "base/error.h"
#include "base/locale.h"

static struct upmc_pfm pfm; /* constant once the catalogue is built */

/* On Intel the table of architectural events is present too, beside the model's larger one. */
static bool find_table(pfm_pmu_info_t *best)
{
	pfm_pmu_t id;

	*best = (pfm_pmu_info_t){ 0 };
	if (pfm.initialize() != PFM_SUCCESS)
		return false;
	pfm_for_all_pmus(id) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm.get_pmu_info(id, &pmu) != PFM_SUCCESS)
			continue;
		if (pmu.is_present && pmu.type == PFM_PMU_TYPE_CORE && pmu.nevents > best->nevents)
			*best = pmu;
	}
	return best->nevents > 0;
}

/* Returns false if memory runs out. */
static bool add_masks(struct upmc_entry *entry, const pfm_event_info_t *event)
{
	entry->masks = calloc((size_t)event->nattrs + 1, sizeof(*entry->masks));
	if (!entry->masks)
		return false;
	for (int i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t attribute = { .size = sizeof(attribute) };

		if (pfm.get_event_attr_info(event->idx, i, PFM_OS_NONE, &attribute) != PFM_SUCCESS)
			continue;
		if (attribute.type != PFM_ATTR_UMASK)
			continue;
		entry->masks[entry->info.nr_masks++] = (struct upmc_mask_info){
			.name = attribute.name,
			.description = attribute.desc ?: "",
			.code = attribute.code,
			.is_default = attribute.is_dfl,
		};
	}
	return true;
}

void upmc_catalog_add_vendor_events(struct upmc_catalog *catalog)
{
	const char *problem;
	pfm_pmu_info_t pmu;

	problem = upmc_pfm_load(&pfm);
	if (problem) {
		snprintf(catalog->pfm_problem, sizeof(catalog->pfm_problem), "%s", problem);
		return;
	}
	if (!find_table(&pmu))
		return;
	catalog->table = pmu.name;
	for (int i = pmu.first_event; i >= 0; i = pfm.get_event_next(i)) {
		pfm_event_info_t event = { .size = sizeof(event) };
		struct upmc_event_info info = { .kind = UPMC_KIND_VENDOR, .pfm_index = i };
		struct upmc_entry *entry;

		if (pfm.get_event_info(i, PFM_OS_NONE, &event) != PFM_SUCCESS)
			continue;
		info.name = event.name;
		info.description = event.desc ?: "";
		info.code = event.code;
		entry = upmc_catalog_add(catalog, &info);
		if (!entry)
			return;
		if (!add_masks(entry, &event)) {
			catalog->out_of_memory = true;
			return;
		}
	}
}

/* For some masks of a fixed counter, libpfm4 has only the programmable twin, which ends in _P. */
static int find_mask(const struct upmc_entry *entry, const char *part)
{
	int mask = upmc_catalog_lookup_mask(entry, part);
	char twin[64];

	if (mask >= 0)
		return mask;
	snprintf(twin, sizeof(twin), "%.60s_P", part);
	return upmc_catalog_lookup_mask(entry, twin);
}

static int put_part(FILE *request, const struct upmc_entry *entry, const char *part)
{
	const struct upmc_modifier *modifier = upmc_find_modifier(part);
	int mask = find_mask(entry, part);

	if (mask >= 0)
		fprintf(request, ":%s", entry->masks[mask].name);
	else if (modifier)
		fprintf(request, ":%s%s", modifier->pfm_name, strchrnul(part, '='));
	else if (!strncmp(part, "0x", 2))
		fprintf(request, ":%s", part);
	else
		return upmc_unknown_mask(entry, part);
	return 0;
}

/* Spells the event as libpfm4 wants it. The caller frees *@request, also after an error. */
static int make_request(char **request, const char *table, const struct upmc_entry *entry,
			char *const *parts)
{
	size_t size;
	FILE *file;
	int err = 0;

	file = open_memstream(request, &size);
	if (!file)
		return upmc_no_memory();
	fprintf(file, "%s::%s", table, entry->info.name);
	for (; *parts; parts++) {
		err = put_part(file, entry, *parts);
		if (err)
			break;
	}
	if (fclose(file) || !*request)
		return upmc_no_memory();
	return err;
}

static int explain(const struct upmc_event *event, const struct upmc_entry *entry, int error)
{
	if (error == PFM_ERR_NOMEM)
		return upmc_no_memory();
	if (error == PFM_ERR_UMASK && entry->info.nr_masks)
		return upmc_fail(
			-EINVAL,
			"\"%.200s\" lacks a unit mask, as in \"%s:%s\"; \"upmc list %s\" shows them",
			event->name, entry->info.name, entry->masks[0].name, entry->info.name);
	if (error == PFM_ERR_FEATCOMB)
		return upmc_fail(
			-EINVAL,
			"the masks and modifiers of \"%.200s\" cannot be combined; count them as separate events",
			event->name);
	return upmc_fail(-EINVAL, "libpfm4 cannot encode \"%.200s\": %s", event->name,
			 pfm.strerror(error));
}

/* libpfm4 4.13 leaves the event number out of these, which turns them into other events. */
static bool is_misencoded(const char *full_name, uint64_t config)
{
	return strstr(full_name, "::TOPDOWN:") && !strstr(full_name, ":SLOTS") && !(config & 0xff);
}

/* A mask that needs a correction cannot be combined with others. */
static int check_masks(const struct upmc_event *event, const char *table,
		       const struct upmc_entry *entry, char *const *parts)
{
	for (; *parts; parts++) {
		char name[128];

		snprintf(name, sizeof(name), "%s.%s", entry->info.name, *parts);
		if (upmc_pfm_correction(table, name))
			return upmc_fail(
				-EOPNOTSUPP,
				"libpfm4 would encode \"%.200s\" as another event; count %s by itself",
				event->name, name);
	}
	return 0;
}

/* libpfm4's full name ends in the value of every modifier, which the selector shows better. */
static void cut_modifiers(char *full_name)
{
	char *value = strchr(full_name, '=');
	char *colon;

	if (!value)
		return;
	colon = memrchr(full_name, ':', value - full_name);
	*colon = '\0';
}

static int take_encoding(struct upmc_event *event, const struct perf_event_attr *attr,
			 const char *full_name)
{
	int err;

	if (is_misencoded(full_name, attr->config))
		return upmc_fail(
			-EOPNOTSUPP,
			"libpfm4's table has no event number for \"%.200s\"; use cpu/event=0xa4,umask=0x%x/",
			event->name, (unsigned int)(attr->config >> 8 & 0xff));
	event->perf = (struct upmc_perf_selector){
		.type = attr->type,
		.config = attr->config,
		.config1 = attr->config1,
		.config2 = attr->config2,
	};
	err = upmc_selector_apply(event);
	if (err)
		return err;
	return upmc_selector_describe(event, full_name);
}

static int encode(struct upmc_event *event, const struct upmc_entry *entry, const char *request)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	char *full_name = NULL;
	pfm_perf_encode_arg_t arg = { .attr = &attr, .fstr = &full_name, .size = sizeof(arg) };
	int pfm_error, err;
	locale_t locale;

	locale = uselocale(upmc_c_locale());
	pfm_error = pfm.get_os_event_encoding(request, PFM_PLM3, PFM_OS_PERF_EVENT, &arg);
	uselocale(locale);
	if (pfm_error != PFM_SUCCESS)
		return explain(event, entry, pfm_error);

	cut_modifiers(full_name);
	err = take_encoding(event, &attr, full_name);
	free(full_name);
	return err;
}

int upmc_resolve_vendor(struct upmc_event *event, const char *table, const struct upmc_entry *entry,
			char *const *parts)
{
	char *request = NULL;
	int err;

	err = check_masks(event, table, entry, parts);
	if (err)
		return err;
	err = make_request(&request, table, entry, parts);
	if (!err)
		err = encode(event, entry, request);
	free(request);
	return err;
}
