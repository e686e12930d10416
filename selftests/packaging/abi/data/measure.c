// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Makes each call that belongs inside a measurement for the first time, between two lines. */
#include <stdio.h>

#include <upmc.h>
#include <upmc/ticks.h>
#include <upmc/timer.h>

int main(void)
{
	struct upmc_timer *timer;
	struct upmc_set *set;
	char name[] = "inner";
	uint64_t value;
	int err;

	if (upmc_open(&set, "ticks", NULL) || upmc_timer_open(&timer, "timer") ||
	    upmc_region_begin("outer"))
		return 1;
	fputs("begin\n", stderr);
	err = upmc_read(set, &value, 1) || upmc_stop(set) || upmc_start(set) || upmc_reset(set) ||
	      upmc_timer_start(timer) || upmc_timer_stop(timer) || upmc_region_begin(name) ||
	      upmc_region_end(name) || upmc_region_end("outer") || !upmc_ticks_now();
	upmc_switches(set);
#ifdef UPMC_REGION /* 1.0.0 lacks it */
	{
		UPMC_REGION("scope");
	}
#endif
	fputs("end\n", stderr);
	return err;
}
