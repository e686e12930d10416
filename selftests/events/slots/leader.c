// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * No emulated CPU has Intel's top-down events. This applies the rules of intel_pmu_hw_config() to
 * them, and then counts instructions in place of "slots", and branches in place of the others.
 */
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "events/pmu.h"
#include "neighbour.h"
#include "workload.h"

static bool listed;
static long slots_fd = -1;

long __real_syscall(long number, ...);
long __wrap_syscall(long number, ...);
bool __real_upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config);
bool __wrap_upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config);

bool __wrap_upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config)
{
	return !listed && __real_upmc_pmu_lacks(pmu, config);
}

long __wrap_syscall(long number, ...)
{
	struct perf_event_attr *attr, copy;
	long rest[4];
	va_list args;

	va_start(args, number);
	attr = va_arg(args, struct perf_event_attr *);
	for (size_t i = 0; i < ARRAY_SIZE(rest); i++)
		rest[i] = va_arg(args, long);
	va_end(args);
	if (number != SYS_perf_event_open || attr->type != PERF_TYPE_RAW || attr->config & 0xff)
		return __real_syscall(number, attr, rest[0], rest[1], rest[2], rest[3]);
	errno = EINVAL;
	if (attr->config == 0x400 ? (int)rest[2] != -1 : (int)rest[2] != slots_fd || slots_fd < 0)
		return -1;
	copy = *attr;
	copy.config = attr->config == 0x400 ? 0xc0 : 0xc4;
	number = __real_syscall(number, &copy, rest[0], rest[1], rest[2], rest[3]);
	slots_fd = attr->config == 0x400 ? number : slots_fd;
	return number;
}

TEST(slots_leads_wherever_the_list_has_it)
{
	struct upmc_set *set;
	uint64_t counts[3];

	listed = true;
	ASSERT_OK(upmc_open(&set, "branches,r8200,r0400", NULL));
	ASSERT_OK(measure_spin(set, 100, counts, 3));
	EXPECT_EQ(100, counts[0]);
	EXPECT_EQ(100, counts[1]);
	EXPECT_EQ(100 * SPIN_LENGTH, counts[2]);
	upmc_close(set);

	ASSERT_OK(upmc_open(&set, "r8000", NULL));
	ASSERT_OK(measure_spin(set, 100, counts, 1));
	EXPECT_EQ(100, counts[0]);
	upmc_close(set);
	EXPECT_ERROR(upmc_open(&set, "r8000:u,r0400:k", NULL), EINVAL, "same modes");
}

TEST(a_cpu_that_does_not_list_them_refuses_them)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "r8000", NULL), EOPNOTSUPP, "cannot count");
}

TEST_HARNESS_MAIN
