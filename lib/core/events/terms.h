/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Terms such as "event=0xc2,umask=1", which choose the bits of a selector. */
#ifndef UPMC_EVENTS_TERMS_H
#define UPMC_EVENTS_TERMS_H

#include "events/event.h"
#include "events/table.h"

/* What terms have selected so far. */
struct selection {
	struct upmc_perf_selector *selector;
	const struct upmc_pmu_info *pmu;
	bool by_table; /* names may come from the event table too */
	/* The last such event, and its number with its unit mask. */
	const struct upmc_table_event *tabled;
	uint64_t number;
};

/* The bits of a selector that only filter an event, and so leave its counter constraints alone. */
#define FILTERS 0xffff0000ULL

bool upmc_parse_number(const char *text, int base, uint64_t *value);
int upmc_terms_select(struct selection *selection, const char *terms);

#endif /* UPMC_EVENTS_TERMS_H */
