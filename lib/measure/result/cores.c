// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/machine.h>
#include <upmc/result.h>

#include "arch/arch.h"
#include "base/sysfs.h"
#include "result/cores.h"

/* A CPU stays without a name if there are too many different ones. */
static void set_name(struct upmc_cpu_names *names, int cpu, const char *name)
{
	unsigned int i = 0;

	while (i < names->nr && strcmp(names->names[i], name) != 0)
		i++;
	if (i == UPMC_MAX_CPU_NAMES)
		return;
	if (i == names->nr)
		snprintf(names->names[names->nr++], UPMC_CPU_NAME_SIZE, "%s", name);
	if (cpu >= 0 && cpu < CPU_SETSIZE)
		names->index[cpu] = i + 1;
}

const char *upmc_cpu_name(const struct upmc_cpu_names *names, int cpu)
{
	if (cpu < 0 || cpu >= CPU_SETSIZE || !names->index[cpu])
		return UPMC_UNKNOWN;
	return names->names[names->index[cpu] - 1];
}

/* What /proc/cpuinfo says of one CPU, as far as it has been read. */
struct cpuinfo {
	char processor[16];
	char implementer[16]; /* on RISC-V, the vendor */
	char model[UPMC_CPU_NAME_SIZE];
};

/* Takes in one line. Returns true if that completes the name of the CPU's model. */
static bool parse_cpuinfo(struct cpuinfo *info, const char *line)
{
	char part[24];

	if (sscanf(line, "processor : %15s", info->processor) == 1)
		return false;
	if (sscanf(line, "CPU implementer : %15s", info->implementer) == 1)
		return false;
	if (sscanf(line, "CPU part : %15s", part) == 1) {
		snprintf(info->model, sizeof(info->model), "Arm %s/%s", info->implementer, part);
		return true;
	}
	if (sscanf(line, "mvendorid : %15s", info->implementer) == 1)
		return false;
	if (sscanf(line, "marchid : %23s", part) == 1) {
		snprintf(info->model, sizeof(info->model), "RISC-V %s/%s", info->implementer, part);
		return true;
	}
	if (sscanf(line, "model name : %127[^\n]", info->model) != 1)
		return false;
	/* On Arm this line names only the architecture. */
	return strncmp(info->model, "ARMv", strlen("ARMv")) != 0;
}

/* Takes each CPU's model for its type. */
static void read_models(struct upmc_cores *cores)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	struct cpuinfo info = { 0 };
	char line[512];

	if (!file)
		return;
	while (fgets(line, sizeof(line), file)) {
		size_t used = strlen(cores->models);
		int cpu;

		if (!parse_cpuinfo(&info, line))
			continue;
		if (!strstr(cores->models, info.model))
			snprintf(cores->models + used, sizeof(cores->models) - used, "%s%s",
				 used ? ", " : "", info.model);
		cpu = (int)strtol(info.processor, NULL, 10);
		CPU_SET(cpu, &cores->online);
		set_name(&cores->types, cpu, info.model);
	}
	fclose(file);
}

static void give_one_type(struct upmc_cores *cores, const char *name)
{
	cores->types.nr = 0;
	set_name(&cores->types, 0, name);
	memset(cores->types.index, 1, sizeof(cores->types.index));
}

/* On an Intel hybrid, perf has a PMU for the big cores, which lists them. */
static bool ask_perf(struct upmc_cores *cores)
{
	char list[256];
	bool *big;

	if (!upmc_read_line(list, sizeof(list), "/sys/bus/event_source/devices/cpu_core/cpus"))
		return false;
	big = calloc(UPMC_MAX_CPUS, sizeof(*big));
	if (!big)
		return false;
	if (*list)
		upmc_cpu_list_parse(list, big);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &cores->online))
			set_name(&cores->types, cpu, big[cpu] ? "performance" : "efficiency");
	free(big);
	return true;
}

/* A kernel that is older than the CPU has no such list, and a core tells only its own type. */
static void ask_each_core(struct upmc_cores *cores, const cpu_set_t *wanted)
{
	cpu_set_t allowed, one;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, wanted) || !CPU_ISSET(cpu, &cores->online))
			continue;
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		if (sched_setaffinity(0, sizeof(one), &one) == 0)
			set_name(&cores->types, cpu, upmc_arch_core_type() ?: UPMC_UNKNOWN);
	}
	sched_setaffinity(0, sizeof(allowed), &allowed);
}

void upmc_cores_read(struct upmc_cores *cores, const cpu_set_t *wanted)
{
	const char *own_type = upmc_arch_core_type();

	memset(cores, 0, sizeof(*cores));
	read_models(cores);
	/* Some architectures name no model in /proc/cpuinfo. */
	if (!CPU_COUNT(&cores->online))
		sched_getaffinity(0, sizeof(cores->online), &cores->online);

	if (own_type && upmc_arch_is_hybrid()) {
		cores->differ = true;
		memset(&cores->types, 0, sizeof(cores->types));
		if (!ask_perf(cores))
			ask_each_core(cores, wanted ?: &cores->online);
	} else if (cores->types.nr > 1) {
		cores->differ = true;
	} else {
		give_one_type(cores, own_type ?: "uniform");
	}
}

bool upmc_governor_of(char governor[UPMC_CPU_NAME_SIZE], int cpu)
{
	return upmc_read_line(governor, UPMC_CPU_NAME_SIZE,
			      UPMC_SYSFS_CPUS "/cpu%d/cpufreq/scaling_governor", cpu);
}

void upmc_governors_read(struct upmc_cpu_names *governors, const cpu_set_t *cpus)
{
	char governor[UPMC_CPU_NAME_SIZE];

	memset(governors, 0, sizeof(*governors));
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, cpus))
			continue;
		if (upmc_governor_of(governor, cpu))
			set_name(governors, cpu, governor);
		else
			set_name(governors, cpu, UPMC_UNKNOWN);
	}
}

unsigned int upmc_cpu_kinds(uint8_t *kinds)
{
	uint8_t numbers[1 + UPMC_MAX_CPU_NAMES][1 + UPMC_MAX_CPU_NAMES] = { 0 };
	struct upmc_cpu_names governors;
	struct upmc_cores cores;
	unsigned int nr = 0;

	upmc_cores_read(&cores, NULL);
	upmc_governors_read(&governors, &cores.online);
	memset(kinds, 0, UPMC_MAX_CPUS);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		uint8_t *number = &numbers[cores.types.index[cpu]][governors.index[cpu]];

		if (!CPU_ISSET(cpu, &cores.online))
			continue;
		if (!*number)
			*number = ++nr;
		kinds[cpu] = *number;
	}
	return nr;
}
