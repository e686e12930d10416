// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Succeeds if the event that it is given counts a loop. */
#include <stdio.h>

#include "workload.h"

int main(int argc, char **argv)
{
	struct upmc_set *set;
	uint64_t count;

	if (upmc_open(&set, argv[1], NULL) || measure_spin(set, 100000, &count, 1)) {
		fprintf(stderr, "%s\n", upmc_errmsg());
		return 1;
	}
	return !count;
}
