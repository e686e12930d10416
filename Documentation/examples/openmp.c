// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A region counts only its own thread, so each thread of a team enters one. Build with -fopenmp,
 * and afterwards run: upmc report upmc-results
 */
#include <stdio.h>

#include <upmc.h>

#define ROWS 600

int main(void)
{
	double sum = 0;

#pragma omp parallel num_threads(3) reduction(+ : sum)
	{
		upmc_region_begin("triangle");
		/* Later rows are longer. Without nowait, waiting for them would count as work. */
#pragma omp for schedule(static) nowait
		for (int row = 1; row <= ROWS; row++) {
			for (int column = 1; column <= row; column++)
				sum += (double)column / row;
		}
		upmc_region_end("triangle");
	}
	printf("%.0f\n", sum);
	return 0;
}
