// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Runs 20 million instructions under a set of two events. Fails on a loss or a wrong count. */
#include <stdio.h>
#include <unistd.h>

#include "machine.h"
#include "workload.h"

#define PARTS 8
#define ROUNDS 10000

int main(void)
{
	const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	uint64_t counts[2];
	int err = upmc_open(&set, "instructions,branches", &opts);

	for (int i = 0; !err && i < PARTS; i++) {
		pin_thread(0, i % 2);
		err = measure_spin(set, ROUNDS, counts, 2);
		if (!err && (counts[0] != ROUNDS * SPIN_LENGTH || counts[1] != ROUNDS)) {
			fprintf(stderr, "a wrong count in part %d\n", i);
			return 1;
		}
	}
	if (err)
		fprintf(stderr, "%s\n", upmc_errmsg());
	return !!err;
}
