// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/gate.h"
#include "results/method.h"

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
		const char *key = machine_difference(first, file);

		if (!key || !takes_part(file))
			continue;
		print_error(
			"cannot compare different machines: %s is \"%s\" in %s and \"%s\" in %s%s",
			key, condition(first, key), first->path, condition(file, key), file->path,
			strcmp(key, "core_type") == 0 ? "; run both with the same --cpu" : "");
		return false;
	}
	return true;
}

static const struct result_file *find_file(const struct results sides[NR_SIDES],
					   bool (*wanted)(const struct result_file *file))
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < sides[side].nr; i++) {
			const struct result_file *file = &sides[side].files[i];

			if (takes_part(file) && wanted(file))
				return file;
		}
	}
	return NULL;
}

static bool may_mix_core_types(const struct result_file *file)
{
	return !has_core_type(file) || mixes_core_types(file);
}

/* Work that needs all the cores can never keep to one type, so that is no reason to refuse it. */
static void warn_of_core_types(const struct results sides[NR_SIDES])
{
	const struct result_file *file = find_file(sides, may_mix_core_types);

	if (file)
		print_error(
			"warning: core_type is \"%s\" in %s, so a change may come from where the work ran; pin it with --cpu or taskset",
			condition(file, "core_type"), file->path);
}

static bool comparable(const struct results sides[NR_SIDES], char *const names[NR_SIDES])
{
	static const char *const keys[] = { "kernel", "governor", "smt", "backend", "emulator" };
	const struct result_file *old = first_to_take_part(&sides[OLD]);
	const struct result_file *new = first_to_take_part(&sides[NEW]);
	/* An unknown core type matches any other, so the files are held against a known one. */
	const struct result_file *model = find_file(sides, has_core_type) ?: old;

	if (!old || !new) {
		print_error("cannot compare: %s holds no benchmarks%s", names[old ? NEW : OLD],
			    gate.regions ? " or regions" : "");
		return false;
	}
	if (!same_machine(model, &sides[OLD]) || !same_machine(model, &sides[NEW]))
		return false;
	warn_of_core_types(sides);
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
	const struct upmc_thread *thread = result->threads;

	if (thread) {
		for (size_t i = 0; i < thread->nr_metrics; i++)
			if (!strcasecmp(thread->metrics[i], name))
				return thread->metrics[i];
	}
	for (const struct upmc_pair *formula = result->formulas; formula; formula = formula->next)
		if (!strcasecmp(formula->key, name))
			return formula->key;
	if (result->benchmarks) {
		const struct upmc_metric *series = upmc_metric_find(result->benchmarks, name);

		if (series)
			return series->name;
	}
	return name;
}

/* Adds the default criterion if it is needed, and gives each its threshold and OLD's spelling. */
static void settle_criteria(const struct results *old)
{
	const struct result_file *file = first_to_take_part(old);

	if (!gate.names_given && (!gate.nr_criteria || isfinite(gate.usual.threshold)))
		parse_names(!file || has_cycles(file) ? "cycles" : UPMC_TIME);
	for (size_t i = 0; i < gate.nr_criteria; i++) {
		struct criterion *criterion = &gate.criteria[i];
		char *typed = criterion->name;

		if (isnan(criterion->threshold))
			criterion->threshold = gate.usual.threshold;
		if (!file)
			continue;
		criterion->name = must(strdup(spelling_in(file->result, typed)));
		free(typed);
	}
}

/* How many comparisons had these verdicts. */
struct score {
	size_t regressions, incomparable;
	size_t compared; /* all but those that NEW added */
};

static void count_verdict(struct score *score, enum verdict verdict)
{
	if (verdict == VERDICT_REGRESSION)
		score->regressions++;
	if (verdict == VERDICT_INCOMPARABLE)
		score->incomparable++;
	if (verdict != VERDICT_ADDED)
		score->compared++;
}

static int exit_status(const struct score *score)
{
	/* A regression is certain, so it is not hidden behind what could not be compared. */
	if (score->regressions)
		return EXIT_REGRESSION;
	if (score->incomparable || !score->compared)
		return EXIT_INCOMPARABLE;
	return EXIT_SUCCESS;
}

static void explain(const struct criterion *criterion, const struct score *score, const char *kind)
{
	if (score->regressions)
		print_error("%s %s by more than %g%% in %zu of %zu %ss", criterion->name,
			    criterion->more_is_better ? "fell" : "rose", criterion->threshold,
			    score->regressions, score->compared, kind);
	if (score->incomparable)
		print_error("cannot compare %s in %zu of %zu %ss", criterion->name,
			    score->incomparable, score->compared, kind);
}

/* Gives the kind that all subjects have, or NULL. */
static const char *common_kind(const struct subjects *all)
{
	if (!all->nr)
		return NULL;
	for (size_t i = 1; i < all->nr; i++)
		if (strcmp(all->items[i]->kind, all->items[0]->kind) != 0)
			return NULL;
	return all->items[0]->kind;
}

static int compare_all(const struct subjects *all)
{
	struct score *scores = must(calloc(gate.nr_criteria, sizeof(*scores))), overall = { 0 };
	const char *kind = common_kind(all);
	json_t *rows = json_array();
	int status;

	for (size_t i = 0; i < all->nr; i++) {
		for (size_t j = 0; j < gate.nr_criteria; j++) {
			const struct criterion *criterion = &gate.criteria[j];
			struct comparison item = compare(all->items[i], criterion);

			count_verdict(&scores[j], item.verdict);
			count_verdict(&overall, item.verdict);
			json_array_append_new(rows,
					      describe_comparison(all->items[i], criterion, &item));
		}
	}
	status = exit_status(&overall);
	output_members(json_pack("{si}", "status", status));
	output_comparisons(rows, gate.nr_criteria == 1 ? gate.criteria->name : NULL, kind);
	for (size_t i = 0; i < gate.nr_criteria; i++)
		explain(&gate.criteria[i], &scores[i], kind ?: "result");
	json_decref(rows);
	free(scores);
	return status;
}

static void gather_subjects(struct subjects *all, const struct results sides[NR_SIDES])
{
	const regex_t *filter = gate.filter ? &gate.regex : NULL;

	for (enum side side = OLD; side < NR_SIDES; side++) {
		add_benchmarks(all, side, &sides[side], filter);
		if (gate.regions)
			add_regions(all, side, &sides[side], filter);
	}
	pair_commands(all);
	if (unify_methods(all))
		print_error(
			"note: runs from before upmc 1.2.0 get the runner's loop back in time and cycles, and so differ from their own reports");
	if (filter && !all->nr)
		print_error("cannot compare: no name matches \"%s\"", gate.filter);
}

static int judge(const struct results sides[NR_SIDES], char *const names[NR_SIDES])
{
	struct subjects all = { 0 };
	int status;

	if (!first_to_take_part(&sides[OLD]))
		gate.regions = true;
	settle_criteria(&sides[OLD]);
	if (comparable(sides, names))
		gather_subjects(&all, sides);
	output_title("%s against %s", names[NEW], names[OLD]);
	status = compare_all(&all);
	subjects_free(&all);
	return status;
}

int run_gate(char *const paths[NR_SIDES], char *const names[NR_SIDES])
{
	struct results sides[NR_SIDES] = { 0 };
	int status = EXIT_UNREADABLE;

	for (enum side side = OLD; side < NR_SIDES; side++)
		if (!results_add(&sides[side], paths[side]))
			goto out;
	status = judge(sides, names);
out:
	results_free(&sides[OLD]);
	results_free(&sides[NEW]);
	return status;
}
