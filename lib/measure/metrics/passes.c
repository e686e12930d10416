// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Divides a plan's events into passes that fit on the counters. */
#include <string.h>

#include "metrics/plan.h"

static bool spell(const struct upmc_plan *plan, struct upmc_pass *pass, uint64_t events)
{
	char *end = pass->list;

	*end = '\0';
	pass->nr = 0;
	for (size_t i = 0; i < plan->nr_events; i++) {
		if (!(events >> i & 1))
			continue;
		if (end + strlen(plan->names[i]) + 2 > pass->list + sizeof(pass->list))
			return false;
		end = stpcpy(stpcpy(end, pass->nr ? "," : ""), plan->names[i]);
		pass->names[pass->nr++] = plan->names[i];
	}
	return true;
}

/* The events that the next unit still wants. A result has room for UPMC_MAX_EVENTS counts. */
static uint64_t wanted(const struct upmc_full_plan *plan, const struct upmc_pass *pass,
		       uint64_t chosen)
{
	uint64_t events = plan->units[pass->unit];
	size_t left = plan->public.nr_events - __builtin_popcountll(pass->counted);
	size_t again = __builtin_popcountll((events | chosen) & pass->counted);

	if (pass->spread || !(events & (events - 1)) ||
	    pass->nr_counted + left + again > UPMC_MAX_EVENTS)
		events &= ~pass->counted;
	return events;
}

/* Takes units for as long as they fit whole. */
static uint64_t take_units(const struct upmc_full_plan *plan, struct upmc_pass *pass,
			   upmc_fits_fn *fits, void *arg)
{
	uint64_t chosen = 0;

	for (; pass->unit < plan->nr_units; pass->unit++, pass->spread = false) {
		uint64_t events = wanted(plan, pass, chosen);

		if (events & ~chosen &&
		    !(spell(&plan->public, pass, chosen | events) && fits(pass->list, arg)))
			break;
		chosen |= events;
	}
	return chosen;
}

/* Takes what fits of a unit that is too large for a pass of its own. */
static uint64_t take_part(const struct upmc_full_plan *plan, struct upmc_pass *pass,
			  upmc_fits_fn *fits, void *arg)
{
	uint64_t chosen = 0, events = plan->units[pass->unit] & ~pass->counted;

	for (uint64_t bit; (bit = events & -events); events -= bit)
		if (!chosen || (spell(&plan->public, pass, chosen | bit) && fits(pass->list, arg)))
			chosen |= bit;
	pass->spread = true;
	return chosen;
}

bool upmc_plan_next_pass(const struct upmc_plan *plan, struct upmc_pass *pass, upmc_fits_fn *fits,
			 void *arg)
{
	const struct upmc_full_plan *full = (const struct upmc_full_plan *)plan;
	uint64_t chosen = 0;

	while (!chosen && pass->unit < full->nr_units) {
		chosen = take_units(full, pass, fits, arg);
		if (!chosen && pass->unit < full->nr_units)
			chosen = take_part(full, pass, fits, arg);
	}
	spell(plan, pass, chosen);
	pass->counted |= chosen;
	pass->nr_counted += pass->nr;
	return chosen;
}
