// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's description of the machine. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/machine.h>
#include <upmc/result.h>

#include "base/macros.h"
#include "base/shield.h"
#include "base/sysfs.h"
#include "papi/hardware.h"

#define SYSTEM "/sys/devices/system"
#define FIRST_CPU SYSTEM "/cpu/cpu0"

static PAPI_hw_info_t hardware;

/* Counts the members of a list such as "0-3,8". A file that is missing has none. */
static int count_listed(const char *path)
{
	static bool listed[UPMC_MAX_CPUS];
	char *text;
	int nr = 0;

	if (upmc_read_file(&text, path, UPMC_MAX_CPUS * strlen("8191,")))
		return 0;
	memset(listed, 0, sizeof(listed));
	upmc_cpu_list_parse(text, listed);
	free(text);
	for (size_t i = 0; i < UPMC_MAX_CPUS; i++)
		nr += listed[i];
	return nr;
}

static void read_topology(void)
{
	int nr_in_socket = count_listed(FIRST_CPU "/topology/core_siblings_list");

	hardware.totalcpus = count_listed(SYSTEM "/cpu/present");
	hardware.nnodes = count_listed(SYSTEM "/node/online");
	hardware.ncpu = hardware.totalcpus / MAX(hardware.nnodes, 1);
	hardware.threads = count_listed(FIRST_CPU "/topology/thread_siblings_list");
	if (!hardware.threads || !nr_in_socket)
		return;
	hardware.cores = nr_in_socket / hardware.threads;
	hardware.sockets = hardware.totalcpus / nr_in_socket;
}

/* Gives a file of the cache @index, or "". The text lasts until the next call. */
static const char *cache_text(int index, const char *name)
{
	static char text[32];

	if (!upmc_read_line(text, sizeof(text), FIRST_CPU "/cache/index%d/%s", index, name))
		return "";
	return text;
}

static int cache_number(int index, const char *name)
{
	return (int)strtol(cache_text(index, name), NULL, 10);
}

static int cache_type(int index)
{
	static const struct {
		const char *file, *text;
		int bits;
	} traits[] = {
		{ "type", "Data", PAPI_MH_TYPE_DATA },
		{ "type", "Instruction", PAPI_MH_TYPE_INST },
		{ "type", "Unified", PAPI_MH_TYPE_UNIFIED },
		{ "write_policy", "WriteBack", PAPI_MH_TYPE_WB },
		{ "allocation_policy", "ReadAllocate", PAPI_MH_TYPE_RD_ALLOC },
		{ "allocation_policy", "WriteAllocate", PAPI_MH_TYPE_WR_ALLOC },
		{ "allocation_policy", "ReadWriteAllocate", PAPI_MH_TYPE_RW_ALLOC },
	};
	int type = PAPI_MH_TYPE_EMPTY;

	for (size_t i = 0; i < ARRAY_SIZE(traits); i++)
		if (!strcmp(cache_text(index, traits[i].file), traits[i].text))
			type |= traits[i].bits;
	return type;
}

static void read_cache(PAPI_mh_cache_info_t *cache, int index)
{
	cache->type = cache_type(index);
	cache->size = cache_number(index, "size") * 1024;
	cache->line_size = cache_number(index, "coherency_line_size");
	cache->associativity = cache_number(index, "ways_of_associativity");
	if (cache->line_size)
		cache->num_lines = cache->size / cache->line_size;
}

static void read_caches(PAPI_mh_info_t *memory)
{
	int nr_at[PAPI_MAX_MEM_HIERARCHY_LEVELS] = { 0 };

	for (int index = 0;; index++) {
		int level = cache_number(index, "level") - 1;

		if (level < 0 || level >= PAPI_MAX_MEM_HIERARCHY_LEVELS ||
		    nr_at[level] == PAPI_MH_MAX_LEVELS)
			return;
		read_cache(&memory->level[level].cache[nr_at[level]++], index);
		memory->levels = MAX(memory->levels, level + 1);
	}
}

static int cpufreq_mhz(const char *name)
{
	char khz[32];

	if (!upmc_read_line(khz, sizeof(khz), FIRST_CPU "/cpufreq/%s", name))
		return 0;
	return (int)(strtol(khz, NULL, 10) / 1000);
}

/* On arm64 and RISC-V the kernel gives no name, and a result's conditions have upmc's own. */
static void name_model(void)
{
	struct upmc_result *result;

	if (upmc_result_snapshot(&result))
		return;
	snprintf(hardware.model_string, sizeof(hardware.model_string), "%s",
		 upmc_pair_find(result->conditions, "cpu") ?: "");
	upmc_result_free(result);
}

static void read_model(void)
{
	upmc_shield();
	upmc_papi_read_cpuinfo(&hardware);
	hardware.cpu_max_mhz = cpufreq_mhz("cpuinfo_max_freq") ?: hardware.cpu_max_mhz;
	if (!hardware.cpu_max_mhz)
		hardware.cpu_max_mhz = (int)lround(upmc_effective_mhz(NULL));
	hardware.cpu_min_mhz = cpufreq_mhz("cpuinfo_min_freq") ?: hardware.cpu_max_mhz;
	hardware.clock_mhz = hardware.cpu_max_mhz;
	hardware.mhz = (float)hardware.cpu_max_mhz;
	upmc_unshield();
}

int upmc_papi_max_mhz(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_model);
	return hardware.cpu_max_mhz;
}

static void read_hypervisor(void)
{
	struct upmc_machine_info machine = { .size = sizeof(machine) };
	const char *name = "none";

	upmc_machine_info(&machine);
	if (machine.flags & UPMC_MACHINE_VIRTUAL) {
		hardware.virtualized = 1;
		name = machine.hypervisor;
	}
	snprintf(hardware.virtual_vendor_string, sizeof(hardware.virtual_vendor_string), "%s",
		 name);
}

static void describe(void)
{
	upmc_shield();
	upmc_papi_max_mhz();
	if (!*hardware.model_string)
		name_model();
	read_topology();
	read_caches(&hardware.mem_hierarchy);
	read_hypervisor();
	upmc_unshield();
}

PAPI_hw_info_t *upmc_papi_hardware(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, describe);
	return &hardware;
}
