// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A plugin with a copy of the library of its own. */
#include <upmc.h>

void work(void);

void work(void)
{
	upmc_region_begin("plugin");
	upmc_region_end("plugin");
}
