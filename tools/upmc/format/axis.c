// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "format/axis.h"
#include "text/unit.h"
#include "util.h"

#define LOGARITHMIC_FROM 8 /* the ratio of the ends */
#define PHONE_WIDTH 40 /* of a chart, in characters */

void axis_include(struct axis *axis, double value)
{
	axis->low = fmin(axis->low, value);
	axis->high = fmax(axis->high, value);
}

double axis_place(const struct axis *axis, double value)
{
	if (axis->is_logarithmic)
		return 100 * log(value / axis->low) / log(axis->high / axis->low);
	return 100 * (value - axis->low) / (axis->high - axis->low);
}

/* Four digits are read at a glance, and need no prefix. */
static struct upmc_unit unit_of_count(double count)
{
	static const struct upmc_unit prefixes[] = { { "E", 1e18 }, { "P", 1e15 }, { "T", 1e12 },
						     { "G", 1e9 },  { "M", 1e6 },  { "k", 1e3 } };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (count >= prefixes[i].size && count >= 1e4)
			return prefixes[i];
	return (struct upmc_unit){ "", 1 };
}

/* Its label is in the unit that suits @typical. */
static void add_tick(struct axis *axis, double value, double typical)
{
	struct upmc_unit unit = unit_of_count(typical);
	const char *space = "";
	struct tick *tick;

	if (!(value >= axis->low && value <= axis->high) || axis->nr_ticks == MAX_TICKS)
		return;
	if (axis->is_time) {
		unit = upmc_time_unit(typical);
		space = " ";
	}
	tick = &axis->ticks[axis->nr_ticks++];
	tick->value = value;
	/* Adding 0 turns -0 into 0. */
	snprintf(tick->label, sizeof(tick->label), "%.12g%s%s", value / unit.size + 0, space,
		 unit.name);
}

/* The step is 1, 2 or 5 times a power of ten. */
static void add_linear_ticks(struct axis *axis)
{
	double range = axis->high - axis->low, step = pow(10, floor(log10(range / 3)));

	if (range / step > 15)
		step *= 5;
	else if (range / step > 6)
		step *= 2;
	for (int i = 0; i < MAX_TICKS; i++)
		add_tick(axis, (ceil(axis->low / step) + i) * step, axis->high);
}

/* Each power of ten has a tick, and if they are few, so has three times each. */
static void add_logarithmic_ticks(struct axis *axis)
{
	for (int i = 0; i < MAX_TICKS; i++) {
		double decade = pow(10, floor(log10(axis->low)) + i);

		add_tick(axis, decade, decade);
		if (axis->high <= 1000 * axis->low)
			add_tick(axis, 3 * decade, 3 * decade);
	}
}

void axis_settle(struct axis *axis)
{
	if (!(axis->high > axis->low)) {
		axis->low -= fmax(fabs(axis->low) / 10, 1e-3);
		axis->high += fmax(fabs(axis->high) / 10, 1e-3);
	}
	axis->is_logarithmic = axis->low > 0 && axis->high > LOGARITHMIC_FROM * axis->low;
	if (axis->is_logarithmic)
		add_logarithmic_ticks(axis);
	else
		add_linear_ticks(axis);
}

void axis_thin_out(struct axis *axis)
{
	size_t widest = 0, first = 0, kept = 0, stride;
	double apart;

	if (axis->nr_ticks < 2)
		return;
	for (size_t i = 0; i < axis->nr_ticks; i++)
		widest = MAX(widest, strlen(axis->ticks[i].label));
	apart = axis_place(axis, axis->ticks[1].value) - axis_place(axis, axis->ticks[0].value);
	stride = (size_t)ceil(fmin((double)(widest + 1) / (apart / 100 * PHONE_WIDTH), MAX_TICKS));

	/* Changes are read against 0, so that stays. */
	for (size_t i = 0; i < axis->nr_ticks; i++)
		if (axis->ticks[i].value == 0)
			first = i % stride;
	for (size_t i = first; i < axis->nr_ticks; i += stride)
		axis->ticks[kept++] = axis->ticks[i];
	axis->nr_ticks = kept;
}
