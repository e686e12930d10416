// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Builds the catalogue from the built-in events, libpfm4, sysfs and perf's tables. */
#include <errno.h>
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
