/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Terms such as "event=0xc2,umask=1", which choose the bits of a selector. */
#ifndef UPMC_EVENTS_TERMS_H
#define UPMC_EVENTS_TERMS_H

#include "events/event.h"
#include "events/table.h"

/* The input and the result of upmc_terms_select(). */
struct upmc_selection {
	struct upmc_perf_selector *selector;
	const struct upmc_pmu_info *pmu; /* NULL on a machine without a perf driver */
	bool by_table; /* a term may also be the name of an event in perf's table */
	const struct upmc_table_event *table_event; /* the last such event, or NULL */
	uint64_t table_config; /* the selector's config just after that event */
};

/* A later term overrides an earlier one, so an event's name can be followed by changes to it. */
int upmc_terms_select(struct upmc_selection *selection, const char *terms);

#endif /* UPMC_EVENTS_TERMS_H */
