// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor events. This is the only file that calls libpfm4. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_perf_event.h>

#include "events/catalog.h"
#include "events/resolve.h"
#include "set/error.h"

/* On Intel the table of architectural events is present too, beside the model's larger one. */
static bool find_table(pfm_pmu_info_t *best)
{
	pfm_pmu_t id;

	*best = (pfm_pmu_info_t){ 0 };
	if (pfm_initialize() != PFM_SUCCESS)
		return false;
	pfm_for_all_pmus(id) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) == PFM_SUCCESS && pmu.is_present &&
		    pmu.type == PFM_PMU_TYPE_CORE && pmu.nevents > best->nevents)
			*best = pmu;
	}
	return best->nevents;
}

static bool get_attribute(int event, int index, pfm_event_attr_info_t *attribute)
{
	*attribute = (pfm_event_attr_info_t){ .size = sizeof(*attribute) };
	return pfm_get_event_attr_info(event, index, PFM_OS_NONE, attribute) == PFM_SUCCESS;
}

static int add_masks(struct upmc_entry *entry, const pfm_event_info_t *event)
{
	pfm_event_attr_info_t attribute;

	entry->masks = calloc((size_t)event->nattrs + 1, sizeof(*entry->masks));
	if (!entry->masks)
		return -ENOMEM;
	for (int i = 0; i < event->nattrs; i++)
		if (get_attribute(event->idx, i, &attribute) && attribute.type == PFM_ATTR_UMASK)
			entry->masks[entry->info.nr_masks++] = (struct upmc_mask_info){
				.name = attribute.name,
				.description = attribute.desc ? attribute.desc : "",
				.code = attribute.code,
				.is_default = attribute.is_dfl,
			};
	return 0;
}

void upmc_catalog_add_vendor_events(struct upmc_catalog *catalog)
{
	pfm_pmu_info_t pmu;

	if (!find_table(&pmu))
		return;
	catalog->table = pmu.name;
	for (int i = pmu.first_event; i >= 0 && !catalog->err; i = pfm_get_event_next(i)) {
		pfm_event_info_t event = { .size = sizeof(event) };
		struct upmc_event_info info = { .kind = UPMC_KIND_VENDOR, .pfm_index = i };
		struct upmc_entry *entry;

		if (pfm_get_event_info(i, PFM_OS_NONE, &event) != PFM_SUCCESS)
			continue;
		info.name = event.name;
		info.description = event.desc ? event.desc : "";
		info.code = event.code;
		entry = upmc_catalog_add(catalog, &info);
		if (entry)
			catalog->err = add_masks(entry, &event);
	}
}

/*
 * The modifiers that go into the selector or an extra register, with perf's names for them.
 * The others choose privilege levels that a set does not count.
 */
static const char *find_modifier(const char *part, size_t length)
{
	static const char *const modifiers[][2] = {
		{ "c", "cmask" },	  { "e", "edge" },	{ "i", "inv" },
		{ "i", "invert" },	  { "t", "any" },	{ "intx", "in_tx" },
		{ "intxcp", "in_tx_cp" }, { "ldlat", "ldlat" }, { "fe_thres", "fe_thres" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++)
		for (size_t j = 0; j < 2; j++)
			if (strlen(modifiers[i][j]) == length &&
			    !strncmp(part, modifiers[i][j], length))
				return modifiers[i][0];
	return NULL;
}

/* perf names some events after a fixed counter, where libpfm4 has only the programmable twin. */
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
	size_t length = strcspn(part, "=");
	const char *modifier = find_modifier(part, length);
	int mask = find_mask(entry, part);

	/* "any" alone is a common mask, so a missing one must not turn into AnyThread. */
	if (mask >= 0)
		fprintf(request, ":%s", entry->masks[mask].name);
	else if (modifier && strcmp(part, "any") != 0)
		fprintf(request, ":%s%s", modifier, part + length);
	else if (!strncmp(part, "0x", 2))
		fprintf(request, ":%s", part);
	else
		return upmc_unknown_mask(entry, part);
	return 0;
}

/* Spells the event as libpfm4 wants it. The caller frees *@request, also after an error. */
static int make_request(char **request, const struct upmc_entry *entry, char *const *parts)
{
	size_t size;
	FILE *file = open_memstream(request, &size);
	int err = 0;

	if (!file)
		return upmc_no_memory();
	fprintf(file, "%s::%s", upmc_catalog()->table, entry->info.name);
	for (; *parts && !err; parts++)
		err = put_part(file, entry, *parts);
	return fclose(file) || !*request ? upmc_no_memory() : err;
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
			 pfm_strerror(error));
}

/* libpfm4 4.13 leaves the event number out of these, which turns them into other events. */
static bool is_misencoded(const char *full_name, uint64_t config)
{
	return strstr(full_name, "::TOPDOWN:") && !strstr(full_name, ":SLOTS") && !(config & 0xff);
}

static int encode(struct upmc_event *event, const struct upmc_entry *entry, const char *request)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	char *full_name = NULL, *value;
	pfm_perf_encode_arg_t arg = { .attr = &attr, .fstr = &full_name, .size = sizeof(arg) };
	int err = pfm_get_os_event_encoding(request, PFM_PLM3, PFM_OS_PERF_EVENT, &arg);

	if (err != PFM_SUCCESS)
		return explain(event, entry, err);

	/* The full name ends in every modifier's value, which the selector shows better. */
	value = strchr(full_name, '=');
	if (value)
		*(char *)memrchr(full_name, ':', value - full_name) = '\0';
	event->perf =
		(struct upmc_perf_selector){ attr.config, attr.config1, attr.config2, attr.type };
	if (is_misencoded(full_name, attr.config))
		err = upmc_fail(
			-EOPNOTSUPP,
			"libpfm4's table has no event number for \"%.200s\"; use cpu/event=0xa4,umask=0x%x/",
			event->name, (unsigned int)(attr.config >> 8 & 0xff));
	else
		err = upmc_selector_adopt(event, full_name);
	free(full_name);
	return err;
}

int upmc_resolve_vendor(struct upmc_event *event, unsigned int index, char *const *parts)
{
	const struct upmc_entry *entry = &upmc_catalog()->entries[index];
	char *request = NULL;
	int err = make_request(&request, entry, parts);

	if (!err)
		err = encode(event, entry, request);
	free(request);
	return err;
}
