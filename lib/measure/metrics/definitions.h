/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The definitions of metrics that apply to this CPU: the user's file, then builtin.txt. */
#ifndef UPMC_METRICS_DEFINITIONS_H
#define UPMC_METRICS_DEFINITIONS_H

#include "metrics/cpu.h"
#include "metrics/index.h"
#include "metrics/user_file.h"

/* It is one caller's view of definitions that the whole process shares. */
struct upmc_definitions {
	struct upmc_index index;
	struct upmc_user_file *file; /* or NULL */
	size_t nr_prepended; /* which come first in @index, and are this view's own */
	struct upmc_cpu cpu; /* zeroed until a heading needs it */
};

/* Close them after a failure too. */
int upmc_definitions_open(struct upmc_definitions *all);
void upmc_definitions_close(struct upmc_definitions *all);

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
