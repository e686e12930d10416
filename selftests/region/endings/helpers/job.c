// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* job STEPS [REGIONS]: after so many other regions, prints the number of each step of 50 ms. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <upmc.h>

int main(int argc, char **argv)
{
	long nr_steps = strtol(argv[1], NULL, 10);
	long nr_regions = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	UPMC_REGION("job");

	for (long i = 0; i < nr_regions; i++) {
		char name[24];

		snprintf(name, sizeof(name), "%ld", i);
		UPMC_REGION(name);
	}
	for (long i = 1; i <= nr_steps; i++) {
		upmc_region_begin("step");
		usleep(50000);
		upmc_region_end("step");
		printf("%ld\n", i);
		fflush(stdout);
	}
	/* This stays in the buffer until after the library's last write. */
	puts("done");
	return 0;
}
