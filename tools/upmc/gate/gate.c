// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "command.h"
#include "gate/gate.h"

static bool takes_part(const struct result_file *file)
{
	return file->result->benchmarks || (gate.regions && file->result->threads);
}

static const struct result_file *first_to_take_part(const struct results *side)
{
	for (size_t i = 0; i < side->nr; i++)
		if (takes_part(&side->files[i]))
			return &side->files[i];
	return NULL;
}

static bool same_machine(const struct result_file *first, const struct results *side)
{
	for (const struct result_file *file = side->files; file < side->files + side->nr; file++) {
		const char *key = takes_part(file) ? machine_difference(first, file) : NULL;

		if (!key)
			continue;
		print_error(
			"cannot compare different machines: %s is \"%s\" in %s and \"%s\" in %s%s",
			key, condition(first, key), first->path, condition(file, key), file->path,
			strcmp(key, "core_type") == 0 ? "; run both with the same --cpu" : "");
		return false;
	}
	return true;
}

static bool comparable(const struct results sides[NR_SIDES], char *const names[NR_SIDES])
{
	static const char *const keys[] = { "kernel", "governor", "smt", "backend", "emulator" };
	const struct result_file *old = first_to_take_part(&sides[OLD]);
	const struct result_file *new = first_to_take_part(&sides[NEW]);

	if (!old || !new) {
		print_error("cannot compare: %s holds no benchmarks%s", names[old ? NEW : OLD],
			    gate.regions ? " or regions" : "");
		return false;
	}
	if (!same_machine(old, &sides[OLD]) || !same_machine(old, &sides[NEW]))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(condition(old, keys[i]), condition(new, keys[i])) != 0)
			print_error("warning: %s changed from %s to %s", keys[i],
				    condition(old, keys[i]), condition(new, keys[i]));
	}
	return true;
}

static bool has_cycles(const struct result_file *file)
{
	const struct upmc_thread *thread = file->result->threads;

	if (file->result->benchmarks)
		return upmc_metric_find(file->result->benchmarks, "cycles");
	for (size_t i = 0; i < thread->nr_metrics; i++)
		if (!strcmp(thread->metrics[i], "cycles"))
			return true;
	return false;
}

static const char *spelling_in(const struct upmc_result *result, const char *name)
{
	const struct upmc_metric *metric =
		result->benchmarks ? upmc_metric_find(result->benchmarks, name) : NULL;

	for (size_t i = 0; result->threads && i < result->threads->nr_metrics; i++)
		if (!strcasecmp(result->threads->metrics[i], name))
			return result->threads->metrics[i];
	for (const struct upmc_pair *formula = result->formulas; formula; formula = formula->next)
		if (!strcasecmp(formula->key, name))
			return formula->key;
	return metric ? metric->name : name;
}

static void settle_criteria(const struct results *old)
{
	const struct result_file *file = first_to_take_part(old);

	if (!gate.metrics_given && (!gate.nr_criteria || isfinite(gate.usual.threshold)))
		parse_metrics(!file || has_cycles(file) ? "cycles" : UPMC_TIME);
	for (size_t i = 0; i < gate.nr_criteria; i++) {
		struct criterion *criterion = &gate.criteria[i];
		char *typed = criterion->metric;

		criterion->metric = must(strdup(file ? spelling_in(file->result, typed) : typed));
		free(typed);
		if (isnan(criterion->threshold))
			criterion->threshold = gate.usual.threshold;
	}
}

struct tallies {
	size_t regressions, incomparable, compared;
};

static void explain(const struct criterion *criterion, const struct tallies *tally,
		    const char *kind)
{
	if (tally->regressions)
		print_error("%s %s by more than %g%% in %zu of %zu %ss", criterion->metric,
			    criterion->more_is_better ? "fell" : "rose", criterion->threshold,
			    tally->regressions, tally->compared, kind);
	if (tally->incomparable)
		print_error("cannot compare %s in %zu of %zu %ss", criterion->metric,
			    tally->incomparable, tally->compared, kind);
}

static int compare_all(const struct subjects *all)
{
	struct tallies *tallies = must(calloc(gate.nr_criteria, sizeof(*tallies))), sum = { 0 };
	const char *kind = all->nr ? all->items[0]->kind : NULL;
	json_t *rows = json_array();
	int status;

	for (size_t i = 0; i < all->nr * gate.nr_criteria; i++) {
		const struct subject *subject = all->items[i / gate.nr_criteria];
		const struct criterion *criterion = &gate.criteria[i % gate.nr_criteria];
		struct tallies *const both[] = { &tallies[i % gate.nr_criteria], &sum };
		struct comparison item = compare(subject, criterion);

		for (size_t j = 0; j < ARRAY_SIZE(both); j++) {
			both[j]->regressions += item.verdict == VERDICT_REGRESSION;
			both[j]->incomparable += item.verdict == VERDICT_INCOMPARABLE;
			both[j]->compared += item.verdict != VERDICT_ADDED;
		}
		kind = kind && !strcmp(kind, subject->kind) ? kind : NULL;
		json_array_append_new(rows, describe_comparison(subject, criterion, &item));
	}
	/* A regression is certain, so it is not hidden behind what could not be compared. */
	status = sum.regressions		   ? EXIT_REGRESSION :
		 sum.incomparable || !sum.compared ? EXIT_INCOMPARABLE :
						     EXIT_SUCCESS;
	output_members(json_pack("{si}", "status", status));
	output_comparisons(rows, gate.nr_criteria == 1 ? gate.criteria->metric : NULL, kind);
	for (size_t i = 0; i < gate.nr_criteria; i++)
		explain(&gate.criteria[i], &tallies[i], kind ?: "result");
	json_decref(rows);
	free(tallies);
	return status;
}

int run_gate(const struct results sides[NR_SIDES], char *const names[NR_SIDES])
{
	const regex_t *filter = gate.filter ? &gate.regex : NULL;
	struct subjects all = { 0 };
	bool can_compare;
	int status;

	gate.regions |= !first_to_take_part(&sides[OLD]);
	settle_criteria(&sides[OLD]);
	can_compare = comparable(sides, names);
	for (enum side side = OLD; can_compare && side < NR_SIDES; side++) {
		add_benchmarks(&all, side, &sides[side], filter);
		if (gate.regions)
			add_regions(&all, side, &sides[side], filter);
	}
	pair_commands(&all);
	if (can_compare && filter && !all.nr)
		print_error("cannot compare: no name matches \"%s\"", gate.filter);
	if (!output_is_plain_text())
		output_heading("%s against %s", names[NEW], names[OLD]);
	status = compare_all(&all);
	subjects_free(&all);
	return status;
}
