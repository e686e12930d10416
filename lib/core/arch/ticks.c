// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The timestamp counter and its frequency. */
#include <pthread.h>

#include <upmc/ticks.h>

#include "arch/arch.h"

#define CALIBRATION_NS 2000000

/* A claimed frequency this near to the measured one is the more exact of the two. */
#define TOLERANCE 0.005

static uint64_t hz = NSEC_PER_SEC;

uint64_t upmc_ticks_now(void)
{
	if (upmc_arch_has_ticks())
		return upmc_arch_ticks();
	return upmc_clock_ns(CLOCK_MONOTONIC_RAW);
}

/*
 * Reads the counter and the clock at one instant. The quickest try is one that nothing interrupted.
 */
static void read_both(uint64_t *ticks, uint64_t *ns)
{
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < 8; i++) {
		uint64_t before = upmc_ticks_now();
		uint64_t now = upmc_clock_ns(CLOCK_MONOTONIC_RAW);
		uint64_t width = upmc_ticks_now() - before;

		if (width <= best) {
			best = width;
			*ticks = before + width / 2;
			*ns = now;
		}
	}
}

static double measure_hz(void)
{
	uint64_t ticks[2] = { 0 }, ns[2] = { 0 };

	read_both(&ticks[0], &ns[0]);
	do {
		nanosleep(&(struct timespec){ .tv_nsec = CALIBRATION_NS }, NULL);
		read_both(&ticks[1], &ns[1]);
	} while (ns[1] - ns[0] < CALIBRATION_NS);
	return (double)(ticks[1] - ticks[0]) * NSEC_PER_SEC / (double)(ns[1] - ns[0]);
}

/* Some boards' firmware leaves the frequency register wrong, or at zero. */
static void calibrate(void)
{
	double claimed = (double)upmc_arch_ticks_hz();
	double measured = measure_hz();

	if (claimed > measured * (1 - TOLERANCE) && claimed < measured * (1 + TOLERANCE))
		hz = (uint64_t)claimed;
	else
		hz = (uint64_t)measured;
	/* Callers divide by it. */
	if (!hz)
		hz = 1;
}

uint64_t upmc_ticks_hz(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (upmc_arch_has_ticks())
		pthread_once(&once, calibrate);
	return hz;
}
