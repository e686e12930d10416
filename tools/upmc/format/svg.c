// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Draws the charts that output.h describes. */
#include <math.h>
#include <string.h>

#include "format/writer.h"

#define WIDTH 540.0
#define WIDE 1100.0
#define LEFT 60.0 /* room for the labels of an axis */
#define ROW 22.0
#define BINS 48
#define MAX_TICKS 64
#define LETTER 6.8 /* about the width of a letter */

/* These can be told apart with any kind of colour vision, on white and on black. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
				       "#e69f00", "#56b4e9", "#888888" };

struct axis {
	double low, high; /* values */
	double from, to; /* pixels */
	bool log;
};

#define NEW_AXIS(from, to)                           \
	{                                            \
		INFINITY, -INFINITY, from, to, false \
	}

static double at(const json_t *array, size_t i)
{
	return json_number_value(json_array_get(array, i));
}

static double member(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static void include(struct axis *axis, double value)
{
	axis->low = fmin(axis->low, value);
	axis->high = fmax(axis->high, value);
}

/* A range of more than a factor of 8 gets a logarithmic scale. */
static void settle(struct axis *axis)
{
	if (!(axis->high > axis->low)) {
		axis->low -= fmax(fabs(axis->low) / 10, 1e-3);
		axis->high += fmax(fabs(axis->high) / 10, 1e-3);
	}
	axis->log = axis->low > 0 && axis->high > 8 * axis->low;
}

/* Gives the pixel at which @value lies. */
static double place(const struct axis *axis, double value)
{
	double share;

	if (axis->log)
		share = log(value / axis->low) / log(axis->high / axis->low);
	else
		share = (value - axis->low) / (axis->high - axis->low);
	return axis->from + share * (axis->to - axis->from);
}

static void put_label(double x, double y, const char *anchor, const char *text)
{
	printf("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
	put_html(text);
	puts("</text>");
}

/* The lines of an axis, which cross the other one from the pixel @start to @end. */
struct grid {
	const struct axis *axis;
	bool upright;
	double start, end;
};

static void put_tick(const struct grid *grid, double value)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	double pixel = place(grid->axis, value);
	int thousands = 0;
	char text[32];

	if (!(value >= grid->axis->low && value <= grid->axis->high))
		return;
	if (fabs(value) >= 1e4)
		thousands = (int)fmin(log10(fabs(value)) / 3, 6);
	/* Adding 0 turns -0 into 0. */
	snprintf(text, sizeof(text), "%.5g%s", value / pow(1000, thousands) + 0,
		 prefixes[thousands]);
	if (grid->upright) {
		printf("<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", pixel, grid->start,
		       grid->end);
		put_label(pixel, grid->end + 15, "middle", text);
	} else {
		printf("<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", grid->start, pixel,
		       grid->end);
		put_label(grid->start - 6, pixel + 4, "end", text);
	}
}

/* The step is 1, 2 or 5 times a power of ten. */
static void put_linear_ticks(const struct grid *grid)
{
	double range = grid->axis->high - grid->axis->low, step = pow(10, floor(log10(range / 3)));

	if (range / step > 15)
		step *= 5;
	else if (range / step > 6)
		step *= 2;
	for (int i = 0; i < MAX_TICKS; i++)
		put_tick(grid, (ceil(grid->axis->low / step) + i) * step);
}

/* Each power of ten has a tick, and if they are few, so has three times each. */
static void put_log_ticks(const struct grid *grid)
{
	const struct axis *axis = grid->axis;

	for (int i = 0; i < MAX_TICKS / 2; i++) {
		double decade = pow(10, floor(log10(axis->low)) + i);

		put_tick(grid, decade);
		if (axis->high <= 3000 * axis->low)
			put_tick(grid, 3 * decade);
	}
}

static void put_grid(const struct axis *axis, bool upright, double start, double end)
{
	const struct grid grid = { axis, upright, start, end };

	if (axis->log)
		put_log_ticks(&grid);
	else
		put_linear_ticks(&grid);
}

static void open_svg(double width, double height)
{
	printf("<svg role=\"img\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n",
	       width, height, width, height);
}

static void put_curves(const json_t *all)
{
	struct axis x = NEW_AXIS(LEFT, WIDTH - 20), y = NEW_AXIS(260, 12);
	const json_t *curve, *point;
	size_t i, j;

	json_array_foreach(all, i, curve) {
		json_array_foreach(json_object_get(curve, "points"), j, point) {
			include(&x, at(point, 0));
			include(&y, at(point, 1));
		}
	}
	settle(&x);
	settle(&y);
	open_svg(WIDTH, 290 + 18 * (double)json_array_size(all));
	put_grid(&x, true, y.to, y.from);
	put_grid(&y, false, x.from, x.to);
	json_array_foreach(all, i, curve) {
		const char *colour = colours[i % ARRAY_SIZE(colours)];
		double key = 294 + 18 * (double)i;

		printf("<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\" d=\"M%.0f %.0fh20",
		       colour, i < ARRAY_SIZE(colours) ? "none" : "5 3", LEFT, key);
		json_array_foreach(json_object_get(curve, "points"), j, point)
			printf("%c%.1f %.1f", j ? 'L' : 'M', place(&x, at(point, 0)),
			       place(&y, at(point, 1)));
		puts("\"/>");
		json_array_foreach(json_object_get(curve, "points"), j, point)
			printf("<circle r=\"3.5\" fill=\"%s\" cx=\"%.1f\" cy=\"%.1f\"><title>%.0f: %.6g</title></circle>\n",
			       colour, place(&x, at(point, 0)), place(&y, at(point, 1)),
			       at(point, 0), at(point, 1));
		put_label(LEFT + 28, key + 4, "start", text_of(curve, "name"));
	}
}

/* The heights are logarithmic, so that a single slow sample shows beside thousands of usual ones. */
static void put_histogram(const json_t *samples)
{
	struct axis x = NEW_AXIS(20, WIDTH * 0.6 - 20);
	double bins[BINS] = { 0 }, fullest = 1, width = (x.to - x.from) / BINS;

	for (size_t i = 0; i < json_array_size(samples); i++)
		include(&x, at(samples, i));
	settle(&x);
	for (size_t i = 0; i < json_array_size(samples); i++) {
		size_t bin = (size_t)fmin((place(&x, at(samples, i)) - x.from) / width, BINS - 1);

		bins[bin]++;
		fullest = fmax(fullest, bins[bin]);
	}
	open_svg(WIDTH * 0.6, 105);
	put_grid(&x, true, 5, 85);
	for (int i = 0; i < BINS; i++) {
		double height = 80 * log1p(bins[i]) / log1p(fullest);

		if (bins[i] > 0)
			printf("<rect fill=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"><title>%.0f of the samples</title></rect>\n",
			       colours[0], x.from + i * width, 85 - height, width - 0.5, height,
			       bins[i]);
	}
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

static void put_intervals(const json_t *items)
{
	struct axis x = { -1, 1, WIDE * 0.3, WIDE * 0.75, false };
	double bottom = ROW * (double)json_array_size(items) + 5;
	const json_t *item;
	size_t i;

	json_array_foreach(items, i, item) {
		include(&x, member(item, "low"));
		include(&x, member(item, "high"));
	}
	open_svg(WIDE * 0.78, bottom + 22);
	put_grid(&x, true, 5, bottom);
	printf("<path stroke=\"currentColor\" d=\"M%.1f 5V%.1f\"/>\n", place(&x, 0), bottom);
	json_array_foreach(items, i, item) {
		const char *colour = colour_of(member(item, "verdict"));
		double y = ROW * ((double)i + 0.5) + 5;

		put_label(x.from - 12, y + 4, "end", text_of(item, "name"));
		printf("<path stroke=\"%s\" stroke-width=\"3\" d=\"M%.1f %.1fH%.1f\"/>", colour,
		       place(&x, member(item, "low")), y, place(&x, member(item, "high")));
		printf("<circle r=\"5\" fill=\"%s\" cx=\"%.1f\" cy=\"%.1f\"><title>%+.2f%%</title></circle>\n",
		       colour, place(&x, member(item, "value")), y, member(item, "value"));
	}
}

/* A label is in a box of its own, which clips it. */
static void put_boxes(const json_t *boxes)
{
	const json_t *box;
	double depth = 0;
	size_t i;

	json_array_foreach(boxes, i, box)
		depth = fmax(depth, member(box, "depth"));
	open_svg(WIDE, ROW * (depth + 1));
	json_array_foreach(boxes, i, box) {
		double width = WIDE * member(box, "share");

		printf("<svg x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"><rect width=\"100%%\" height=\"100%%\" fill=\"%s\"><title>",
		       WIDE * member(box, "start"), ROW * member(box, "depth"),
		       fmax(width - 1, 0.5), ROW - 1, colours[(int)member(box, "depth") % 3]);
		put_html(text_of(box, "name"));
		printf(": %.1f%%</title></rect><text class=\"label\" x=\"4\" y=\"15\">",
		       100 * member(box, "share"));
		put_html(width > 3 * LETTER ? text_of(box, "name") : "");
		puts("</text></svg>");
	}
}

void put_chart(const json_t *chart)
{
	static const struct {
		const char *key;
		void (*put)(const json_t *data);
	} kinds[] = { { "curves", put_curves },
		      { "histogram", put_histogram },
		      { "intervals", put_intervals },
		      { "boxes", put_boxes } };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (json_object_get(chart, kinds[i].key))
			kinds[i].put(json_object_get(chart, kinds[i].key));
	puts("</svg>");
}
