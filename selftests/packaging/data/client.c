// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* C and C++ at once: says whether the events of its argument advance. */
#include <stdio.h>

#include <upmc.h>

int main(int argc, char **argv)
{
	uint64_t before, after;
	struct upmc_set *set;

	if (upmc_open(&set, argc > 1 ? argv[1] : "cycles,instructions", NULL) ||
	    upmc_read(set, &before, 1) || printf("%s ", upmc_event_name(set, 0)) < 0 ||
	    upmc_read(set, &after, 1)) {
		fprintf(stderr, "%s\n", upmc_errmsg());
		return 1;
	}
	puts(after > before ? "advanced" : "stood still");
	upmc_close(set);
	return 0;
}
