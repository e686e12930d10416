/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Facts about this machine, for "upmc info" and the head of "upmc check". */
#ifndef UPMC_TOOL_FACTS_H
#define UPMC_TOOL_FACTS_H

#include <limits.h>

#include <upmc/machine.h>
#include <upmc/module.h>

#include "output.h"

#define NO_SETTING INT_MIN

struct facts {
	json_t *json;
	struct upmc_table table;

	struct upmc_machine_info machine;
	unsigned int nr_pmus;
	int module_error; /* of upmc_module_info() */
	struct upmc_abi_info module;
	/* These are NO_SETTING where the kernel has none or this user may not read it. */
	int paranoid;
	int rdpmc; /* the lowest of the core PMUs' */
	int user_access;
	int watchdog;
};

void gather_facts(struct facts *facts);

/* Adds a line to the table. Unless @key is NULL it goes into the JSON too, as @value if given. */
void add_fact(struct facts *facts, const char *key, json_t *value, const char *label,
	      const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Hands the table and the object to the writer, and releases both. */
void output_facts(struct facts *facts);

/* Whether the PMU can count user and kernel mode only together, as a Cortex-A9's does. */
bool lacks_mode_filter(void);

/*
 * On x86, perf can use only the general counters below the lowest that a set holds. Returns their
 * number, or -1 if no set limits perf in that way.
 */
int counters_left_to_perf(const struct facts *facts);

/* Returns an array of objects with "id", "problem" and "remedy". */
json_t *find_obstacles(const struct facts *facts);

#endif /* UPMC_TOOL_FACTS_H */
