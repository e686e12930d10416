// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "events/catalog.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "events/table.h"

static struct upmc_catalog the_catalog;

struct upmc_entry *upmc_catalog_add(struct upmc_catalog *catalog,
				    const struct upmc_event_info *info)
{
	struct upmc_entry *entries = catalog->entries;

	if (!(catalog->nr & (catalog->nr - 1)))
		entries = reallocarray(entries, 2 * (size_t)catalog->nr + 1, sizeof(*entries));
	if (!entries) {
		catalog->err = -ENOMEM;
		return NULL;
	}
	catalog->entries = entries;
	entries[catalog->nr] = (struct upmc_entry){ .info = *info };
	return &entries[catalog->nr++];
}

static void add_builtins(const struct upmc_builtin *builtins, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		struct upmc_event_info info = {
			.name = builtins[i].name,
			.alias = builtins[i].alias,
			.description = builtins[i].description,
			.code = builtins[i].config,
			.kind = builtins[i].kind,
			.pfm_index = -1,
		};

		upmc_catalog_add(&the_catalog, &info);
	}
}

static int add_sysfs_event(const char *name, const char *terms, void *pmu)
{
	struct upmc_event_info info = { .kind = UPMC_KIND_SYSFS, .pfm_index = -1 };
	struct upmc_perf_selector selector = { 0 };
	char *text;

	if (upmc_catalog_lookup(&the_catalog, name) >= 0 ||
	    upmc_terms_encode(&selector, pmu, terms))
		return 0;
	if (asprintf(&text, "%s%clisted by the kernel as %s", name, '\0', terms) < 0)
		return the_catalog.err = -ENOMEM;
	info.name = text;
	info.description = text + strlen(name) + 1;
	info.code = selector.config;
	if (!upmc_catalog_add(&the_catalog, &info))
		free(text);
	return the_catalog.err;
}

static bool libpfm_has(const char *name)
{
	const char *dot = strchrnul(name, '.');
	char base[128];
	int event;

	snprintf(base, sizeof(base), "%.*s", (int)(dot - name), name);
	event = upmc_catalog_lookup(&the_catalog, base);
	return event >= 0 &&
	       (!*dot || upmc_catalog_lookup_mask(&the_catalog.entries[event], dot + 1) >= 0);
}

/* An event of a table that cannot be read gives the error when it is asked for. */
static void add_table(const struct upmc_pmu_info *pmu)
{
	const struct upmc_event_table *table;

	upmc_table_of(&table, pmu);
	for (size_t i = 0; i < table->nr; i++) {
		const struct upmc_table_event *event = &table->events[i];
		struct upmc_event_info info = { .name = event->name,
						.description = event->description,
						.kind = UPMC_KIND_SYSFS,
						.pfm_index = -1 };
		struct upmc_perf_selector selector = { 0 };

		if (libpfm_has(event->name) ||
		    upmc_catalog_lookup(&the_catalog, event->name) >= 0 ||
		    upmc_terms_encode(&selector, pmu, event->terms))
			continue;
		info.code = selector.config;
		upmc_catalog_add(&the_catalog, &info);
	}
}

static void build(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);

	add_builtins(upmc_builtins, upmc_nr_builtins);
	add_builtins(upmc_cache_events, upmc_nr_cache_events);
	/* libpfm4 looks at one core, and its numbers would mean other things on the rest. */
	if ((nr_pmus < 2 && !upmc_arch_cores_differ() && !getenv(UPMC_CPUID_VARIABLE)) ||
	    getenv("LIBPFM_FORCE_PMU"))
		upmc_catalog_add_vendor_events(&the_catalog);
	for (unsigned int i = 0; i < nr_pmus && !upmc_core_pmu(i, &pmu); i++)
		upmc_pmu_for_each_event(&pmu, add_sysfs_event, &pmu);
	for (unsigned int i = 0; i < nr_pmus && !upmc_core_pmu(i, &pmu); i++)
		add_table(&pmu);
	if (!nr_pmus)
		add_table(NULL);
	if (the_catalog.err)
		the_catalog.nr = 0;
}

static void build_undisturbed(void)
{
	locale_t locale = uselocale(upmc_c_locale());

	upmc_shield();
	build();
	upmc_unshield();
	uselocale(locale);
}

const struct upmc_catalog *upmc_catalog(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, build_undisturbed);
	return &the_catalog;
}

int upmc_catalog_lookup(const struct upmc_catalog *catalog, const char *name)
{
	for (unsigned int i = 0; i < catalog->nr; i++) {
		const struct upmc_event_info *info = &catalog->entries[i].info;

		if (upmc_same_name(info->name, name) ||
		    (info->alias && upmc_same_name(info->alias, name)))
			return (int)i;
	}
	return -1;
}

int upmc_catalog_lookup_mask(const struct upmc_entry *entry, const char *name)
{
	for (unsigned int i = 0; i < entry->info.nr_masks; i++)
		if (upmc_same_name(entry->masks[i].name, name))
			return (int)i;
	return -1;
}

static const struct upmc_entry *get_entry(unsigned int event)
{
	const struct upmc_catalog *catalog = upmc_catalog();

	if (event < catalog->nr)
		return &catalog->entries[event];
	upmc_set_errmsg("there is no event %u; the catalogue has %u", event, catalog->nr);
	return NULL;
}

int upmc_catalog_size(void)
{
	return upmc_catalog()->err ? upmc_no_memory() : (int)upmc_catalog()->nr;
}

const char *upmc_catalog_table(void)
{
	return upmc_catalog()->table;
}

const struct upmc_event_info *upmc_catalog_event(unsigned int event)
{
	const struct upmc_entry *entry = get_entry(event);

	return entry ? &entry->info : NULL;
}

int upmc_catalog_find(const char *name)
{
	int event = upmc_catalog_lookup(upmc_catalog(), name ? name : "");

	return event < 0 ? upmc_unknown_event(name ? name : "") : event;
}

int upmc_catalog_find_code(uint64_t code)
{
	const struct upmc_catalog *catalog = upmc_catalog();

	for (unsigned int i = 0; i < catalog->nr; i++) {
		const struct upmc_event_info *info = &catalog->entries[i].info;

		if (info->code == code &&
		    (info->kind == UPMC_KIND_VENDOR || info->kind == UPMC_KIND_SYSFS))
			return (int)i;
	}
	return upmc_fail(-ENOENT, "no named event of this CPU has the number 0x%" PRIx64, code);
}

const struct upmc_mask_info *upmc_catalog_mask(unsigned int event, unsigned int mask)
{
	const struct upmc_entry *entry = get_entry(event);

	if (entry && mask < entry->info.nr_masks)
		return &entry->masks[mask];
	if (entry)
		upmc_set_errmsg("there is no mask %u; \"%s\" has %u", mask, entry->info.name,
				entry->info.nr_masks);
	return NULL;
}

int upmc_catalog_find_mask(unsigned int event, const char *name)
{
	const struct upmc_entry *entry = get_entry(event);
	int mask;

	if (!entry)
		return -EINVAL;
	mask = upmc_catalog_lookup_mask(entry, name ? name : "");
	return mask < 0 ? upmc_unknown_mask(entry, name ? name : "") : mask;
}

int upmc_catalog_find_mask_code(unsigned int event, uint64_t code)
{
	const struct upmc_entry *entry = get_entry(event);

	if (!entry)
		return -EINVAL;
	for (unsigned int i = 0; i < entry->info.nr_masks; i++)
		if (entry->masks[i].code == code)
			return (int)i;
	return upmc_fail(-ENOENT, "no mask of \"%s\" has the value 0x%" PRIx64, entry->info.name,
			 code);
}

int upmc_catalog_spell(char **text, unsigned int event, const unsigned int *masks,
		       unsigned int nr_masks)
{
	const struct upmc_entry *entry;
	size_t size;
	char *end;

	*text = NULL;
	if (nr_masks > UPMC_MAX_MASKS)
		return upmc_fail(-E2BIG, "%u unit masks are more than the limit of %d", nr_masks,
				 UPMC_MAX_MASKS);
	entry = get_entry(event);
	if (!entry)
		return -EINVAL;

	size = strlen(entry->info.name) + 1;
	for (unsigned int i = 0; i < nr_masks; i++) {
		if (!upmc_catalog_mask(event, masks[i]))
			return -EINVAL;
		size += 1 + strlen(entry->masks[masks[i]].name);
	}
	*text = malloc(size);
	if (!*text)
		return upmc_no_memory();
	end = stpcpy(*text, entry->info.name);
	for (unsigned int i = 0; i < nr_masks; i++)
		end = stpcpy(stpcpy(end, ":"), entry->masks[masks[i]].name);
	return 0;
}
