// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* With "count", measures a loop through a new set. Otherwise reads a counter without one. */
#include <string.h>

#include "workload.h"

int main(int argc, char **argv)
{
	struct upmc_set *set;
	uint64_t count;

	if (argc < 2 || strcmp(argv[1], "count")) {
		bare_read();
		return 0;
	}
	return upmc_open(&set, "instructions", NULL) || strcmp(upmc_backend(set), "module") ||
	       measure_spin(set, 1000, &count, 1) || !count_matches(count, 1000 * SPIN_LENGTH);
}
