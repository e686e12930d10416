/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* perf's event tables, in the form that tools/packaging/event-tables gives them. */
#ifndef UPMC_EVENTS_TABLE_H
#define UPMC_EVENTS_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include <upmc/events.h>

#define UPMC_MAX_TABLE_BYTES (4 << 20)
#define UPMC_CPU_ID_SIZE 128

struct upmc_table_event {
	const char *name;
	const char *unit; /* the PMU of a hybrid that has it, or "" */
	const char *terms;
	const char *description;
	uint32_t counters; /* that can count it, or 0 if the table does not say */
};

struct upmc_event_table {
	char id[UPMC_CPU_ID_SIZE];
	char *text; /* which the events point into */
	struct upmc_table_event *events; /* in the order of their names */
	size_t nr;
};

/*
 * Names @pmu's cores, or the caller's if @pmu is NULL, as "MODEL/PMU". Where simultaneous
 * multithreading is on, "/smt" follows.
 */
void upmc_cpu_id(char id[UPMC_CPU_ID_SIZE], const struct upmc_pmu_info *pmu);

/* Tells whether an extended regular expression matches the start of @id. Returns 0 or -EINVAL. */
int upmc_match_cpu(bool *matches, const char *id, const char *pattern);

/* Takes @table->text apart, and keeps the events of all core types and of @unit. */
int upmc_table_parse(struct upmc_event_table *table, const char *unit, const char *path);

/* Gives the table of @pmu's cores, which is read once and then kept. Without one, it is empty. */
int upmc_table_of(const struct upmc_event_table **table, const struct upmc_pmu_info *pmu);

const struct upmc_table_event *upmc_table_find(const struct upmc_event_table *table,
					       const char *name);

/* The folder of the tables, or NULL if they are not installed. */
const char *upmc_table_folder(void);

#endif /* UPMC_EVENTS_TABLE_H */
