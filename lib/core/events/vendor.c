// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor events. This is the only file that calls libpfm4. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/pfm.h"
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

		if (pfm.get_pmu_info(id, &pmu) == PFM_SUCCESS && pmu.is_present &&
		    pmu.type == PFM_PMU_TYPE_CORE && pmu.nevents > best->nevents)
			*best = pmu;
	}
	return best->nevents;
}

static bool get_attribute(int event, int index, pfm_event_attr_info_t *attribute)
{
	*attribute = (pfm_event_attr_info_t){ .size = sizeof(*attribute) };
	return pfm.get_event_attr_info(event, index, PFM_OS_NONE, attribute) == PFM_SUCCESS;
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
	const char *problem = upmc_pfm_load(&pfm);
	pfm_pmu_info_t pmu;

	if (problem)
		snprintf(catalog->pfm_problem, sizeof(catalog->pfm_problem), "%s", problem);
	if (problem || !find_table(&pmu))
		return;
	catalog->table = pmu.name;
	for (int i = pmu.first_event; i >= 0 && !catalog->err; i = pfm.get_event_next(i)) {
		pfm_event_info_t event = { .size = sizeof(event) };
		struct upmc_event_info info = { .kind = UPMC_KIND_VENDOR, .pfm_index = i };
		struct upmc_entry *entry;

		if (pfm.get_event_info(i, PFM_OS_NONE, &event) != PFM_SUCCESS)
			continue;
		info.name = event.name;
		info.description = event.desc ? event.desc : "";
		info.code = event.code;
		entry = upmc_catalog_add(catalog, &info);
		if (entry)
			catalog->err = add_masks(entry, &event);
	}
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
	const char *const *modifier = upmc_find_modifier(part);
	int mask = find_mask(entry, part);

	if (mask >= 0)
		fprintf(request, ":%s", entry->masks[mask].name);
	else if (modifier)
		fprintf(request, ":%s%s", modifier[0], strchrnul(part, '='));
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
			 pfm.strerror(error));
}

/* libpfm4 4.13 leaves the event number out of these, which turns them into other events. */
static bool is_misencoded(const char *full_name, uint64_t config)
{
	return strstr(full_name, "::TOPDOWN:") && !strstr(full_name, ":SLOTS") && !(config & 0xff);
}

/* A mask that needs a correction cannot be combined with others. */
static int check_masks(const struct upmc_event *event, const struct upmc_entry *entry,
		       char *const *parts)
{
	for (; *parts; parts++) {
		char name[128];

		snprintf(name, sizeof(name), "%s.%s", entry->info.name, *parts);
		if (upmc_pfm_correction(upmc_catalog()->table, name))
			return upmc_fail(
				-EOPNOTSUPP,
				"libpfm4 would encode \"%.200s\" as another event; count %s by itself",
				event->name, name);
	}
	return 0;
}

static int encode(struct upmc_event *event, const struct upmc_entry *entry, const char *request)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	char *full_name = NULL, *value;
	pfm_perf_encode_arg_t arg = { .attr = &attr, .fstr = &full_name, .size = sizeof(arg) };
	locale_t locale = uselocale(upmc_c_locale());
	int err = pfm.get_os_event_encoding(request, PFM_PLM3, PFM_OS_PERF_EVENT, &arg);

	uselocale(locale);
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
	int err = check_masks(event, entry, parts) ?: make_request(&request, entry, parts);

	if (!err)
		err = encode(event, entry, request);
	free(request);
	return err;
}
