/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The regions' options, from upmc_region_configure() or else from the environment. */
#ifndef UPMC_REGION_OPTIONS_H
#define UPMC_REGION_OPTIONS_H

#include <stdbool.h>

#include <upmc/metrics.h>

/* Under the library's lock: gives the chosen events or NULL, after which no option can change. */
int upmc_options_events(const char **list);

/* Gives the plan of the chosen @list, which is made once and then kept. */
int upmc_options_plan(const struct upmc_plan **plan, const char *list);

/* The formulas of that plan, or NULL. */
const struct upmc_pair *upmc_options_formulas(void);

/* Under the library's lock: gives the absolute directory for the file, or NULL without memory. */
const char *upmc_options_directory(void);

/* Whether UPMC_REGIONS switches regions off. The first call decides. */
bool upmc_options_off(void);

/* Whether the program wants a file at exit. */
bool upmc_options_want_file(void);

/* Whether it wants that file kept up to date until then. */
bool upmc_options_want_checkpoints(void);

/* Whether an error of upmc_open() is the fault of the event list, and not of the machine. */
bool upmc_list_at_fault(int err);

#endif /* UPMC_REGION_OPTIONS_H */
