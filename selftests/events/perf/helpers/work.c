// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * With an argument, it runs a million instructions. Without, it spends 100 ms in user mode, 50 ms
 * in the kernel, and 300 ms asleep.
 */
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

static long long cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/*
 * The kernel charges a whole tick to the mode that it interrupts. The calls are long, so that next
 * to no tick falls between two of them.
 */
static int stay_in_kernel(long long ns)
{
	static char bytes[1 << 16];
	long long start = cpu_ns();

	while (cpu_ns() - start < ns)
		if (getrandom(bytes, sizeof(bytes), GRND_INSECURE) < 0)
			return -1;
	return 0;
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		spin(4000);
		return 0;
	}
	spin(400000);
	if (stay_in_kernel(50000000))
		return 1;
	return usleep(300000);
}
