// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Every region call, for a build that has no library. */
#include <upmc/region.h>

int main(void)
{
	uint64_t count;
	int evaluated = 0;

	UPMC_REGION("scope");
	upmc_region_configure(0);
	upmc_region_begin(evaluated++ ? "a" : "b");
	upmc_region_end("b");
	upmc_region_stop();
	upmc_region_flush();
	return evaluated != 1 || upmc_region_set() || upmc_region_end_read("b", 0, 0) ||
	       upmc_region_read("b", &count, 1) != -ENODATA;
}
