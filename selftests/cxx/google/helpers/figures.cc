// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Prints what the arithmetic behind upmc::counters makes of given samples.
#include <cstdio>
#include <cstring>

#include <upmc/google_benchmark/figures.hpp>
#include <upmc/google_benchmark/team.hpp>
#include <upmc/events.h>

using namespace upmc::detail;

// Ten iterations of 30 cycles or 10 ns. The calls add 8 instructions to each, and no time.
static const std::vector<quantity> run = { { "cycles", true, 700, 400, 460 },
					   { "instructions", false, 380, 200, 280 },
					   { "branches", false, 70, 30, 50 },
					   { UPMC_TIME, true, 600, 500, 520 } };

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "counts")) {
		for (const quantity &counted : run)
			printf("%g\n", count_of(counted) / 10);
		printf("%g\n", count_of({ "cycles", true, 390, 400, 460 }));
	} else if (!strcmp(argv[1], "formulas")) {
		for (int i = 2; i < argc; i++)
			printf("%g\n", value_of(argv[i], run, 10));
	} else if (!strcmp(argv[1], "costs")) {
		std::vector<double> counts(24, 30);

		counts.insert(counts.end(), 8, 40);
		counts.push_back(9000);
		printf("%g %g\n", cost_of_interval(counts, true), cost_of_interval(counts, false));
	} else if (!strcmp(argv[1], "shares")) {
		printf("%g %g %g\n", uncounted_percent({ 1, 5 }, { 2, 9 }),
		       uncounted_percent({ 1, 5 }, { 2, 6.04 }),
		       uncounted_percent({ 0, 0 }, { 10e-6, 60e-6 }));
	} else {
		for (int i = 2; i < argc; i++)
			printf("%d\n", upmc_event_overlaps(argv[i]));
	}
	return 0;
}
