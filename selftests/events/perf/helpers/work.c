// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * With an argument, it runs a million instructions. Without, it spends 100 ms in user mode, 50 ms
 * mostly in the kernel, and 300 ms asleep.
 */
#include <time.h>
#include <unistd.h>

#include "workload.h"

static long long cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long long start;

	if (argc > 1) {
		spin(4000);
		return 0;
	}
	spin(400000);
	start = cpu_ns();
	while (cpu_ns() - start < 50000000)
		;
	return usleep(300000);
}
