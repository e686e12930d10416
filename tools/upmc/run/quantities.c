// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>

#include "run/quantities.h"
#include "util.h"

static const struct upmc_opts of_commands = { .size = sizeof(of_commands), .flags = UPMC_COMMANDS };

int open_for_commands(struct upmc_set **set, const char *events)
{
	return upmc_open(set, events, &of_commands);
}

static int try_open(const char *events)
{
	struct upmc_set *set;
	int err = open_for_commands(&set, events);

	upmc_close(set);
	return err;
}

/*
 * Without a PMU the hardware events are left out, and so is any of the usual events that cannot be
 * counted. The metrics that need them stay, and have no value.
 */
static int leave_out_the_uncountable(struct quantities *quantities, bool chosen, uint64_t *left_out)
{
	const struct upmc_plan *plan = quantities->plan;

	for (size_t i = 0; i < plan->nr_events; i++) {
		enum usage usage = usage_of_stand_in(plan->names[i]);
		int err;

		if (usage != NR_USAGES) {
			quantities->has_usage[usage] = true;
			*left_out |= 1ULL << i;
			continue;
		}
		err = try_open(plan->names[i]);
		if (!err)
			continue;
		if (chosen && err != -ENODEV)
			return fail("%s", upmc_errmsg());
		*left_out |= 1ULL << i;
		if (quantities->left_out)
			continue;
		quantities->left_out = must(strdup(upmc_errmsg()));
		/* The rest of that message suggests software events, which the usual list has. */
		if (err == -ENODEV)
			*strchrnul(quantities->left_out, ';') = '\0';
	}
	return 0;
}

static void add(struct quantities *quantities, const char *name, size_t pass)
{
	quantities->list[quantities->nr++] = (struct quantity){ name, pass };
}

static int divide_into_passes(struct quantities *quantities, bool chosen)
{
	struct upmc_pass *passes;
	uint64_t left_out = 0;
	size_t nr = 0;

	if (leave_out_the_uncountable(quantities, chosen, &left_out))
		return EXIT_FAILURE;
	if (upmc_passes_open(&passes, quantities->plan, left_out, &of_commands))
		return fail("%s", upmc_errmsg());
	for (const struct upmc_pass *pass = passes; pass; pass = pass->next) {
		for (size_t i = 0; i < pass->nr_events; i++)
			add(quantities, pass->names[i], nr);
		quantities->passes[nr++] = must(strdup(pass->events));
		quantities->nr_passes = nr;
	}
	upmc_passes_close(passes);
	quantities->nr_events = quantities->nr - 1;
	for (enum usage usage = 0; usage < NR_USAGES; usage++)
		if (quantities->has_usage[usage])
			add(quantities, usage_names[usage], quantities->nr_passes - 1);
	return 0;
}

static void copy_formulas(struct quantities *quantities)
{
	const struct upmc_pair *formula = quantities->plan->formulas;
	struct upmc_pair *copy;

	if (!formula)
		return;
	quantities->formulas = must(calloc(UPMC_MAX_FORMULAS, sizeof(*copy)));
	for (copy = quantities->formulas; formula; formula = formula->next, copy++) {
		*copy = *formula;
		copy->value = with_usages(formula->value);
		if (formula->next)
			copy->next = copy + 1;
	}
}

static int make_plan(struct quantities *quantities, const char *events)
{
	char *text = with_stand_ins(events);
	int err = upmc_plan_open(&quantities->plan, text);

	free(text);
	if (!err)
		return 0;
	text = with_usages(upmc_errmsg());
	print_error("%s", text);
	free(text);
	return EXIT_FAILURE;
}

void quantities_init(struct quantities *quantities)
{
	*quantities = (struct quantities){ .nr_passes = 1 };
	add(quantities, UPMC_TIME, 0);
}

int quantities_choose(struct quantities *quantities, const char *events)
{
	const char *chosen = events ?: environment("UPMC_EVENTS");
	char usual[96];

	if (chosen && !*chosen)
		return 0;
	if (!chosen)
		snprintf(usual, sizeof(usual), "%s,task-clock,page-faults,max-rss",
			 upmc_default_events(2));
	if (make_plan(quantities, chosen ?: usual))
		return EXIT_FAILURE;
	copy_formulas(quantities);
	return divide_into_passes(quantities, chosen);
}

bool quantities_take_counters(const struct quantities *quantities)
{
	for (size_t i = 1; i <= quantities->nr_events; i++) {
		struct upmc_encoding encoding = { .size = sizeof(encoding) };

		if (upmc_event_encode(quantities->list[i].name, &encoding))
			return true;
		if (encoding.type != PERF_TYPE_SOFTWARE)
			return true;
	}
	return false;
}

void quantities_free(struct quantities *quantities)
{
	for (size_t i = 0; i < quantities->nr_passes; i++)
		free(quantities->passes[i]);
	for (const struct upmc_pair *pair = quantities->formulas; pair; pair = pair->next)
		free((char *)pair->value);
	free(quantities->formulas);
	free(quantities->left_out);
	upmc_plan_close(quantities->plan);
}
