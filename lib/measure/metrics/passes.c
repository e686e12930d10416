// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Divides a plan's events into passes that fit on the counters. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "metrics/plan.h"

static bool spell(const struct upmc_plan *plan, struct upmc_divider *pass, uint64_t events)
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
static uint64_t wanted(const struct upmc_full_plan *plan, const struct upmc_divider *pass,
		       uint64_t chosen)
{
	uint64_t events = plan->units[pass->unit] & ~pass->left_out;
	size_t left = plan->public.nr_events - __builtin_popcountll(pass->counted);
	size_t again = __builtin_popcountll((events | chosen) & pass->counted);

	if (pass->spread || !(events & (events - 1)) ||
	    pass->nr_counted + left + again > UPMC_MAX_EVENTS)
		events &= ~pass->counted;
	return events;
}

/* Takes units for as long as they fit whole. */
static uint64_t take_units(const struct upmc_full_plan *plan, struct upmc_divider *pass,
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
static uint64_t take_part(const struct upmc_full_plan *plan, struct upmc_divider *pass,
			  upmc_fits_fn *fits, void *arg)
{
	uint64_t chosen = 0, events = plan->units[pass->unit] & ~(pass->counted | pass->left_out);

	for (uint64_t bit; (bit = events & -events); events -= bit)
		if (!chosen || (spell(&plan->public, pass, chosen | bit) && fits(pass->list, arg)))
			chosen |= bit;
	pass->spread = true;
	return chosen;
}

bool upmc_plan_next_pass(const struct upmc_plan *plan, struct upmc_divider *pass,
			 upmc_fits_fn *fits, void *arg)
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

bool upmc_fits_on_counters(const char *list, void *arg)
{
	struct upmc_opts *opts = arg;
	struct upmc_set *set;

	if (upmc_open(&set, list, opts))
		return false;
	/* A module that is out of counters must end the pass, not fall back to perf. */
	if (strcmp(upmc_backend(set), "module") == 0)
		opts->backend = UPMC_BACKEND_MODULE;
	upmc_close(set);
	return true;
}

/* The names and the list follow the structure, in the same allocation. */
static struct upmc_pass *copy_pass(const struct upmc_divider *divider)
{
	size_t names_size = divider->nr * sizeof(*divider->names);
	size_t list_size = strlen(divider->list) + 1;
	struct upmc_pass *pass = calloc(1, sizeof(*pass) + names_size + list_size);

	if (!pass)
		return NULL;
	pass->nr_events = divider->nr;
	pass->names = memcpy(pass + 1, divider->names, names_size);
	pass->events = memcpy((char *)(pass + 1) + names_size, divider->list, list_size);
	return pass;
}

int upmc_passes_open(struct upmc_pass **passes, const struct upmc_plan *plan, uint64_t left_out,
		     const struct upmc_opts *opts)
{
	struct upmc_divider divider = { .left_out = left_out };
	struct upmc_pass *last = NULL;
	struct upmc_opts given, tried;
	int err;

	*passes = NULL;
	err = upmc_sized_in(&given, sizeof(given), opts,
			    upmc_size_through(struct upmc_opts, backend));
	if (err)
		return err;
	for (tried = given; upmc_plan_next_pass(plan, &divider, upmc_fits_on_counters, &tried);
	     tried = given) {
		struct upmc_pass *pass = copy_pass(&divider);

		if (!pass) {
			upmc_passes_close(*passes);
			*passes = NULL;
			return upmc_no_memory();
		}
		if (last)
			last->next = pass;
		else
			*passes = pass;
		last = pass;
	}
	return 0;
}

void upmc_passes_close(struct upmc_pass *passes)
{
	while (passes) {
		struct upmc_pass *next = (struct upmc_pass *)passes->next;

		free(passes);
		passes = next;
	}
}
