// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* hold set|pinned COMMAND: runs COMMAND beside a set, or beside pinned events that fill CPU 0. */
#include <stdlib.h>
#include <string.h>

#include <upmc.h>

#include "machine.h"
#include "neighbour.h"

int main(int argc, char **argv)
{
	struct upmc_set *set;

	if (argc != 3 || pin_thread(0, 0))
		return 2;
	if (!strcmp(argv[1], "set") && upmc_open(&set, "instructions,instructions", NULL))
		return 2;
	for (int i = 0; !strcmp(argv[1], "pinned") && i < 32; i++)
		neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	return system(argv[2]) != 0; /* NOLINT(cert-env33-c) */
}
