// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counts the cycles and instructions of a piece of code with a bare set. */
#include <inttypes.h>
#include <stdio.h>

#include <upmc.h>

int main(void)
{
	uint64_t before[2], after[2];
	volatile uint64_t sum = 0;
	struct upmc_set *set;

	if (upmc_open(&set, "cycles,instructions", NULL) || upmc_read(set, before, 2))
		goto fail;
	for (int i = 0; i < 1000; i++)
		sum += i;
	if (upmc_read(set, after, 2))
		goto fail;

	printf("%" PRIu64 " cycles, %" PRIu64 " instructions (%s)\n", after[0] - before[0],
	       after[1] - before[1], upmc_backend(set));
	upmc_close(set);
	return 0;
fail:
	fprintf(stderr, "%s\n", upmc_errmsg());
	upmc_close(set);
	return 1;
}
