// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Identifying a CPU reads dozens of files, and finding its formula goes through as many headings.
 * Each costs more than opening a set, so the answers are kept.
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

#define LIST_SIZE 256

/* A definition's verdicts have these two bits for each number. */
#define DECIDED 1
#define HOLDS 2
#define MAX_NUMBER 16

/* The library's lock guards all of this. */
static struct {
	struct upmc_cpu
		kinds[MAX_NUMBER]; /* in the order of their numbers, which are never reused */
	uint8_t nr_kinds;
	/* SMT and the core types come and go with CPUs, so @number_of holds for this list alone. */
	char online[LIST_SIZE];
	bool settled; /* it holds for any list, which then need not be read */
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

/* Reads a list of CPUs. Returns false unless it has all of it. */
static bool read_list(char list[LIST_SIZE], const char *name)
{
	if (!upmc_read_line(list, LIST_SIZE, "/sys/devices/system/cpu/%s", name))
		return false;
	return strlen(list) < LIST_SIZE - 1;
}

static bool list_is(const char *name, const char *expected)
{
	char list[LIST_SIZE];

	return read_list(list, name) && !strcmp(list, expected);
}

static bool recall(struct upmc_cpu *cpu, int processor)
{
	if (!known.number_of[processor])
		return false;
	if (!known.settled && !list_is("online", known.online))
		return false;
	*cpu = known.kinds[known.number_of[processor] - 1];
	return true;
}

/* If all CPUs are online, some can only go. That may end SMT or a mix of types, and nothing else. */
static bool is_settled(const struct upmc_cpu *cpu, const char *online)
{
	if (strstr(cpu->id, "/smt") || cpu->types_share_pmu)
		return false;
	return list_is("possible", online);
}

/* @online is the list from before @cpu was examined. */
static void remember(const struct upmc_cpu *cpu, int processor, const char *online)
{
	if (!list_is("online", online))
		return;
	if (strcmp(known.online, online) != 0) {
		memset(known.number_of, 0, sizeof(known.number_of));
		memcpy(known.online, online, sizeof(known.online));
		known.settled = is_settled(cpu, online);
	}
	known.number_of[processor] = cpu->number;
}

/* Examining may start a thread and wait for it, so it does without the lock. */
static void identify_anew(struct upmc_cpu *cpu, int processor, bool keep)
{
	char online[LIST_SIZE];

	if (keep)
		keep = read_list(online, "online");
	/* A driver that is loaded later would change the ID. */
	if (!examine(cpu, processor))
		keep = false;

	upmc_lock();
	give_number(cpu);
	if (keep)
		remember(cpu, processor, online);
	upmc_unlock();
}

void upmc_cpu_identify(struct upmc_cpu *cpu)
{
	int processor = sched_getcpu();
	bool found;

	if (processor < 0 || processor >= UPMC_MAX_CPUS ||
	    upmc_setting(NULL, UPMC_CPUID_VARIABLE)) {
		identify_anew(cpu, processor, false);
		return;
	}
	upmc_lock();
	found = recall(cpu, processor);
	upmc_unlock();
	if (!found)
		identify_anew(cpu, processor, true);
}

bool upmc_verdict_recall(const struct upmc_cpu *cpu, const struct upmc_definition *item,
			 bool *verdict)
{
	uint32_t verdicts;

	if (!cpu->number)
		return false;
	verdicts = item->verdicts >> 2 * (cpu->number - 1);
	*verdict = verdicts & HOLDS;
	return verdicts & DECIDED;
}

void upmc_verdict_note(const struct upmc_cpu *cpu, struct upmc_definition *item, bool verdict)
{
	uint32_t bits = DECIDED;

	if (!cpu->number)
		return;
	if (verdict)
		bits |= HOLDS;
	item->verdicts |= bits << 2 * (cpu->number - 1);
}
