// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The charts of a report. */
#include <string.h>

#include "output.h"
#include "report/baseline.h"
#include "report/report.h"

/* A page cannot show more, and a browser would be slow with them. */
#define MAX_HISTOGRAMS 120
#define LEAST_SHARE 0.0005

/* Releases @title and @data. */
static void draw(char *title, const char *kind, json_t *data)
{
	output_chart(json_pack("{so so}", "title", json_text(title), kind, data));
	free(title);
}

/* Gives the points of the curve @stem, which it adds to @curves and @index if it is new. */
static json_t *points_of(json_t *curves, json_t *index, const char *stem)
{
	json_t *points = json_object_get(index, stem);

	if (points)
		return points;
	points = json_array();
	json_object_set_new_nocheck(index, stem, points);
	json_array_append_new(curves,
			      json_pack("{so sO}", "name", json_text(stem), "points", points));
	return points;
}

/* Keeps the points in the order of their x. */
static void add_point(json_t *points, double x, double y)
{
	const json_t *point;
	size_t i;

	json_array_foreach(points, i, point)
		if (json_real_value(json_array_get(point, 0)) >= x)
			break;
	json_array_insert_new(points, i, json_pack("[ff]", x, y));
}

static void draw_sweeps(const struct benchmark_list *list, const char *quantity, const char *unit)
{
	json_t *index = json_object(), *curves = json_array();

	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *series = find_samples(list->items[i], quantity);
		const char *name = list->items[i]->name;
		size_t length = stem_length(name);
		char *stem;

		if (!series || name[length] != '/')
			continue;
		stem = must(strndup(name, length));
		add_point(points_of(curves, index, stem), strtod(name + length + 1, NULL),
			  series->median);
		free(stem);
	}
	if (json_array_size(curves))
		draw(text_printf("%s%s per call, by size", quantity, unit), "curves",
		     json_incref(curves));
	json_decref(curves);
	json_decref(index);
}

void draw_benchmarks(const struct benchmark_list *list, const char *quantity)
{
	const char *unit = strcmp(quantity, UPMC_TIME) ? "" : " (ns)";

	draw_sweeps(list, quantity, unit);
	output_heading("Distributions of %s%s", quantity, unit);
	if (list->nr > MAX_HISTOGRAMS)
		output_line("These are the first %d benchmarks.", MAX_HISTOGRAMS);
	for (size_t i = 0; i < list->nr && i < MAX_HISTOGRAMS; i++) {
		const struct upmc_metric *series = find_samples(list->items[i], quantity);
		json_t *samples;

		if (!series)
			continue;
		samples = json_array();
		for (size_t j = 0; j < series->nr_samples; j++)
			json_array_append_new(samples, json_real(series->sorted[j]));
		draw(must(strdup(list->items[i]->name)), "histogram", samples);
	}
}

struct boxes {
	json_t *array;
	size_t quantity;
	double total;
	double starts[UPMC_REGION_MAX_DEPTH + 1]; /* of the next box at each depth */
};

static void add_box(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct boxes *boxes = arg;
	double share = (double)branch->sums[boxes->quantity].total / boxes->total;
	double start = boxes->starts[branch->depth];

	if (share >= LEAST_SHARE)
		json_array_append_new(boxes->array,
				      json_pack("{so si sf sf}", "name", json_text(branch->name),
						"depth", (int)branch->depth, "start", start,
						"share", share));
	boxes->starts[branch->depth + 1] = start;
	boxes->starts[branch->depth] += share;
}

void draw_tree(const struct tree *tree, size_t quantity)
{
	struct boxes boxes = { .quantity = quantity, .total = tree_total(tree, quantity) };

	if (boxes.total == 0)
		return;
	boxes.array = json_array();
	tree_walk(tree, add_box, &boxes);
	draw(text_printf("Regions by their share of %s", tree->quantities[quantity]), "boxes",
	     boxes.array);
}
