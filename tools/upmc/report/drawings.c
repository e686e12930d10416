// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What a report gives to the formats that have charts or stacks. */
#include <string.h>

#include "command.h"
#include "output.h"
#include "report/report.h"

/* A page cannot show more, and a browser would be slow with them. */
#define MAX_HISTOGRAMS 120
#define LEAST_SHARE 0.0005

static json_t *title(const char *format, const char *first, const char *second)
{
	char *text;
	json_t *json;

	if (asprintf(&text, format, first, second) < 0)
		must(NULL);
	json = json_text(text);
	free(text);
	return json;
}

static void draw_sweeps(const struct benchmark_list *list, const char *name, const char *unit)
{
	json_t *by_stem = json_object(), *curves = json_array();

	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *metric = upmc_metric_find(list->items[i], name);
		const char *full = list->items[i]->name;
		char *stem = must(strndup(full, stem_length(full)));
		json_t *points = json_object_get(by_stem, stem);
		double size = strtod(full + strlen(stem) + !!full[strlen(stem)], NULL);
		size_t at = 0;

		if (full[strlen(stem)] && metric && metric->nr_samples) {
			if (!points) {
				points = json_array();
				json_object_set_new_nocheck(by_stem, stem, points);
				json_array_append_new(curves,
						      json_pack("{so sO}", "name", json_text(stem),
								"points", points));
			}
			while (at < json_array_size(points) &&
			       json_real_value(json_array_get(json_array_get(points, at), 0)) <
				       size)
				at++;
			json_array_insert_new(points, at, json_pack("[ff]", size, metric->median));
		}
		free(stem);
	}
	if (json_array_size(curves))
		output_chart(json_pack("{so sO}", "title",
				       title("%s%s per call, by size", name, unit), "curves",
				       curves));
	json_decref(curves);
	json_decref(by_stem);
}

void draw_benchmarks(const struct benchmark_list *list, const char *name)
{
	bool is_time = !strcmp(name, UPMC_TIME);

	draw_sweeps(list, name, is_time ? " (ns)" : "");
	output_heading("Distributions of %s%s", name, is_time ? " (ns)" : "");
	if (list->nr > MAX_HISTOGRAMS)
		output_line("These are the first %d benchmarks.", MAX_HISTOGRAMS);
	for (size_t i = 0; i < list->nr && i < MAX_HISTOGRAMS; i++) {
		const struct upmc_metric *metric = upmc_metric_find(list->items[i], name);
		json_t *samples;

		if (!metric || !metric->nr_samples)
			continue;
		samples = json_array();
		for (size_t j = 0; j < metric->nr_samples; j++)
			json_array_append_new(samples, json_real(metric->sorted[j]));
		output_chart(json_pack("{so so}", "title", json_text(list->items[i]->name),
				       "histogram", samples));
	}
}

struct boxes {
	json_t *array;
	size_t metric;
	double total;
	double starts[UPMC_REGION_MAX_DEPTH + 1]; /* of the next box at each depth */
};

static void add_box(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct boxes *boxes = arg;
	double share = (double)branch->sums[boxes->metric].total / boxes->total,
	       start = boxes->starts[branch->depth];

	if (share >= LEAST_SHARE)
		json_array_append_new(boxes->array,
				      json_pack("{so si sf sf}", "name", json_text(branch->name),
						"depth", (int)branch->depth, "start", start,
						"share", share));
	boxes->starts[branch->depth + 1] = start;
	boxes->starts[branch->depth] += share;
}

void draw_tree(const struct tree *tree, size_t metric)
{
	struct boxes boxes = { .metric = metric, .total = tree_total(tree, metric) };

	if (boxes.total == 0)
		return;
	boxes.array = json_array();
	tree_walk(tree, add_box, &boxes);
	output_chart(json_pack(
		"{so so}", "title",
		title("Regions by their share of %s%s", tree->thread->metrics[metric], ""), "boxes",
		boxes.array));
}

static void add_stack(const struct tree *tree, const struct branch *branch, void *metric)
{
	const char *names[UPMC_REGION_MAX_DEPTH];

	if (branch->calls)
		output_stack(names, branch_names(branch, names), branch->sums[*(int *)metric].self);
}

/* All stacks have one unit, so cycles serve only if every thread counted them. */
void output_stacks(const struct merged *merged, const struct view *view)
{
	const char *name = view->sort ?: "cycles";

	for (size_t i = 0; !view->sort && i < merged->nr_trees; i++)
		if (tree_metric(merged->trees[i], name) < 0)
			name = UPMC_TIME;
	for (size_t i = 0; i < merged->nr_trees; i++) {
		int metric = tree_metric(merged->trees[i], name);

		if (metric >= 0)
			tree_walk(merged->trees[i], add_stack, &metric);
	}
}
