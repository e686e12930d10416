// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counts and times the work of each batch. Afterwards, run: upmc report upmc-results */
#include <stdio.h>

#include <upmc/timer.h>

static void collatz(uint64_t n, struct upmc_counter *steps)
{
	for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
		upmc_counter_add(steps, 1);
}

int main(void)
{
	struct upmc_counter *steps;
	struct upmc_timer *timer;

	if (upmc_counter_open(&steps, "steps") || upmc_timer_open(&timer, "collatz")) {
		fprintf(stderr, "%s\n", upmc_errmsg());
		return 1;
	}
	for (uint64_t batch = 0; batch < 3; batch++) {
		struct upmc_times lap;

		upmc_timer_lap(timer, NULL);
		upmc_timer_start(timer);
		for (uint64_t n = 1; n <= 100; n++)
			collatz(100 * batch + n, steps);
		upmc_timer_stop(timer);
		upmc_timer_read(timer, &lap, NULL);
		printf("batch %d: %.1f us of CPU time\n", (int)batch, (double)lap.cpu_ns / 1e3);
	}
	return 0;
}
