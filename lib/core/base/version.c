// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <upmc.h>

const char *upmc_version(void)
{
	return UPMC_VERSION;
}
