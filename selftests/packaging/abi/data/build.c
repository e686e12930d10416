// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints the build ID that this program's results have. */
#include <upmc/result.h>

int main(void)
{
	struct upmc_result *result;

	if (upmc_result_snapshot(&result))
		return 1;
	return puts(upmc_pair_find(result->conditions, "build") ?: "none") < 0;
}
