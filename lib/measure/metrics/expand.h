/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Writes a formula out: its metrics are replaced by their formulas, and its events get clean names. */
#ifndef UPMC_METRICS_EXPAND_H
#define UPMC_METRICS_EXPAND_H

#include "metrics/definitions.h"

/* Its strings are the caller's to free, through upmc_expansion_free(). */
struct upmc_expansion {
	char *formula;
	char *events[UPMC_MAX_EVENTS];
	size_t nr_events;
	enum upmc_better better; /* as it states, or as follows from what the metrics in it state */
};

/*
 * Expands the formula at *@text, and moves that to its end. Events without modes of their own get
 * the modifier @levels, which may be "".
 */
int upmc_expand_text(struct upmc_expansion *expansion, struct upmc_definitions *all,
		     const char **text, const char *levels);

int upmc_expand_untried(struct upmc_expansion *expansion, struct upmc_definitions *all,
			const struct upmc_definition *item, const char *levels);

/* Also checks that this CPU has the events. It fails with -EOPNOTSUPP if not. */
int upmc_expand_definition(struct upmc_expansion *expansion, struct upmc_definitions *all,
			   const struct upmc_definition *item, const char *levels);

void upmc_expansion_free(struct upmc_expansion *expansion);

#endif /* UPMC_METRICS_EXPAND_H */
