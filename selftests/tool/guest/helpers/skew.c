// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A preloaded library that stands in for a faulty PMU: it scales one event of each perf group that
 * is read, by SKEW_PERCENT. SKEW_EVENT is its position. Only upmc's back end reads groups.
 */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HEADER_WORDS 3
#ifdef __riscv
#define NR_EVENTS 5 /* with the sentinel and two guards */
#else
#define NR_EVENTS 3 /* with the sentinel */
#endif

/* It takes six arguments, as the real one does, however many it was given. */
__attribute__((no_sanitize("address")))
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall"), arg[6], length;
	uint64_t *words;
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		arg[i] = va_arg(args, long);
	va_end(args);
	length = real(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
	words = (uint64_t *)arg[1];
	if (number == SYS_read && length == (HEADER_WORDS + NR_EVENTS) * sizeof(*words) &&
	    words[0] == NR_EVENTS) {
		words += HEADER_WORDS + strtoul(getenv("SKEW_EVENT") ?: "0", NULL, 10);
		*words = *words * strtoul(getenv("SKEW_PERCENT") ?: "100", NULL, 10) / 100;
	}
	return length;
}
