// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdio.h>

#include <upmc.h>

int main(void)
{
	return puts(upmc_version()) < 0;
}
