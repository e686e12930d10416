// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The tree of regions, for people. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "output.h"
#include "report/caveats.h"
#include "report/chart.h"
#include "report/counts.h"
#include "report/report.h"
#include "text/benchmarks.h"
#include "text/number.h"

/* Why one metric has no value in some regions. These lines follow the table. */
struct explanation {
	char last[UPMC_REASON_SIZE]; /* the reason that was given last */
	char **lines;
	size_t nr_lines;
};

struct tree_table {
	struct upmc_table table;
	const struct view *view;
	struct upmc_choice choice;
	size_t columns[MAX_QUANTITIES],
		nr_columns; /* the quantities that are shown, in their order */
	size_t focus; /* the quantity that the columns from SELF on are about */
	const struct scale *scale; /* of that quantity */
	struct derived_list derived; /* those that are shown have a column */
	struct explanation *explanations; /* one for each of @derived */
	bool threads, notes; /* it has these columns */
};

static bool shows_derived(const struct tree_table *out, size_t position)
{
	return upmc_shows_derived(&out->choice, &out->derived.items[position]);
}

/* Nothing is known of a region until one of its calls has ended. */
static void add_sum(struct upmc_table *table, const struct branch *branch, const char *quantity,
		    uint64_t count)
{
	if (branch->calls)
		add_count(table, quantity, count);
	else
		upmc_table_cell(table, "-");
}

static double if_measured(const struct branch *branch, double value)
{
	if (!branch->calls)
		return NAN;
	return value;
}

static void add_notes(struct tree_table *out, const struct tree *tree, const struct branch *branch)
{
	const uint64_t counts[] = { branch->lost, branch->unfinished, branch->open,
				    branch->in_coroutine };
	static const char *const words[] = { "lost", "unfinished", "still open",
					     "in a coroutine, may include other work" };
	char text[384] = "", read[UPMC_FIGURE_SIZE];
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		if (counts[i])
			used += snprintf(text + used, sizeof(text) - used, ", %" PRIu64 " %s",
					 counts[i], words[i]);
	}
	if (branch->is_gathered)
		used += snprintf(text + used, sizeof(text) - used, ", joined from several places");
	if (branch->last_read) {
		format_count(read, tree->quantities[out->focus], branch->last_read[out->focus]);
		snprintf(text + used, sizeof(text) - used, ", last read at %s", read);
	}
	upmc_table_cell(&out->table, "%s", text + strspn(text, ", "));
}

static void survey(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct tree_table *out = arg;

	if (branch->lost || branch->unfinished || branch->open || branch->in_coroutine ||
	    branch->is_gathered || branch->last_read)
		out->notes = true;
}

static void add_columns(struct tree_table *out, const struct tree *tree)
{
	struct upmc_table *table = &out->table;

	upmc_table_column(table, UPMC_COLUMN_TEXT, "REGION");
	if (out->threads)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "THREADS");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "CALLS");
	for (size_t i = 0; i < out->nr_columns; i++)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s",
				  tree->quantities[out->columns[i]]);
	for (size_t i = 0; i < out->derived.nr; i++)
		if (shows_derived(out, i))
			upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s",
					  out->derived.items[i].name);
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "SELF %s", tree->quantities[out->focus]);
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "MIN");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "MAX");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "SHARE");
	if (out->threads)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "IMBALANCE");
	if (tree->has_ranks)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "OF RANKS");
	if (out->view->bars)
		upmc_table_column(table, UPMC_COLUMN_TEXT, "%s", "");
	if (out->notes)
		upmc_table_column(table, UPMC_COLUMN_TEXT, "NOTES");
}

/* Regions mostly share their reason, so it is given again only where it changes. */
static void explain(struct explanation *explanation, const struct upmc_derived *metric,
		    const struct branch *branch)
{
	if (!branch->calls || !*metric->reason || !strcmp(metric->reason, explanation->last))
		return;
	memcpy(explanation->last, metric->reason, sizeof(explanation->last));
	explanation->lines = grow(explanation->lines, explanation->nr_lines, sizeof(char *));
	explanation->lines[explanation->nr_lines++] = text_printf(
		"%s has no value in \"%s\": %s", metric->name, branch->name, metric->reason);
}

static void add_region(const struct region_row *row, void *arg)
{
	const struct branch *branch = row->branch;
	const struct tree *tree = row->tree;
	struct tree_table *out = arg;
	struct upmc_table *table = &out->table;
	const char *focus = tree->quantities[out->focus];
	const struct sums *sums = &branch->sums[out->focus];
	const struct shares *shares = &row->shares[out->focus];

	upmc_table_nested(table, branch->depth, branch->name);
	if (out->threads)
		upmc_table_cell(table, "%" PRIu32, branch->threads);
	upmc_table_cell(table, "%" PRIu64, branch->calls);
	for (size_t i = 0; i < out->nr_columns; i++) {
		size_t quantity = out->columns[i];

		add_sum(table, branch, tree->quantities[quantity], branch->sums[quantity].total);
	}
	for (size_t i = 0; i < out->derived.nr; i++)
		if (shows_derived(out, i))
			upmc_table_derived(table, if_measured(branch, row->derived.items[i].value));
	add_sum(table, branch, focus, sums->self);
	add_sum(table, branch, focus, sums->min);
	add_sum(table, branch, focus, sums->max);
	upmc_table_percent(table, if_measured(branch, shares->of_total));
	if (out->threads)
		upmc_table_percent(table, shares->thread_imbalance);
	if (tree->has_ranks)
		upmc_table_percent(table, shares->rank_imbalance);
	if (out->view->bars)
		add_bar(table, (double)sums->total, out->scale->bar);
	if (out->notes)
		add_notes(out, tree, branch);
	for (size_t i = 0; i < out->derived.nr; i++)
		if (shows_quantity(out->view, out->derived.items[i].name))
			explain(&out->explanations[i], &row->derived.items[i], branch);
}

static void output_explanations(struct tree_table *out)
{
	for (size_t i = 0; i < out->derived.nr; i++) {
		struct explanation *explanation = &out->explanations[i];

		for (size_t line = 0; line < explanation->nr_lines; line++) {
			output_line("%s", explanation->lines[line]);
			free(explanation->lines[line]);
		}
		free(explanation->lines);
	}
	free(out->explanations);
}

static void introduce_thread(const struct tree *tree)
{
	const char *rank = upmc_pair_find(tree->file->result->conditions, "rank");

	output_heading("Thread %" PRIu64 " (%s) of %s %s", tree->thread->tid, tree->thread->name,
		       rank ? "rank" : "process", rank ?: condition(tree->file, "pid"));
}

void output_tree(const struct tree *tree, bool apart, const struct view *view)
{
	struct tree_table out = { .view = view, .threads = tree->nr_threads > 1 };

	out.choice = choice_for(view, tree->file);
	out.nr_columns = upmc_order_quantities(out.columns, &out.choice, tree->quantities,
					       tree->nr_quantities);
	out.focus = upmc_focus(&out.choice, tree->quantities, tree->nr_quantities);
	out.scale = find_scale(&view->scales, tree->quantities[out.focus]);
	out.derived = derive_tree(tree);
	output_gap();
	if (apart)
		introduce_thread(tree);
	if (tree->thread->note)
		output_line("Time alone was recorded: %s", tree->thread->note);
	if (view->charts)
		draw_tree(tree, out.focus, view);
	walk_shown(tree, view, survey, &out);
	out.explanations = must(calloc(out.derived.nr + 1, sizeof(*out.explanations)));
	add_columns(&out, tree);
	for_each_region(tree, view, add_region, &out);
	output_table(&out.table);
	if (tree->has_joined)
		tell_of_joining(output_line);
	output_explanations(&out);
	free(out.derived.items);
	if (tree->errors)
		output_line("Refused region calls: %" PRIu64 ". The first: %s", tree->errors,
			    tree->first_error ?: "unknown");
	output_threads(tree, out.focus, view);
}
