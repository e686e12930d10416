// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "metrics/passes.h"
#include "metrics/plan.h"

/* Makes @events the latest pass. Returns false if their names are too long for one list. */
static bool spell(const struct upmc_plan *plan, struct upmc_divider *divider, uint64_t events)
{
	char *end = divider->list;

	*end = '\0';
	divider->nr = 0;
	for (size_t i = 0; i < plan->nr_events; i++) {
		if (!(events & 1ULL << i))
			continue;
		if (end + strlen(plan->names[i]) + 2 > divider->list + sizeof(divider->list))
			return false;
		if (divider->nr)
			*end++ = ',';
		end = stpcpy(end, plan->names[i]);
		divider->names[divider->nr++] = plan->names[i];
	}
	return true;
}

/*
 * The events that the next item wants in a pass that already has @chosen. It wants even those of
 * earlier passes again, if that brings all of its events together and a result has room for them.
 */
static uint64_t wanted(const struct upmc_full_plan *plan, const struct upmc_divider *divider,
		       uint64_t chosen)
{
	uint64_t events = plan->needs[divider->item] & ~divider->left_out;
	size_t uncounted = plan->public.nr_events - __builtin_popcountll(divider->counted);
	size_t repeated = __builtin_popcountll((events | chosen) & divider->counted);

	if (divider->spread || __builtin_popcountll(events) == 1 ||
	    divider->nr_counted + uncounted + repeated > UPMC_MAX_EVENTS)
		return events & ~divider->counted;
	return events;
}

/* Chooses the events of the next items, for as long as all of an item's fit. */
static uint64_t choose_whole_items(const struct upmc_full_plan *plan, struct upmc_divider *divider,
				   upmc_fits_fn *fits, void *arg)
{
	uint64_t chosen = 0;

	while (divider->item < plan->nr_items) {
		uint64_t more = chosen | wanted(plan, divider, chosen);

		if (more != chosen) {
			if (!spell(&plan->public, divider, more))
				break;
			if (!fits(divider->list, arg))
				break;
		}
		chosen = more;
		divider->item++;
		divider->spread = false;
	}
	return chosen;
}

/* Chooses what fits of an item that is too large for a pass of its own. */
static uint64_t choose_part_of_item(const struct upmc_full_plan *plan, struct upmc_divider *divider,
				    upmc_fits_fn *fits, void *arg)
{
	uint64_t events = plan->needs[divider->item] & ~(divider->counted | divider->left_out);
	uint64_t chosen = 0;

	for (size_t i = 0; i < plan->public.nr_events; i++) {
		uint64_t event = 1ULL << i;

		if (!(events & event))
			continue;
		if (chosen) {
			if (!spell(&plan->public, divider, chosen | event))
				continue;
			if (!fits(divider->list, arg))
				continue;
		}
		chosen |= event;
	}
	divider->spread = true;
	return chosen;
}

bool upmc_plan_next_pass(const struct upmc_plan *plan, struct upmc_divider *divider,
			 upmc_fits_fn *fits, void *arg)
{
	const struct upmc_full_plan *full = (const struct upmc_full_plan *)plan;
	uint64_t chosen = 0;

	while (!chosen && divider->item < full->nr_items) {
		chosen = choose_whole_items(full, divider, fits, arg);
		if (!chosen && divider->item < full->nr_items)
			chosen = choose_part_of_item(full, divider, fits, arg);
	}
	spell(plan, divider, chosen);
	divider->counted |= chosen;
	divider->nr_counted += divider->nr;
	return chosen != 0;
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
	struct upmc_opts given;
	int err;

	*passes = NULL;
	err = upmc_sized_in(&given, sizeof(given), opts,
			    upmc_size_through(struct upmc_opts, backend));
	if (err)
		return err;
	for (;;) {
		struct upmc_opts tried = given;
		struct upmc_pass *pass;

		if (!upmc_plan_next_pass(plan, &divider, upmc_fits_on_counters, &tried))
			return 0;
		pass = copy_pass(&divider);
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
}

void upmc_passes_close(struct upmc_pass *passes)
{
	while (passes) {
		struct upmc_pass *next = (struct upmc_pass *)passes->next;

		free(passes);
		passes = next;
	}
}
