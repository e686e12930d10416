// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Preloaded, it writes a line to the descriptor 9 for each perf event that a program asks for.
 * With SPY_GRANTS_ALL the kernel gets a dummy event instead, so that perf never tries a second one.
 */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#define LOG 9

static void note(const struct perf_event_attr *attr)
{
	dprintf(LOG, "%u %llx %llx %llx %d %d %d %d %d %d %d\n", attr->type, attr->config,
		attr->config1, attr->config2, !attr->exclude_user, !attr->exclude_kernel,
		!attr->exclude_hv, !attr->exclude_host, !attr->exclude_guest, !attr->exclude_idle,
		attr->exclusive);
}

long syscall(long number, ...);

long syscall(long number, ...)
{
	long (*real)(long number, ...) = dlsym(RTLD_NEXT, "syscall");
	const struct perf_event_attr *wanted;
	struct perf_event_attr dummy;
	long args[6];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	if (number != SYS_perf_event_open)
		return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);

	wanted = (const struct perf_event_attr *)args[0];
	note(wanted);
	if (!getenv("SPY_GRANTS_ALL"))
		return real(number, wanted, args[1], args[2], args[3], args[4]);
	dummy = (struct perf_event_attr){ .size = sizeof(dummy),
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_DUMMY,
					  .read_format = wanted->read_format };
	return real(number, &dummy, args[1], args[2], args[3], args[4]);
}
