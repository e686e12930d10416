// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The charts of a report. */
#include <string.h>

#include "output.h"
#include "report/baseline.h"
#include "report/report.h"
#include "text/unit.h"

/* A page cannot show more, and a browser would be slow with them. */
#define MAX_HISTOGRAMS 120
#define LEAST_SHARE 0.0005

/* Releases @title and @data. */
static void draw(char *title, const char *quantity, const char *kind, json_t *data)
{
	output_chart(json_pack("{so so so}", "title", json_text(title), "quantity",
			       json_text(quantity), kind, data));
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

static void draw_sweeps(const struct benchmark_list *list, const char *quantity)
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
		draw(text_printf("%s per call, by size", quantity), quantity, "curves",
		     json_incref(curves));
	json_decref(curves);
	json_decref(index);
}

void draw_benchmarks(const struct benchmark_list *list, const char *quantity)
{
	draw_sweeps(list, quantity);
	output_heading("Distributions of %s", quantity);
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
		draw(must(strdup(list->items[i]->name)), quantity, "histogram", samples);
	}
}

struct boxes {
	json_t *array;
	const struct view *view;
	size_t quantity;
	const struct scale *scale;
};

/* The caller frees it. */
static char *describe_amount(const char *quantity, double count)
{
	char figure[UPMC_FIGURE_SIZE], grouped[UPMC_FIGURE_SIZE];

	upmc_format_amount(figure, count, upmc_unit_for(quantity, count));
	return must(strdup(upmc_group_digits(figure, grouped)));
}

static double add_children(const struct boxes *boxes, const struct branch *parent, double start);

/*
 * Returns the size of the box, which is its self count and the sizes of its children. Its total may
 * be less: that lacks what other threads did within it, and the calls that are still open.
 */
static double add_box(const struct boxes *boxes, const struct branch *branch, double start)
{
	size_t before_children = json_array_size(boxes->array);
	double size = (double)branch->sums[boxes->quantity].self;
	double whole = boxes->scale->chart;
	char *amount;

	size += add_children(boxes, branch, start);
	if (size / whole < LEAST_SHARE)
		return size;
	/* As in the table, a region stays if one within it passes the filter. */
	if (json_array_size(boxes->array) == before_children &&
	    !path_passes_filter(boxes->view, branch))
		return size;
	amount = describe_amount(boxes->scale->quantity, size);
	json_array_insert_new(boxes->array, before_children,
			      json_pack("{so ss si sf sf}", "name", json_text(branch->name),
					"amount", amount, "depth", (int)branch->depth, "start",
					start / whole, "share", size / whole));
	free(amount);
	return size;
}

/* Returns the sum of their sizes. */
static double add_children(const struct boxes *boxes, const struct branch *parent, double start)
{
	double size = 0;

	for (uint32_t i = 0; i < parent->nr_children; i++)
		size += add_box(boxes, parent->children[i], start + size);
	return size;
}

void draw_tree(const struct tree *tree, size_t quantity, const struct view *view)
{
	const struct scale *scale = find_scale(&view->scales, tree->quantities[quantity]);
	struct boxes boxes = { .view = view, .quantity = quantity, .scale = scale };
	char *amount, *title;
	double size;

	if (scale->chart == 0)
		return;
	boxes.array = json_array();
	size = add_children(&boxes, tree->root, 0);
	amount = describe_amount(scale->quantity, size);
	if (size / scale->chart < 1 - LEAST_SHARE)
		title = text_printf("Regions by %s: %s, or %.1f%% of the widest chart",
				    scale->quantity, amount, 100 * size / scale->chart);
	else
		title = text_printf("Regions by %s: %s", scale->quantity, amount);
	draw(title, scale->quantity, "boxes", boxes.array);
	free(amount);
}
