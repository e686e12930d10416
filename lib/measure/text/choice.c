// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "text/choice.h"
#include "text/quantity.h"

bool upmc_is_emulated(const struct upmc_result *result)
{
	for (const struct upmc_pair *pair = result->conditions; pair; pair = pair->next)
		if (!strcmp(pair->key, "emulator"))
			return true;
	return false;
}

bool upmc_is_chosen(const struct upmc_choice *choice, const char *name)
{
	for (size_t i = 0; i < choice->nr_names; i++)
		if (!strcasecmp(choice->names[i], name))
			return true;
	return choice->nr_names == 0;
}

/* Quantities are shown group by group. One that is not shown is in a group past the last. */
static size_t group_of(const struct upmc_choice *choice, const char *quantity)
{
	for (size_t i = 0; i < choice->nr_names; i++)
		if (!strcasecmp(choice->names[i], quantity))
			return i;
	if (choice->nr_names)
		return choice->nr_names;
	if (choice->emulated && !upmc_is_real_in_guest(quantity))
		return 1;
	return 0;
}

size_t upmc_order_quantities(size_t *order, const struct upmc_choice *choice,
			     const char *const *quantities, size_t n)
{
	size_t nr_groups = choice->nr_names ?: 2, nr = 0;

	for (size_t group = 0; group < nr_groups && nr < n; group++)
		for (size_t i = 0; i < n; i++)
			if (group_of(choice, quantities[i]) == group)
				order[nr++] = i;
	return nr;
}

static bool find(size_t *position, const char *name, const char *const *quantities, size_t n)
{
	for (*position = 0; *position < n; ++*position)
		if (!strcasecmp(quantities[*position], name))
			return true;
	return false;
}

size_t upmc_focus(const struct upmc_choice *choice, const char *const *quantities, size_t n)
{
	size_t position;

	if (choice->sort && find(&position, choice->sort, quantities, n))
		return position;
	for (size_t i = 0; i < choice->nr_names; i++)
		if (find(&position, choice->names[i], quantities, n))
			return position;
	for (size_t i = 0; i < n; i++)
		if (choice->emulated && upmc_is_real_in_guest(quantities[i]))
			return i;
	if (find(&position, "cycles", quantities, n))
		return position;
	return 0; /* time */
}

bool upmc_is_worth_showing(const struct upmc_derived *derived)
{
	return derived->formula || !isnan(derived->value);
}

bool upmc_shows_derived(const struct upmc_choice *choice, const struct upmc_derived *derived)
{
	if (!upmc_is_worth_showing(derived))
		return false;
	if (choice->nr_names)
		return upmc_is_chosen(choice, derived->name);
	if (derived->formula || !choice->emulated)
		return true;
	/* Each ratio has cycles or misses in it, so a guest's is shown only on request. */
	return choice->sort && !strcasecmp(choice->sort, derived->name);
}
