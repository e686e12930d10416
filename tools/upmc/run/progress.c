// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <sys/param.h>
#include <unistd.h>

#include "run/progress.h"
#include "util.h"

/* Each line waits as long again as all the runs so far have taken, within these bounds. */
#define LEAST_PAUSE_NS NSEC_PER_SEC
#define MOST_PAUSE_NS (30 * NSEC_PER_SEC)

#define MOST_SECONDS 120

void show_progress(unsigned int done, unsigned int total)
{
	static uint64_t start_ns, next_ns = LEAST_PAUSE_NS;
	uint64_t now = clock_ns(CLOCK_MONOTONIC), passed_ns;
	double left;

	if (!start_ns)
		start_ns = now;
	passed_ns = now - start_ns;
	if (passed_ns < next_ns || !done || done >= total)
		return;
	next_ns = passed_ns + MIN(passed_ns, MOST_PAUSE_NS);
	/* Nobody watches a file, or a job in the background. */
	if (tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	left = (double)passed_ns / NSEC_PER_SEC / done * (total - done);
	if (left < MOST_SECONDS)
		print_error("%u of %u runs done, about %.0f s left", done, total, MAX(left, 1));
	else
		print_error("%u of %u runs done, about %.0f min left", done, total, left / 60);
}
