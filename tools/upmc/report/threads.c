// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * What each thread counted in the regions that several threads ran. A thread has a line and not a
 * column, so the table is narrow however many they are, and their bars stand below each other.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/chart.h"
#include "report/counts.h"
#include "report/report.h"

#define MAX_REGIONS 20
/* Of a larger team, the busiest and the least busy are shown, and one line for all between. */
#define NR_BUSIEST 4
#define NR_IDLEST 3
#define MAX_LINES (NR_BUSIEST + 1 + NR_IDLEST)
#define MAX_PATH_LENGTH 28

/* A thread goes by its rank and its number in that, which are the same in each run. */
struct line {
	const struct member *member;
	size_t number;
	size_t nr_threads; /* if above 1, the line has the mean of so many */
	uint64_t calls, count;
};

struct shared_region {
	const struct branch *branch;
	size_t position; /* in the order of the tree */
	uint64_t total;
	struct line *lines;
	size_t nr_lines;
};

struct thread_table {
	struct upmc_table table;
	const struct tree *tree;
	const struct view *view;
	size_t focus;
	struct shared_region *regions;
	size_t nr_regions;
	double greatest; /* of any line */
	bool ranks, ids; /* it has these columns */
};

/* Whether several threads of one run ran it. */
static bool is_shared(const struct tree *tree, const struct branch *branch)
{
	for (const struct part *part = branch->parts; part && part->next; part = part->next) {
		size_t one = part->member, other = part->next->member;

		if (one != other && tree->members[one].run == tree->members[other].run)
			return true;
	}
	return false;
}

static void list_region(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct thread_table *out = arg;
	size_t nr = out->nr_regions;

	if (!branch->calls || !is_shared(tree, branch) || !path_passes_filter(out->view, branch))
		return;
	out->regions = grow(out->regions, nr, sizeof(*out->regions));
	out->regions[nr] = (struct shared_region){ .branch = branch,
						   .position = nr,
						   .total = branch->sums[out->focus].total };
	out->nr_regions++;
}

static int by_position(const void *a, const void *b)
{
	return ORDER(((const struct shared_region *)a)->position,
		     ((const struct shared_region *)b)->position);
}

static int by_total(const void *first, const void *second)
{
	const struct shared_region *a = first, *b = second;

	if (a->total != b->total)
		return ORDER(b->total, a->total);
	return by_position(a, b);
}

static void keep_greatest(struct thread_table *out)
{
	qsort(out->regions, out->nr_regions, sizeof(*out->regions), by_total);
	out->nr_regions = MAX_REGIONS;
	qsort(out->regions, out->nr_regions, sizeof(*out->regions), by_position);
}

static int by_thread(const void *first, const void *second)
{
	const struct line *a = first, *b = second;

	if (a->member->rank != b->member->rank)
		return ORDER(a->member->rank, b->member->rank);
	return ORDER(a->number, b->number);
}

static int by_count(const void *first, const void *second)
{
	const struct line *a = first, *b = second;

	if (a->count != b->count)
		return ORDER(b->count, a->count);
	return by_thread(a, b);
}

static struct line *new_line(const struct tree *tree, struct shared_region *region,
			     const struct part *part)
{
	const struct member *member = &tree->members[part->member];

	region->lines = grow(region->lines, region->nr_lines, sizeof(*region->lines));
	region->lines[region->nr_lines] = (struct line){
		.member = member, .number = part->member - member->first_in_rank, .nr_threads = 1
	};
	return &region->lines[region->nr_lines++];
}

/* As in the imbalance, a thread that ran only a region around this one counts as zero. */
static void list_parts(const struct thread_table *out, struct shared_region *region)
{
	for (const struct part *part = region->branch->parts; part; part = part->next) {
		struct line *line = new_line(out->tree, region, part);

		line->calls = part->region->calls;
		line->count = part_total(part, out->focus);
	}
	for (const struct branch *around = region->branch->parent; around; around = around->parent)
		for (const struct part *part = around->parts; part; part = part->next)
			new_line(out->tree, region, part);
}

static void add_up_each_thread(struct shared_region *region)
{
	struct line *lines = region->lines, *last = lines;

	qsort(lines, region->nr_lines, sizeof(*lines), by_thread);
	for (size_t i = 1; i < region->nr_lines; i++) {
		if (by_thread(last, &lines[i])) {
			*++last = lines[i];
		} else {
			last->calls += lines[i].calls;
			last->count += lines[i].count;
		}
	}
	region->nr_lines = last + 1 - lines;
}

static uint64_t rounded_mean(uint64_t sum, size_t nr)
{
	return sum / nr + (sum % nr + nr / 2) / nr;
}

/* The lines are in falling order. */
static void fold_the_middle(struct shared_region *region)
{
	size_t nr = region->nr_lines - NR_BUSIEST - NR_IDLEST;
	struct line *middle = &region->lines[NR_BUSIEST];
	uint64_t calls = 0, count = 0;

	for (size_t i = 0; i < nr; i++) {
		calls += middle[i].calls;
		count += middle[i].count;
	}
	*middle = (struct line){ .nr_threads = nr,
				 .calls = rounded_mean(calls, nr),
				 .count = rounded_mean(count, nr) };
	memmove(middle + 1, middle + nr, NR_IDLEST * sizeof(*middle));
	region->nr_lines = MAX_LINES;
}

static void make_lines(struct thread_table *out, struct shared_region *region)
{
	list_parts(out, region);
	add_up_each_thread(region);
	if (out->view->sort || region->nr_lines > MAX_LINES)
		qsort(region->lines, region->nr_lines, sizeof(*region->lines), by_count);
	if (region->nr_lines > MAX_LINES)
		fold_the_middle(region);
	for (size_t i = 0; i < region->nr_lines; i++)
		out->greatest = fmax(out->greatest, (double)region->lines[i].count);
}

/* A long path loses its outermost names. */
static void add_path(struct upmc_table *table, const struct branch *branch)
{
	char *path = branch_path(branch);
	size_t length = strlen(path), cut = 0;

	for (const struct branch *around = branch->parent; around->parent;
	     around = around->parent) {
		char *start = branch_path(around);
		size_t end = strlen(start);

		free(start);
		if (cut && length - end > MAX_PATH_LENGTH)
			break;
		cut = end;
	}
	if (length > MAX_PATH_LENGTH && cut > strlen("..."))
		upmc_table_cell(table, "...%s", path + cut);
	else
		upmc_table_cell(table, "%s", path);
	free(path);
}

static void add_thread(struct thread_table *out, const struct line *line)
{
	if (out->ranks)
		upmc_table_cell(&out->table, "%" PRId32, line->member->rank);
	upmc_table_cell(&out->table, "%zu", line->number);
	if (out->ids)
		upmc_table_cell(&out->table, "%" PRIu64, line->member->thread->tid);
}

static void add_mean(struct thread_table *out, const struct line *line)
{
	if (out->ranks)
		upmc_table_blank(&out->table);
	upmc_table_cell(&out->table, "mean of %zu", line->nr_threads);
	if (out->ids)
		upmc_table_blank(&out->table);
}

static void add_lines(struct thread_table *out, const struct shared_region *region)
{
	struct upmc_table *table = &out->table;

	for (size_t i = 0; i < region->nr_lines; i++) {
		const struct line *line = &region->lines[i];

		if (i == 0)
			add_path(table, region->branch);
		else
			upmc_table_blank(table);
		if (line->nr_threads > 1)
			add_mean(out, line);
		else
			add_thread(out, line);
		upmc_table_cell(table, "%" PRIu64, line->calls);
		add_count(table, out->tree->quantities[out->focus], line->count);
		if (out->view->bars)
			add_bar(table, (double)line->count, out->greatest);
	}
}

static void add_columns(struct thread_table *out)
{
	const struct tree *tree = out->tree;
	struct upmc_table *table = &out->table;

	for (size_t i = 0; i < tree->nr_threads; i++)
		if (tree->members[i].rank != tree->members->rank)
			out->ranks = true;
	out->ids = tree->members->run == tree->members[tree->nr_threads - 1].run;

	upmc_table_column(table, UPMC_COLUMN_TEXT, "REGION");
	if (out->ranks)
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "RANK");
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "THREAD");
	if (out->ids)
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "TID");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "CALLS");
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s", tree->quantities[out->focus]);
	if (out->view->bars)
		upmc_table_column(table, UPMC_COLUMN_TEXT, "%s", "");
}

void output_threads(const struct tree *tree, size_t focus, const struct view *view)
{
	struct thread_table out = { .tree = tree, .view = view, .focus = focus };
	size_t nr_shared;

	tree_walk(tree, list_region, &out);
	nr_shared = out.nr_regions;
	if (!nr_shared)
		return;
	if (nr_shared > MAX_REGIONS)
		keep_greatest(&out);
	for (size_t i = 0; i < out.nr_regions; i++)
		make_lines(&out, &out.regions[i]);
	add_columns(&out);
	for (size_t i = 0; i < out.nr_regions; i++) {
		add_lines(&out, &out.regions[i]);
		free(out.regions[i].lines);
	}
	free(out.regions);

	output_gap();
	output_title("Regions by thread");
	output_table(&out.table);
	if (!out.ids)
		output_line("Threads of the same number are added up over the runs.");
	if (nr_shared > MAX_REGIONS)
		output_line("These are the greatest %d of %zu regions. Use --filter for others.",
			    MAX_REGIONS, nr_shared);
}
