/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* perf's portable names for which its driver picks an event that the CPU's maker says is wrong. */
#ifndef UPMC_EVENTS_ERRATA_H
#define UPMC_EVENTS_ERRATA_H

#include "events/resolve.h"

struct upmc_erratum;

/* Gives NULL if perf's event is right on this CPU. */
const struct upmc_erratum *upmc_find_erratum(const struct upmc_builtin *builtin);

/* Makes @event the one that counts rightly, or fails with -EOPNOTSUPP if there is none. */
int upmc_resolve_erratum(struct upmc_event *event, const struct upmc_erratum *erratum);

#endif /* UPMC_EVENTS_ERRATA_H */
