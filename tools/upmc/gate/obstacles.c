// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "gate/elsewhere.h"
#include "gate/obstacles.h"
#include "results/identity.h"

#define OTHER_WORK "another amount of work in NEW"

static char *why_not_whole(const struct subject *subject)
{
	static const enum side order[] = { NEW, OLD };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct records *records = &subject->sides[order[i]];

		if (records->nr_flawed == 1)
			return text_printf("a run of %s %s", side_name(order[i]), records->flaw);
		if (records->nr_flawed)
			return text_printf("%zu runs of %s are not whole; the first %s",
					   records->nr_flawed, side_name(order[i]), records->flaw);
	}
	return NULL;
}

static char *why_side_is_unfit(const struct subject *subject, enum side side,
			       const struct values *values)
{
	char *mixture, *reason;

	if (!subject->sides[side].nr)
		return text_printf("the %s is missing in %s", kind_name(subject->kind),
				   side_name(side));
	if (values->problem)
		return text_printf("%s in %s", values->problem, side_name(side));
	mixture = mixture_of(&subject->sides[side]);
	if (!mixture)
		return NULL;
	reason = text_printf(
		"%s mixes runs that differ in %s; move the old ones away, or see --pool",
		side_name(side), mixture);
	free(mixture);
	return reason;
}

char *why_incomparable(const struct subject *subject, const char *name,
		       const struct values values[NR_SIDES])
{
	for (enum side side = OLD; side < NR_SIDES; side++)
		if (!subject->sides[side].nr && subject->sides[side].nr_flawed)
			return why_not_whole(subject);
	if (!subject->sides[OLD].nr)
		return why_not_whole(subject);
	for (enum side side = OLD; side < NR_SIDES; side++) {
		char *reason = why_side_is_unfit(subject, side, &values[side]);

		if (reason)
			return reason;
	}
	if (work_differs(subject))
		return must(strdup(OTHER_WORK));
	if (formula_differs(subject, name))
		return must(strdup("the runs have different formulas for it"));
	return NULL;
}

char *why_no_gain(const struct subject *subject, const char *name, bool fell)
{
	char *reason = why_not_whole(subject);

	if (reason)
		return reason;
	if (size_differs(subject))
		return must(strdup(OTHER_WORK));
	/* Time passes whichever thread does the work. */
	if (!strcasecmp(name, UPMC_TIME))
		return NULL;
	return why_work_moved(subject, fell);
}
