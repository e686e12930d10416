// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The functions of a profile, for people. */
#include <math.h>

#include "output.h"
#include "report/chart.h"
#include "report/report.h"
#include "results/profile.h"
#include "text/number.h"

struct profile_table {
	struct upmc_table table;
	bool bars;
};

static void add_function(const struct tree *tree, const struct branch *branch, void *arg)
{
	const struct branch *top = branch->depth ? branch->parent : branch;
	double total = sampled_total(tree, branch), whole = sampled_total(tree, top);
	struct profile_table *out = arg;

	upmc_table_nested(&out->table, branch->depth, branch->name);
	upmc_table_figure(&out->table, round(total / (double)branch->calls));
	upmc_table_percent(&out->table, 100 * total / whole);
	upmc_table_figure(&out->table, round(total / period_of(tree)));
	if (out->bars)
		add_bar(&out->table, total, whole);
}

void output_profile(const struct tree *tree, const struct view *view)
{
	struct profile_table out = { .bars = view->bars };

	output_conditions(tree->file->result);
	output_gap();
	upmc_table_column(&out.table, UPMC_COLUMN_TEXT, "FUNCTION");
	if (profiles_benchmarks(tree->file))
		upmc_table_column(&out.table, UPMC_COLUMN_FIGURE, PROFILE_EVENT " PER CALL");
	else
		upmc_table_column(&out.table, UPMC_COLUMN_FIGURE, PROFILE_EVENT);
	upmc_table_column(&out.table, UPMC_COLUMN_FIGURE, "SHARE");
	upmc_table_column(&out.table, UPMC_COLUMN_FIGURE, "SAMPLES");
	if (out.bars)
		upmc_table_column(&out.table, UPMC_COLUMN_TEXT, "%s", "");
	walk_shown(tree, view, add_function, &out);
	output_table(&out.table);
}
