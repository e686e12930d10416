// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Builds the catalogue from the built-in events, libpfm4, sysfs and perf's tables. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "events/catalog.h"
#include "events/core_types.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "base/locale.h"
#include "base/shield.h"
#include "events/table.h"

static struct upmc_catalog the_catalog;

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

static void add_sysfs_event(const char *name, const char *terms, void *pmu)
{
	struct upmc_event_info info = { .kind = UPMC_KIND_SYSFS, .pfm_index = -1 };
	struct upmc_perf_selector selector = { 0 };
	char *text;

	if (upmc_catalog_lookup(&the_catalog, name) >= 0)
		return;
	if (upmc_terms_encode(&selector, pmu, terms))
		return;
	/* One allocation holds the name and the description. */
	if (asprintf(&text, "%s%clisted by the kernel as %s", name, '\0', terms) < 0) {
		the_catalog.out_of_memory = true;
		return;
	}
	info.name = text;
	info.description = text + strlen(name) + 1;
	info.code = selector.config;
	if (!upmc_catalog_add(&the_catalog, &info))
		free(text);
}

/* Whether the catalogue has perf's "event.mask", under that name or as an event with that mask. */
static bool is_known(const char *name)
{
	const char *dot = strchr(name, '.');
	char base[128];
	int event;

	if (upmc_catalog_lookup(&the_catalog, name) >= 0)
		return true;
	if (!dot)
		return false;
	snprintf(base, sizeof(base), "%.*s", (int)(dot - name), name);
	event = upmc_catalog_lookup(&the_catalog, base);
	if (event < 0)
		return false;
	return upmc_catalog_lookup_mask(&the_catalog.entries[event], dot + 1) >= 0;
}

static void add_table(const struct upmc_pmu_info *pmu)
{
	const struct upmc_event_table *table;

	/* The error is not lost: it comes again when a program asks for one of the events. */
	if (upmc_table_of(&table, pmu))
		return;
	for (size_t i = 0; i < table->nr; i++) {
		const struct upmc_table_event *event = &table->events[i];
		struct upmc_event_info info = { .name = event->name,
						.description = event->description,
						.kind = UPMC_KIND_SYSFS,
						.pfm_index = -1 };
		struct upmc_perf_selector selector = { 0 };

		if (is_known(event->name))
			continue;
		if (upmc_terms_encode(&selector, pmu, event->terms))
			continue;
		info.code = selector.config;
		upmc_catalog_add(&the_catalog, &info);
	}
}

/* libpfm4 picks its table by one core, and the numbers in it mean other things on another type. */
static bool libpfm_applies(unsigned int nr_pmus)
{
	if (getenv("LIBPFM_FORCE_PMU"))
		return true;
	return nr_pmus < 2 && !upmc_cores_differ() && !getenv(UPMC_CPUID_VARIABLE);
}

static void build(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);

	add_builtins(upmc_builtins, upmc_nr_builtins);
	add_builtins(upmc_cache_events, upmc_nr_cache_events);
	if (libpfm_applies(nr_pmus))
		upmc_catalog_add_vendor_events(&the_catalog);
	for (unsigned int i = 0; i < nr_pmus; i++)
		if (!upmc_core_pmu(i, &pmu))
			upmc_pmu_for_each_event(&pmu, add_sysfs_event, &pmu);
	for (unsigned int i = 0; i < nr_pmus; i++)
		if (!upmc_core_pmu(i, &pmu))
			add_table(&pmu);
	if (!nr_pmus)
		add_table(NULL);
	if (the_catalog.out_of_memory)
		the_catalog.nr = 0;
}

/* libpfm4 compares names in the thread's locale, so it gets the C locale. */
static void build_undisturbed(void)
{
	locale_t locale;

	locale = uselocale(upmc_c_locale());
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
