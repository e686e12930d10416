/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The axis of a chart: its range, its scale and its ticks. */
#ifndef UPMC_TOOL_FORMAT_AXIS_H
#define UPMC_TOOL_FORMAT_AXIS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define MAX_TICKS 32

struct tick {
	double value;
	char label[32];
};

struct axis {
	double low, high;
	bool is_time; /* its values are nanoseconds */

	/* axis_settle() fills in the rest. */
	bool is_logarithmic;
	struct tick ticks[MAX_TICKS];
	size_t nr_ticks;
};

#define EMPTY_AXIS ((struct axis){ .low = INFINITY, .high = -INFINITY })

void axis_include(struct axis *axis, double value);

/* Chooses the scale and the ticks, once all values are included. */
void axis_settle(struct axis *axis);

/* Leaves so few ticks that their labels fit side by side on a phone. */
void axis_thin_out(struct axis *axis);

/* Gives how far along the axis @value lies, in percent. */
double axis_place(const struct axis *axis, double value);

#endif /* UPMC_TOOL_FORMAT_AXIS_H */
