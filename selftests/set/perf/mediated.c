// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A host whose guests have the PMU passed through refuses events that would count in them. */
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "neighbour.h"
#include "workload.h"

static unsigned int refusals;

long __real_syscall(long number, ...);
long __wrap_syscall(long number, ...);

/* No guest here can run a virtual machine, so this applies the rule of perf_event_alloc(). */
long __wrap_syscall(long number, ...)
{
	const struct perf_event_attr *attr;
	long rest[4];
	va_list args;

	va_start(args, number);
	attr = va_arg(args, const struct perf_event_attr *);
	for (size_t i = 0; i < ARRAY_SIZE(rest); i++)
		rest[i] = va_arg(args, long);
	va_end(args);
	if (number != SYS_perf_event_open || attr->type == PERF_TYPE_SOFTWARE ||
	    attr->exclude_guest)
		return __real_syscall(number, attr, rest[0], rest[1], rest[2], rest[3]);
	refusals++;
	errno = EOPNOTSUPP;
	return -1;
}

TEST(the_perf_back_end_leaves_the_guests_out)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	EXPECT_LT(0, refusals);
	ASSERT_OK(measure_spin(set, 100, counts, 2));
	EXPECT_COUNT(counts[0], 100 * SPIN_LENGTH);
}

TEST_HARNESS_MAIN
