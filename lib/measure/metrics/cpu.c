// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Identifying a CPU reads dozens of files, and matching a pattern compiles it. Each costs several
 * times as much as opening a set, so the answers are kept.
 */
#include <sched.h>
#include <string.h>

#include <upmc/machine.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/sysfs.h"
#include "events/core_types.h"
#include "events/pmu.h"
#include "metrics/cpu.h"

#define MAX_NUMBER 16 /* a definition's verdicts have two bits for each */
#define ONLINE_SIZE 256

/* The library's lock guards all of this. */
static struct {
	struct upmc_cpu
		kinds[MAX_NUMBER]; /* in the order of their numbers, which are never reused */
	uint8_t nr_kinds;
	/* SMT and the core types come and go with CPUs, so @number_of holds for this list alone. */
	char online[ONLINE_SIZE];
	uint8_t number_of[UPMC_MAX_CPUS];
} known;

/* Returns false if perf has no driver for the CPU. */
static bool examine(struct upmc_cpu *cpu, int processor)
{
	struct upmc_pmu_info pmu;
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, processor);

	*cpu = (struct upmc_cpu){ 0 };
	upmc_cpu_id(cpu->id, nr_pmus ? &pmu : NULL);
	if (nr_pmus > 1)
		memcpy(cpu->pmu, pmu.name, sizeof(cpu->pmu));
	else
		cpu->types_share_pmu = upmc_cores_differ();
	return nr_pmus != 0;
}

static void give_number(struct upmc_cpu *cpu)
{
	for (const struct upmc_cpu *kind = known.kinds; kind < known.kinds + known.nr_kinds;
	     kind++) {
		if (!strcmp(kind->id, cpu->id) && !strcmp(kind->pmu, cpu->pmu) &&
		    kind->types_share_pmu == cpu->types_share_pmu) {
			cpu->number = kind->number;
			return;
		}
	}
	if (known.nr_kinds == MAX_NUMBER)
		return;
	cpu->number = known.nr_kinds + 1;
	known.kinds[known.nr_kinds++] = *cpu;
}

/* Returns false unless it has the whole list. */
static bool read_online(char online[ONLINE_SIZE])
{
	if (!upmc_read_line(online, ONLINE_SIZE, "/sys/devices/system/cpu/online"))
		return false;
	return strlen(online) < ONLINE_SIZE - 1;
}

static bool recall(struct upmc_cpu *cpu, int processor, const char *online)
{
	bool found;

	upmc_lock();
	found = known.number_of[processor] && !strcmp(known.online, online);
	if (found)
		*cpu = known.kinds[known.number_of[processor] - 1];
	upmc_unlock();
	return found;
}

/* The caller holds the lock. @online is the list from before @cpu was examined. */
static void remember(const struct upmc_cpu *cpu, int processor, const char *online)
{
	char now[ONLINE_SIZE];

	if (!read_online(now) || strcmp(now, online) != 0)
		return;
	if (strcmp(known.online, online) != 0) {
		memset(known.number_of, 0, sizeof(known.number_of));
		memcpy(known.online, online, sizeof(known.online));
	}
	known.number_of[processor] = cpu->number;
}

void upmc_cpu_identify(struct upmc_cpu *cpu)
{
	int processor = sched_getcpu();
	char online[ONLINE_SIZE];
	bool lasts = false;

	if (processor >= 0 && processor < UPMC_MAX_CPUS && !upmc_setting(NULL, UPMC_CPUID_VARIABLE))
		lasts = read_online(online);
	if (lasts && recall(cpu, processor, online))
		return;
	/* A driver that is loaded later would change the ID. */
	if (!examine(cpu, processor))
		lasts = false;

	upmc_lock();
	give_number(cpu);
	if (lasts)
		remember(cpu, processor, online);
	upmc_unlock();
}

bool upmc_cpu_matches(const struct upmc_cpu *cpu, struct upmc_definition *item)
{
	uint32_t yes = 0, no = 0;
	bool matches;

	if (cpu->number) {
		yes = 1U << (cpu->number - 1);
		no = yes << MAX_NUMBER;
	}
	if (item->verdicts & (yes | no))
		return item->verdicts & yes;
	/* The pattern is valid, so this fails only for want of memory, which may pass. */
	if (upmc_match_cpu(&matches, cpu->id, item->formula))
		return false;
	if (matches)
		item->verdicts |= yes;
	else
		item->verdicts |= no;
	return matches;
}
