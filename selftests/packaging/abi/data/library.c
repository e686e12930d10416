// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Two of libupmc's signatures, for the compatibility check to be tried on. */
#include <upmc.h>

int upmc_open(struct upmc_set **set, const char *events, const struct upmc_opts *opts)
{
	return 0;
}

void upmc_close(struct upmc_set *set)
{
}
