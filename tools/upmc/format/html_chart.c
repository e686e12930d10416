// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Draws the charts that output.h describes. Places are in percent and nothing is scaled, so a chart
 * takes the width that there is, and its labels keep their size.
 */
#include <string.h>
#include <sys/param.h>

#include "format/axis.h"
#include "format/html.h"
#include "text/quantity.h"
#include "text/unit.h"

#define BINS 48

/* These can be told apart with any kind of colour vision, on white and on black. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
				       "#e69f00", "#56b4e9", "#888888" };

static double at(const json_t *array, size_t i)
{
	return json_number_value(json_array_get(array, i));
}

static double member(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

/* The y of SVG runs downwards. */
static double from_top(const struct axis *y, double value)
{
	return 100 - axis_place(y, value);
}

static void put_upright_line(const char *class, double x)
{
	printf("<line class=\"%s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>", class, x, x);
}

static void put_x_grid(const struct axis *x)
{
	for (size_t i = 0; i < x->nr_ticks; i++)
		put_upright_line("grid", axis_place(x, x->ticks[i].value));
}

static void put_x_labels(const struct axis *x)
{
	for (size_t i = 0; i < x->nr_ticks; i++)
		printf("<text class=\"x\" x=\"%.2f%%\" y=\"100%%\" dy=\"1.3em\">%s</text>\n",
		       axis_place(x, x->ticks[i].value), x->ticks[i].label);
}

static void put_y_axis(const struct axis *y)
{
	for (size_t i = 0; i < y->nr_ticks; i++) {
		double top = from_top(y, y->ticks[i].value);

		printf("<line class=\"grid\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>", top, top);
		printf("<text class=\"y\" x=\"-8\" y=\"%.2f%%\" dy=\".35em\">%s</text>\n", top,
		       y->ticks[i].label);
	}
}

static size_t widest_label(const struct axis *axis)
{
	size_t widest = 0;

	for (size_t i = 0; i < axis->nr_ticks; i++)
		widest = MAX(widest, strlen(axis->ticks[i].label));
	return widest;
}

/* Curves are dashed once the colours have run out. */
static void start_stroke(size_t curve)
{
	printf("<g class=\"curve\" color=\"%s\"", colours[curve % ARRAY_SIZE(colours)]);
	if (curve >= ARRAY_SIZE(colours))
		fputs(" stroke-dasharray=\"5 3\"", stdout);
	putchar('>');
}

static void put_points(const json_t *points, const struct axis *x, const struct axis *y,
		       const char *quantity)
{
	double last_left = 0, last_top = 0;
	char amount[UPMC_FIGURE_SIZE];
	const json_t *point;
	size_t i;

	json_array_foreach(points, i, point) {
		double left = axis_place(x, at(point, 0)), top = from_top(y, at(point, 1));

		if (i > 0)
			printf("<line x1=\"%.2f%%\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>",
			       last_left, last_top, left, top);
		upmc_format_amount(amount, at(point, 1), upmc_unit_for(quantity, at(point, 1)));
		printf("<circle r=\"3.5\" cx=\"%.2f%%\" cy=\"%.2f%%\"><title>%.0f: %s</title></circle>\n",
		       left, top, at(point, 0), amount);
		last_left = left;
		last_top = top;
	}
}

static void put_legend(const json_t *curves)
{
	const json_t *curve;
	size_t i;

	json_array_foreach(curves, i, curve) {
		fputs("<div class=\"legend\"><svg>", stdout);
		start_stroke(i);
		fputs("<line x2=\"100%\" y1=\"50%\" y2=\"50%\"/></g></svg>", stdout);
		put_html(text_of(curve, "name"));
		puts("</div>");
	}
}

static void put_curves(const json_t *curves, const char *quantity)
{
	struct axis x = EMPTY_AXIS, y = EMPTY_AXIS;
	const json_t *curve, *point;
	size_t i, j;

	json_array_foreach(curves, i, curve) {
		json_array_foreach(json_object_get(curve, "points"), j, point) {
			axis_include(&x, at(point, 0));
			axis_include(&y, at(point, 1));
		}
	}
	y.is_time = upmc_counts_nanoseconds(quantity);
	axis_settle(&y);
	axis_settle(&x);
	axis_thin_out(&x);

	printf("<svg class=\"plot\" role=\"img\" style=\"--label:%zu\">\n", widest_label(&y));
	put_x_grid(&x);
	put_x_labels(&x);
	put_y_axis(&y);
	json_array_foreach(curves, i, curve) {
		start_stroke(i);
		put_points(json_object_get(curve, "points"), &x, &y, quantity);
		puts("</g>");
	}
	puts("</svg>");
	put_legend(curves);
}

/* The heights are logarithmic, so that a single slow sample shows beside thousands of usual ones. */
static void put_histogram(const json_t *samples, const char *quantity)
{
	double bins[BINS] = { 0 }, fullest = 1, width = 100.0 / BINS;
	struct axis x = EMPTY_AXIS;

	for (size_t i = 0; i < json_array_size(samples); i++)
		axis_include(&x, at(samples, i));
	x.is_time = upmc_counts_nanoseconds(quantity);
	axis_settle(&x);
	axis_thin_out(&x);
	for (size_t i = 0; i < json_array_size(samples); i++) {
		size_t bin = (size_t)fmin(axis_place(&x, at(samples, i)) / width, BINS - 1);

		bins[bin]++;
		fullest = fmax(fullest, bins[bin]);
	}

	printf("<svg class=\"plot\" role=\"img\" style=\"--label:%zu\">\n", widest_label(&x));
	put_x_grid(&x);
	put_x_labels(&x);
	for (int i = 0; i < BINS; i++) {
		double height = 100 * log1p(bins[i]) / log1p(fullest);

		if (bins[i] > 0)
			printf("<rect x=\"%.2f%%\" y=\"%.1f%%\" width=\"%.2f%%\" height=\"%.1f%%\"><title>%.0f of the samples</title></rect>\n",
			       i * width, 100 - height, 0.9 * width, height, bins[i]);
	}
	puts("</svg>");
}

/* Worse is orange, better is green, and the rest is grey. */
static const char *colour_of(double verdict)
{
	if (verdict > 0)
		return colours[1];
	if (verdict < 0)
		return colours[2];
	return colours[6];
}

static void put_interval(const json_t *item, const struct axis *x)
{
	fputs("<div>", stdout);
	put_html(text_of(item, "name"));
	fputs("</div><svg role=\"img\">", stdout);
	put_x_grid(x);
	put_upright_line("zero", axis_place(x, 0));
	printf("<g class=\"curve\" color=\"%s\"><title>%+.2f%%</title>",
	       colour_of(member(item, "verdict")), member(item, "value"));
	printf("<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"50%%\" y2=\"50%%\"/>",
	       axis_place(x, member(item, "low")), axis_place(x, member(item, "high")));
	printf("<circle r=\"5\" cx=\"%.2f%%\" cy=\"50%%\"/></g></svg>\n",
	       axis_place(x, member(item, "value")));
}

static void put_intervals(const json_t *items, const char *quantity)
{
	struct axis x = { .low = -1, .high = 1 };
	const json_t *item;
	size_t i;

	json_array_foreach(items, i, item) {
		axis_include(&x, member(item, "low"));
		axis_include(&x, member(item, "high"));
	}
	axis_settle(&x);
	axis_thin_out(&x);

	puts("<div class=\"rows\">");
	json_array_foreach(items, i, item)
		put_interval(item, &x);
	puts("<svg class=\"labels\">");
	put_x_labels(&x);
	puts("</svg></div>");
}

/* A name has one colour in all charts, so that a region can be followed from thread to thread. */
static unsigned int hue_of(const char *name)
{
	unsigned int hue = 0;

	for (; *name; name++)
		hue = (hue + (unsigned char)*name) * 137 % 359;
	return hue;
}

static void put_boxes(const json_t *boxes, const char *quantity)
{
	const json_t *box;
	double deepest = 0;
	size_t i;

	json_array_foreach(boxes, i, box)
		deepest = fmax(deepest, member(box, "depth"));
	printf("<div class=\"stack\" style=\"--levels:%.0f\">\n", deepest + 1);
	json_array_foreach(boxes, i, box) {
		const char *name = text_of(box, "name");

		printf("<div style=\"left:%.3f%%;width:%.3f%%;--depth:%.0f;--hue:%u\" title=\"",
		       100 * member(box, "start"), 100 * member(box, "share"), member(box, "depth"),
		       hue_of(name));
		put_html(name);
		fputs(": ", stdout);
		put_html(text_of(box, "amount"));
		fputs("\"><div>", stdout);
		put_html(name);
		puts("</div></div>");
	}
	puts("</div>");
}

void put_chart(const json_t *chart)
{
	static const struct {
		const char *key;
		void (*put)(const json_t *data, const char *quantity);
	} kinds[] = { { "curves", put_curves },
		      { "histogram", put_histogram },
		      { "intervals", put_intervals },
		      { "boxes", put_boxes } };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const json_t *data = json_object_get(chart, kinds[i].key);

		if (!data)
			continue;
		printf("<figure class=\"%s\"><figcaption>", kinds[i].key);
		put_html(text_of(chart, "title"));
		puts("</figcaption>");
		kinds[i].put(data, text_of(chart, "quantity"));
		puts("</figure>");
	}
}
