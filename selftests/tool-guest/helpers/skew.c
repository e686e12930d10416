// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A preloaded library that stands in for a faulty PMU: it scales one event of each perf group that
 * is read, by SKEW_PERCENT. SKEW_EVENT is its position. Only upmc's back end reads groups.
 */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HEADER_WORDS 3
#define NR_EVENTS 2

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t length = syscall(SYS_read, fd, buffer, size);
	uint64_t *words = buffer;

	if (length == (HEADER_WORDS + NR_EVENTS) * sizeof(*words) && words[0] == NR_EVENTS) {
		words += HEADER_WORDS + strtoul(getenv("SKEW_EVENT") ?: "0", NULL, 10);
		*words = *words * strtoul(getenv("SKEW_PERCENT") ?: "100", NULL, 10) / 100;
	}
	return length;
}
