// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A preloaded library that stands in for a busy machine. It holds up a process that asks to die
 * with its parent, until that parent has died, and writes a "w" when the wait begins. LATE_PROCESS
 * says which: 1 is the first that asks, 2 its child, and so on.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static long countdown;

static __attribute__((constructor)) void choose_process(void)
{
	countdown = strtol(getenv("LATE_PROCESS") ?: "0", NULL, 10);
}

static void outlive_parent(void)
{
	pid_t parent = getppid();

	if (write(STDOUT_FILENO, "w", 1) != 1)
		abort();
	while (getppid() == parent)
		usleep(1000);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int prctl(int option, ...)
{
	unsigned long arg[4];
	va_list args;

	va_start(args, option);
	for (int i = 0; i < 4; i++)
		arg[i] = va_arg(args, unsigned long);
	va_end(args);
	if (option == PR_SET_PDEATHSIG && --countdown == 0)
		outlive_parent();
	return (int)syscall(SYS_prctl, option, arg[0], arg[1], arg[2], arg[3]);
}
