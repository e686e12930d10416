/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The definitions of metrics that apply to this CPU: the user's file, then builtin.txt. */
#ifndef UPMC_METRICS_DEFINITIONS_H
#define UPMC_METRICS_DEFINITIONS_H

#include <stdbool.h>
#include <stddef.h>

#include <upmc/events.h>
#include <upmc/result.h>

#define UPMC_MAX_METRIC_FILE_BYTES (256 << 10)

struct upmc_definition {
	const char *name;
	const char *formula;
	const char *description; /* or "" */
	const char *heading; /* of its section, which names the CPUs that it is for; or NULL */
	unsigned int line, heading_line; /* in its file, for messages */
	enum upmc_better better; /* as it states itself */
	bool is_builtin;

	/* A "cpu" line gives a name to some CPUs, and @formula is then a regular expression. */
	bool is_cpu;
	bool compared; /* with this CPU's ID, so that @matches is known */
	bool matches;
};

struct upmc_definitions {
	char *user_text, *builtin_text; /* which the items point into */
	struct upmc_definition *items;
	size_t nr, capacity;
	char cpu_id[128]; /* "" until a heading needs it */
	char pmu[64]; /* the caller's, on a machine with several core types; else "" */
};

/* Close them after a failure too. */
int upmc_definitions_open(struct upmc_definitions *all);
void upmc_definitions_close(struct upmc_definitions *all);

/* Adds the lines of @text, which it cuts up. Messages call it @file. */
int upmc_definitions_add(struct upmc_definitions *all, char *text, const char *file);

/* Adds a metric that goes before all others. Its strings must outlive @all. */
int upmc_definitions_prepend(struct upmc_definitions *all, const struct upmc_pair *formula);

/* Whether @name is a metric on any CPU. */
bool upmc_definition_exists(const struct upmc_definitions *all, const char *name,
			    bool builtin_only);

/* Gives the first definition of @name that applies to this CPU, or NULL. */
struct upmc_definition *upmc_definition_find(struct upmc_definitions *all, const char *name);

/* The same among the built-in ones, whose formulas must not change with the names of a user. */
struct upmc_definition *upmc_definition_find_builtin(struct upmc_definitions *all,
						     const char *name);

/* Whether @item is the metric @name, or belongs to the group @name. */
bool upmc_definition_is_in(const struct upmc_definition *item, const char *name);

/* Whether @item is a metric that a user can ask for here, and not a part of others. */
bool upmc_definition_is_offered(struct upmc_definitions *all, const struct upmc_definition *item);

#endif /* UPMC_METRICS_DEFINITIONS_H */
