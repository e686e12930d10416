// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/file.h"
#include "events/pmu.h"
#include "set/error.h"

#define MAX_CORE_PMUS 8

/* A core PMU has the type of raw events or, on Arm and hybrid machines, a list of its CPUs. */
static bool load(struct upmc_pmu_info *pmu, const char *name)
{
	char type[16];

	*pmu = (struct upmc_pmu_info){ .size = sizeof(*pmu) };
	if (strlen(name) >= sizeof(pmu->name) ||
	    !upmc_read_line(type, sizeof(type), UPMC_SYSFS_PMUS "/%s/type", name))
		return false;
	memcpy(pmu->name, name, strlen(name) + 1);
	pmu->type = strtoul(type, NULL, 10);
	return upmc_read_line(pmu->cpus, sizeof(pmu->cpus), UPMC_SYSFS_PMUS "/%s/cpus", name) ||
	       pmu->type == PERF_TYPE_RAW;
}

static int is_plain(const struct dirent *entry)
{
	return !strchr(entry->d_name, '.');
}

static unsigned int list(struct upmc_pmu_info pmus[MAX_CORE_PMUS])
{
	struct dirent **entries = NULL;
	int nr_entries = scandir(UPMC_SYSFS_PMUS, &entries, is_plain, versionsort);
	unsigned int nr = 0;

	for (int i = 0; i < nr_entries; i++) {
		if (nr < MAX_CORE_PMUS && load(&pmus[nr], entries[i]->d_name))
			nr++;
		free(entries[i]);
	}
	free(entries);
	return nr;
}

int upmc_core_pmu(unsigned int index, struct upmc_pmu_info *pmu)
{
	struct upmc_pmu_info pmus[MAX_CORE_PMUS];
	unsigned int nr = list(pmus);
	uint32_t size = pmu->size;

	if (size < sizeof(*pmu))
		return upmc_fail(-EINVAL, "set the size of struct upmc_pmu_info first");
	if (index >= nr)
		return upmc_fail(-ENOENT, "perf drives %u core PMUs", nr);
	memset(pmu, 0, size);
	*pmu = pmus[index];
	pmu->size = size;
	return 0;
}

static bool covers(const struct upmc_pmu_info *pmu, long cpu)
{
	const char *ranges = pmu->cpus;
	char *end;

	do {
		long first = strtol(ranges, &end, 10);
		long last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		if (end > ranges && cpu >= first && cpu <= last)
			return true;
		ranges = end + 1;
	} while (*end == ',');
	return false;
}

unsigned int upmc_pmu_of_cpu(struct upmc_pmu_info *pmu, int cpu)
{
	struct upmc_pmu_info pmus[MAX_CORE_PMUS];
	unsigned int nr = list(pmus);

	if (cpu < 0)
		cpu = sched_getcpu();
	for (unsigned int i = 0; i < nr; i++)
		if (!i || covers(&pmus[i], cpu))
			*pmu = pmus[i];
	return nr;
}

bool upmc_pmu_by_name(struct upmc_pmu_info *pmu, const char *name)
{
	return !strchr(name, '.') && load(pmu, name);
}

bool upmc_pmu_event(const struct upmc_pmu_info *pmu, const char *name,
		    char terms[UPMC_MAX_TERMS_BYTES])
{
	return !strchr(name, '.') &&
	       !upmc_read_line(terms, UPMC_MAX_TERMS_BYTES, UPMC_SYSFS_PMUS "/%s/events/%s.scale",
			       pmu->name, name) &&
	       upmc_read_line(terms, UPMC_MAX_TERMS_BYTES, UPMC_SYSFS_PMUS "/%s/events/%s",
			      pmu->name, name);
}

bool upmc_pmu_format(const struct upmc_pmu_info *pmu, const char *name,
		     char bits[UPMC_MAX_TERMS_BYTES])
{
	return upmc_read_line(bits, UPMC_MAX_TERMS_BYTES, UPMC_SYSFS_PMUS "/%s/format/%s",
			      pmu->name, name);
}

static int for_each(const struct upmc_pmu_info *pmu, const char *folder,
		    typeof(upmc_pmu_event) *load_text, upmc_pmu_visit_fn *visit, void *arg)
{
	char path[PATH_MAX], text[UPMC_MAX_TERMS_BYTES];
	struct dirent **entries = NULL;
	int nr, ret = 0;

	snprintf(path, sizeof(path), UPMC_SYSFS_PMUS "/%s/%s", pmu->name, folder);
	nr = scandir(path, &entries, is_plain, versionsort);
	for (int i = 0; i < nr; i++) {
		if (!ret && load_text(pmu, entries[i]->d_name, text))
			ret = visit(entries[i]->d_name, text, arg);
		free(entries[i]);
	}
	free(entries);
	return ret;
}

int upmc_pmu_for_each_event(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg)
{
	return for_each(pmu, "events", upmc_pmu_event, visit, arg);
}

int upmc_pmu_for_each_format(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg)
{
	return for_each(pmu, "format", upmc_pmu_format, visit, arg);
}

/* Apple's and Qualcomm's older PMUs have other names, and numbers of their own. */
static bool is_architected_arm(const struct upmc_pmu_info *pmu)
{
	return !strncmp(pmu->name, "armv", 4);
}

bool upmc_is_arm_common_event(const struct upmc_pmu_info *pmu, uint64_t config)
{
	return is_architected_arm(pmu) && !(config & ~0x403fULL);
}

static int has_number(const char *name, const char *terms, void *config)
{
	return !strncmp(terms, "event=", 6) && strtoull(terms + 6, NULL, 16) == *(uint64_t *)config;
}

bool upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config)
{
	/* ARMv7's driver drops the upper byte of an event number. */
	if (!strncmp(pmu->name, "armv7", 5) && config > 0xff)
		return true;
	return upmc_is_arm_common_event(pmu, config) &&
	       !upmc_pmu_for_each_event(pmu, has_number, &config);
}
