/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which quantities and metrics a table for people has, and in which order. */
#ifndef UPMC_TEXT_CHOICE_H
#define UPMC_TEXT_CHOICE_H

#include <upmc/result.h>

/* A zeroed one has everything, in the order in which it was measured. */
struct upmc_choice {
	char *const *names; /* of all that is to be shown; with none, the user did not say */
	size_t nr_names;
	const char *sort; /* what the rows are sorted by, or NULL */
	bool emulated; /* the counts come from a guest */
};

bool upmc_is_emulated(const struct upmc_result *result);

/* Whether the names of @choice let the quantity or the metric @name through. */
bool upmc_is_chosen(const struct upmc_choice *choice, const char *name);

/*
 * Fills @order with the positions of those of @n @quantities that are shown, and returns their
 * number. They are in the order of the names; without names, a guest's real counts come first.
 */
size_t upmc_order_quantities(size_t *order, const struct upmc_choice *choice,
			     const char *const *quantities, size_t n);

/* Gives the position of the one quantity that bars, charts and the like are about. */
size_t upmc_focus(const struct upmc_choice *choice, const char *const *quantities, size_t n);

/* A formula was asked for, and so is worth showing. A ratio is so only if it has a value. */
bool upmc_is_worth_showing(const struct upmc_derived *derived);

bool upmc_shows_derived(const struct upmc_choice *choice, const struct upmc_derived *derived);

#endif /* UPMC_TEXT_CHOICE_H */
