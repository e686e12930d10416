// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Regions, counters and timers, for people. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "chart.h"
#include "command.h"
#include "report.h"

struct layout {
	struct upmc_table table;
	int focus; /* the metric whose self, min and max are shown */
	double greatest; /* of its totals */
	bool threads, bars, notes;
};

static void format_count(char text[32], const char *metric, uint64_t count)
{
	double ns = (double)count;

	if (strcmp(metric, UPMC_TIME) != 0)
		snprintf(text, 32, "%" PRIu64, count);
	else if (ns < 1e3)
		snprintf(text, 32, "%.0f ns", ns);
	else if (ns < 1e6)
		snprintf(text, 32, "%.2f us", ns / 1e3);
	else if (ns < 1e9)
		snprintf(text, 32, "%.2f ms", ns / 1e6);
	else
		snprintf(text, 32, "%.3f s", ns / 1e9);
}

static void add_count(struct upmc_table *table, const char *metric, uint64_t count, bool known)
{
	char text[32] = "-";

	if (known)
		format_count(text, metric, count);
	upmc_table_cell(table, "%s", text);
}

static void add_notes(struct layout *layout, const struct tree *tree, const struct branch *branch)
{
	const uint64_t counts[] = { branch->lost, branch->unfinished, branch->open };
	static const char *const words[] = { "lost", "unfinished", "still open" };
	char text[192] = "", read[32];
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		if (counts[i])
			used += snprintf(text + used, sizeof(text) - used, ", %" PRIu64 " %s",
					 counts[i], words[i]);
	}
	if (branch->last_read) {
		format_count(read, tree->thread->metrics[layout->focus],
			     branch->last_read[layout->focus]);
		snprintf(text + used, sizeof(text) - used, ", last read at %s", read);
	}
	upmc_table_cell(&layout->table, "%s", text + (*text ? 2 : 0));
}

static void survey(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct layout *layout = arg;

	layout->greatest = fmax(layout->greatest, (double)branch->sums[layout->focus].total);
	layout->notes |= branch->lost || branch->unfinished || branch->open || branch->last_read;
}

static void add_columns(struct layout *layout, const struct tree *tree)
{
	struct upmc_table *table = &layout->table;
	const char *name;
	double ratio;

	upmc_table_column(table, UPMC_COLUMN_TEXT, "REGION");
	if (layout->threads)
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "THREADS");
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "CALLS");
	for (size_t i = 0; i < tree->thread->nr_metrics; i++)
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "%s", tree->thread->metrics[i]);
	for (size_t i = 0; (name = branch_ratio(tree, NULL, i, &ratio)); i++) {
		if (!isnan(ratio))
			upmc_table_column(table, UPMC_COLUMN_NUMBER, "%s", name);
	}
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "SELF %s",
			  tree->thread->metrics[layout->focus]);
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "MIN");
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "MAX");
	if (layout->bars)
		upmc_table_column(table, UPMC_COLUMN_TEXT, "%s", "");
	if (layout->notes)
		upmc_table_column(table, UPMC_COLUMN_TEXT, "NOTES");
}

static void add_branch(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct layout *layout = arg;
	struct upmc_table *table = &layout->table;
	const char *focus = tree->thread->metrics[layout->focus];
	const struct sums *sums = &branch->sums[layout->focus];
	double allowed, ratio;

	upmc_table_cell(table, "%*s%s", 2 * (int)branch->depth, "", branch->name);
	if (layout->threads)
		upmc_table_cell(table, "%" PRIu64, branch->threads);
	upmc_table_cell(table, "%" PRIu64, branch->calls);
	for (size_t i = 0; i < tree->thread->nr_metrics; i++)
		add_count(table, tree->thread->metrics[i], branch->sums[i].total, branch->calls);
	for (size_t i = 0; branch_ratio(tree, NULL, i, &allowed); i++) {
		if (isnan(allowed))
			continue;
		branch_ratio(tree, branch, i, &ratio);
		if (isnan(ratio))
			upmc_table_cell(table, "-");
		else
			upmc_table_cell(table, "%.2f", ratio);
	}
	add_count(table, focus, sums->self, branch->calls);
	add_count(table, focus, sums->min, branch->calls);
	add_count(table, focus, sums->max, branch->calls);
	if (layout->bars)
		add_bar(table, layout->greatest > 0 ? (double)sums->total / layout->greatest : 0);
	if (layout->notes)
		add_notes(layout, tree, branch);
}

static void print_line(const char *start, const char *text)
{
	fputs(start, stdout);
	upmc_put_text(stdout, text);
	putchar('\n');
}

static void print_title(const struct tree *tree)
{
	const char *rank = upmc_pair_find(tree->file->result->conditions, "rank");

	printf("Thread %" PRIu64 " (", tree->thread->tid);
	upmc_put_text(stdout, tree->thread->name);
	fputs(rank ? ") of rank " : ") of process ", stdout);
	print_line("", rank ?: condition(tree->file, "pid"));
}

void print_tree(const struct tree *tree, bool apart, const struct view *view)
{
	struct layout layout = { .threads = tree->nr_threads > 1, .bars = view->bars };

	layout.focus = tree_metric(tree, view->sort ?: "cycles");
	if (layout.focus < 0)
		layout.focus = 0;
	putchar('\n');
	if (apart)
		print_title(tree);
	if (tree->thread->note)
		print_line("Time alone was recorded: ", tree->thread->note);
	tree_walk(tree, survey, &layout);
	add_columns(&layout, tree);
	tree_walk(tree, add_branch, &layout);
	print_table(&layout.table);
	upmc_table_free(&layout.table);
	if (tree->errors) {
		printf("Refused region calls: %" PRIu64 ". ", tree->errors);
		print_line("The first: ", tree->first_error ?: "unknown");
	}
}

static void add_timer(struct upmc_table *table, const struct tally *timer)
{
	upmc_table_cell(table, "%" PRIu64, timer->starts);
	add_count(table, UPMC_TIME, timer->total.elapsed_ns, true);
	add_count(table, UPMC_TIME, timer->total.cpu_ns, true);
	add_count(table, UPMC_TIME, timer->lap.elapsed_ns, true);
	add_count(table, UPMC_TIME, timer->lap.cpu_ns, true);
}

static void print_kind(const struct merged *merged, bool timers, const char *const *headings)
{
	struct upmc_table table = { 0 };
	bool any = false;

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", *headings++);
	if (merged->apart)
		upmc_table_column(&table, UPMC_COLUMN_TEXT, "PROCESS");
	while (*headings)
		upmc_table_column(&table, UPMC_COLUMN_NUMBER, "%s", *headings++);
	for (size_t i = 0; i < merged->nr_tallies; i++) {
		const struct tally *tally = merged->tallies[i];

		if (tally->is_timer != timers)
			continue;
		any = true;
		upmc_table_cell(&table, "%s", tally->name);
		if (merged->apart)
			upmc_table_cell(&table, "%s", condition(tally->file, "pid"));
		if (timers)
			add_timer(&table, tally);
		else
			upmc_table_cell(&table, "%" PRId64, tally->value);
	}
	if (any) {
		putchar('\n');
		print_table(&table);
	}
	upmc_table_free(&table);
}

void print_tallies(const struct merged *merged)
{
	static const char *const counter[] = { "COUNTER", "VALUE", NULL };
	static const char *const timer[] = { "TIMER",	    "STARTS",  "ELAPSED", "CPU",
					     "LAP ELAPSED", "LAP CPU", NULL };

	print_kind(merged, false, counter);
	print_kind(merged, true, timer);
}
