// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opens an event list, and prints the library's last message. */
#include <stdio.h>

#include <upmc.h>

int main(int argc, char **argv)
{
	struct upmc_set *set;

	upmc_open(&set, argv[argc - 1], NULL);
	return puts(upmc_errmsg()) < 0;
}
