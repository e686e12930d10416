// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/locale.h"
#include "base/macros.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "arch/arch.h"
#include "base/cpus.h"
#include "base/error.h"
#include "base/sized.h"

/*
 * Most machines have one core PMU for all their CPUs. That cannot change, so it is looked up once.
 * Any other list can, as CPUs come online.
 */
static struct upmc_pmu_info sole_pmu;
static atomic_flag sole_pmu_claimed = ATOMIC_FLAG_INIT; /* by the one thread that writes it */
static _Atomic bool has_sole_pmu;

/*
 * Returns false unless @name is a core PMU. Such a PMU has the type of raw events or, on Arm and
 * hybrid machines, a list of its CPUs.
 */
static bool load(struct upmc_pmu_info *pmu, const char *name)
{
	char type[16];

	*pmu = (struct upmc_pmu_info){ .size = sizeof(*pmu) };
	if (strlen(name) >= sizeof(pmu->name) ||
	    !upmc_read_line(type, sizeof(type), UPMC_SYSFS_PMUS "/%s/type", name))
		return false;
	memcpy(pmu->name, name, strlen(name) + 1);
	pmu->type = strtoul(type, NULL, 10);
	if (upmc_read_line(pmu->cpus, sizeof(pmu->cpus), UPMC_SYSFS_PMUS "/%s/cpus", name))
		return true;
	return pmu->type == PERF_TYPE_RAW;
}

/* A name with a dot is a property of another file, such as "energy.scale", or is "." or "..". */
static int is_plain(const struct dirent *entry)
{
	return !strchr(entry->d_name, '.');
}

static bool has_all_cpus(const struct upmc_pmu_info *pmu)
{
	char path[128];

	if (*pmu->cpus)
		return upmc_pmus_cover_all_cpus(pmu, 1);
	/* A PMU without a list has them all, but the list may also be empty or have failed to open. */
	snprintf(path, sizeof(path), UPMC_SYSFS_PMUS "/%s/cpus", pmu->name);
	return access(path, F_OK) && errno == ENOENT;
}

static void remember_sole_pmu(const struct upmc_pmu_info *pmu)
{
	if (atomic_flag_test_and_set(&sole_pmu_claimed))
		return;
	sole_pmu = *pmu;
	has_sole_pmu = true;
}

static unsigned int scan(struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS])
{
	struct dirent **entries = NULL;
	unsigned int nr = 0;
	int nr_entries;

	nr_entries = scandir(UPMC_SYSFS_PMUS, &entries, is_plain, versionsort);
	for (int i = 0; i < nr_entries && nr < UPMC_MAX_CORE_PMUS; i++) {
		if (!load(&pmus[nr], entries[i]->d_name))
			continue;
		nr++;
		/* The rest cannot be core PMUs then, and a server has a hundred of them. */
		if (nr == 1 && has_all_cpus(pmus)) {
			remember_sole_pmu(pmus);
			break;
		}
	}
	for (int i = 0; i < nr_entries; i++)
		free(entries[i]);
	free(entries);
	return nr;
}

unsigned int upmc_pmu_list(struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS])
{
	if (!has_sole_pmu)
		return scan(pmus);
	pmus[0] = sole_pmu;
	return 1;
}

int upmc_core_pmu(unsigned int index, struct upmc_pmu_info *pmu)
{
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS];
	unsigned int nr = upmc_pmu_list(pmus);

	if (index >= nr)
		return upmc_fail(-ENOENT, "perf drives %u core PMUs", nr);
	return upmc_sized_out(pmu, &pmus[index], sizeof(*pmus), "upmc_pmu_info");
}

/* Gives a flag for each CPU, for the caller to free, or NULL without memory. */
static bool *cpus_of(const struct upmc_pmu_info *pmus, unsigned int nr)
{
	bool *cpus = calloc(UPMC_MAX_CPUS, sizeof(*cpus));

	if (!cpus)
		return NULL;
	/*
	 * A long list is cut to fit, perhaps within a range. The CPUs before the cut still count.
	 */
	for (unsigned int i = 0; i < nr; i++)
		upmc_parse_cpus(pmus[i].cpus, cpus);
	return cpus;
}

static bool covers(const struct upmc_pmu_info *pmu, unsigned int cpu)
{
	bool *cpus = cpus_of(pmu, 1);
	bool covered = cpus && cpu < UPMC_MAX_CPUS && cpus[cpu];

	free(cpus);
	return covered;
}

UPMC_PRIVATE unsigned int upmc_pmu_of_cpu(struct upmc_pmu_info *pmu, int cpu)
{
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS];
	unsigned int nr = upmc_pmu_list(pmus);

	if (!nr)
		return 0;
	if (cpu < 0)
		cpu = sched_getcpu();
	/* The first PMU also stands for a CPU that none of them lists. */
	*pmu = pmus[0];
	for (unsigned int i = 1; i < nr; i++)
		if (covers(&pmus[i], cpu))
			*pmu = pmus[i];
	return nr;
}

bool upmc_pmus_cover_all_cpus(const struct upmc_pmu_info *pmus, unsigned int nr)
{
	char text[sizeof(pmus->cpus)];
	bool *present, *covered;
	const bool *end;
	bool all = false;

	if (has_sole_pmu && nr == 1 && pmus->type == sole_pmu.type)
		return true;
	if (!upmc_read_line(text, sizeof(text), "/sys/devices/system/cpu/present"))
		return false;
	present = calloc(UPMC_MAX_CPUS, sizeof(*present));
	covered = cpus_of(pmus, nr);
	if (!present || !covered)
		goto out;
	if (upmc_parse_cpus(text, present))
		goto out;
	/* A PMU may also list CPUs that are possible but not present, and those come last. */
	end = (const bool *)memrchr(present, true, UPMC_MAX_CPUS) + 1;
	all = !memcmp(present, covered, end - present);
out:
	free(present);
	free(covered);
	return all;
}

bool upmc_pmu_confines_thread(const struct upmc_pmu_info *pmu)
{
	cpu_set_t allowed[UPMC_MAX_CPUS / CPU_SETSIZE];
	bool confined = true;
	bool *cpus;

	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return false;
	cpus = cpus_of(pmu, 1);
	if (!cpus)
		return false;
	for (unsigned int cpu = 0; cpu < UPMC_MAX_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(allowed), allowed) && !cpus[cpu])
			confined = false;
	free(cpus);
	return confined;
}

bool upmc_pmu_by_name(struct upmc_pmu_info *pmu, const char *name)
{
	if (strchr(name, '.'))
		return false;
	return load(pmu, name);
}

bool upmc_pmu_scales(const struct upmc_pmu_info *pmu, const char *name)
{
	char factor[16];

	return upmc_read_line(factor, sizeof(factor), UPMC_SYSFS_PMUS "/%s/events/%s.scale",
			      pmu->name, name);
}

static bool read_event(const struct upmc_pmu_info *pmu, const char *name,
		       char terms[UPMC_MAX_TERMS_BYTES])
{
	if (strchr(name, '.') || upmc_pmu_scales(pmu, name))
		return false;
	return upmc_read_line(terms, UPMC_MAX_TERMS_BYTES, UPMC_SYSFS_PMUS "/%s/events/%s",
			      pmu->name, name);
}

bool upmc_pmu_event(const struct upmc_pmu_info *pmu, const char *name,
		    char terms[UPMC_MAX_TERMS_BYTES])
{
	char capitals[NAME_MAX + 1] = "";

	if (read_event(pmu, name, terms))
		return true;
	/* POWER and s390 list their events in capitals. */
	for (size_t i = 0; i < NAME_MAX && name[i]; i++)
		capitals[i] = (char)toupper_l((unsigned char)name[i], upmc_c_locale());
	return read_event(pmu, capitals, terms);
}

bool upmc_pmu_format(const struct upmc_pmu_info *pmu, const char *name,
		     char bits[UPMC_MAX_TERMS_BYTES])
{
	return upmc_read_line(bits, UPMC_MAX_TERMS_BYTES, UPMC_SYSFS_PMUS "/%s/format/%s",
			      pmu->name, name);
}

/* @done, unless it is NULL, ends the walk when @visit has set it. */
static void for_each(const struct upmc_pmu_info *pmu, const char *folder,
		     typeof(upmc_pmu_event) *load_text, upmc_pmu_visit_fn *visit, void *arg,
		     const bool *done)
{
	char path[128], text[UPMC_MAX_TERMS_BYTES];
	struct dirent **entries = NULL;
	int nr;

	snprintf(path, sizeof(path), UPMC_SYSFS_PMUS "/%s/%s", pmu->name, folder);
	nr = scandir(path, &entries, is_plain, versionsort);
	for (int i = 0; i < nr; i++) {
		if (load_text(pmu, entries[i]->d_name, text))
			visit(entries[i]->d_name, text, arg);
		if (done && *done)
			break;
	}
	for (int i = 0; i < nr; i++)
		free(entries[i]);
	free(entries);
}

void upmc_pmu_for_each_event(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg)
{
	for_each(pmu, "events", upmc_pmu_event, visit, arg, NULL);
}

void upmc_pmu_for_each_format(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg)
{
	for_each(pmu, "format", upmc_pmu_format, visit, arg, NULL);
}

struct search {
	uint64_t config;
	bool found;
};

/* Sysfs writes an event as "event=0x00,umask=0x4", in hexadecimal and in that order. */
static void compare_number(const char *name, const char *terms, void *arg)
{
	const char *umask = strstr(terms, ",umask=");
	struct search *search = arg;
	uint64_t config;

	if (strncmp(terms, "event=", strlen("event=")) != 0)
		return;
	config = strtoull(terms + strlen("event="), NULL, 16);
	if (umask)
		config |= strtoull(umask + strlen(",umask="), NULL, 16) << 8;
	if (config == search->config)
		search->found = true;
}

bool upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config)
{
	struct search search = { .config = config };

	if (upmc_arch_perf_miscounts(pmu->name, config))
		return true;
	/* Only for these two kinds does sysfs list every event that the core has. */
	if (!upmc_arch_is_common_event(pmu->name, config) && !upmc_arch_group_leader(config))
		return false;
	for_each(pmu, "events", upmc_pmu_event, compare_number, &search, &search.found);
	return !search.found;
}
