// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The generic, software and timer events. */
#include <linux/perf_event.h>
#include <string.h>

#include "base/locale.h"
#include "base/macros.h"
#include "events/errata.h"
#include "events/resolve.h"

#define HARDWARE(id) UPMC_KIND_GENERIC, PERF_COUNT_HW_##id, "PERF_COUNT_HW_" #id
#define SOFTWARE(id) UPMC_KIND_SOFTWARE, PERF_COUNT_SW_##id, "PERF_COUNT_SW_" #id

const struct upmc_builtin upmc_builtins[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "core clock cycles" },
	{ "instructions", NULL, HARDWARE(INSTRUCTIONS), "instructions retired" },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "branches retired" },
	{ "branch-misses", NULL, HARDWARE(BRANCH_MISSES), "mispredicted branches" },
	{ "cache-references", NULL, HARDWARE(CACHE_REFERENCES),
	  "accesses to the cache that perf chooses for this CPU" },
	{ "cache-misses", NULL, HARDWARE(CACHE_MISSES),
	  "misses in the cache that perf chooses for this CPU" },
	{ "ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "unhalted cycles of the reference clock" },
	{ "bus-cycles", NULL, HARDWARE(BUS_CYCLES), "bus clock cycles" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
	  "cycles in which the front end delivered nothing" },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
	  "cycles in which the back end accepted nothing" },
	{ "ticks", NULL, UPMC_KIND_TIMER, 0, "the timestamp counter",
	  "wall-clock time, at a constant rate" },
	{ "task-clock", NULL, SOFTWARE(TASK_CLOCK),
	  "nanoseconds that the thread ran, in user and kernel mode" },
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK),
	  "nanoseconds of the CPU's clock, in user and kernel mode" },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS), "page faults" },
	{ "minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults served from memory" },
	{ "major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that waited for storage" },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "context switches" },
	{ "cgroup-switches", NULL, UPMC_KIND_SOFTWARE, UPMC_SW_CGROUP_SWITCHES,
	  "PERF_COUNT_SW_CGROUP_SWITCHES", "context switches to a task of another cgroup" },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another CPU" },
	{ "alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS),
	  "unaligned accesses that the kernel carried out" },
	{ "emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS),
	  "instructions that the kernel emulated" },
};

const unsigned int upmc_nr_builtins = ARRAY_SIZE(upmc_builtins);

/* Comparing the first letters spares most of the calls, at each upmc_open(). */
static bool equals(const char *known, const char *name)
{
	return known && known[0] == name[0] && !strcmp(known, name);
}

/* libpfm4 and PAPI name these events by perf's constants, such as PERF_COUNT_HW_INSTRUCTIONS. */
static const struct upmc_builtin *find_by_constant(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(upmc_builtins); i++)
		if (upmc_same_name(upmc_builtins[i].resolved, name))
			return &upmc_builtins[i];
	return NULL;
}

const struct upmc_builtin *upmc_find_builtin(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(upmc_builtins); i++)
		if (equals(upmc_builtins[i].name, name) || equals(upmc_builtins[i].alias, name))
			return &upmc_builtins[i];
	if (!strncmp(name, "perf_count_", strlen("perf_count_")))
		return find_by_constant(name);
	return upmc_find_cache_event(name);
}

void upmc_respell_builtin(char *name, const struct upmc_builtin *builtin)
{
	/* Only cache events have capitals. */
	if (builtin->kind == UPMC_KIND_CACHE && upmc_same_name(builtin->name, name))
		memcpy(name, builtin->name, strlen(name) + 1);
}

int upmc_resolve_builtin(struct upmc_event *event, const struct upmc_builtin *builtin)
{
	const struct upmc_erratum *erratum = upmc_find_erratum(builtin);

	if (erratum)
		return upmc_resolve_erratum(event, erratum);
	if (builtin->kind == UPMC_KIND_CACHE)
		return upmc_resolve_cache(event, builtin);

	event->resolved = builtin->resolved;
	event->perf.config = builtin->config;
	if (builtin->kind == UPMC_KIND_GENERIC) {
		event->class = UPMC_CLASS_HARDWARE;
		event->perf.type = PERF_TYPE_HARDWARE;
		if (builtin->config < UPMC_NR_GENERIC)
			event->abi.config = builtin->config;
		else
			event->perf_only = UPMC_ONLY_PERF_KNOWS;
	} else if (builtin->kind == UPMC_KIND_SOFTWARE) {
		event->class = UPMC_CLASS_SOFTWARE;
		event->perf.type = PERF_TYPE_SOFTWARE;
	} else {
		event->class = UPMC_CLASS_TICKS;
	}
	return 0;
}
