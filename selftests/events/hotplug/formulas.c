// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The choice of a formula follows the CPUs that come and go while a process runs. */
#include <kselftest_harness.h>

#include <upmc/metrics.h>

#include "events/metrics/metric_file.h"
#include "events/table.h"
#include "machine.h"
#include "workload.h"

/* With CPU 1, either SMT takes the formula away, or its event cannot be bound to a core type. */
#define METRICS "[!smt]\nalone = cycles\n"

static int plan_error(void)
{
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, "x = alone");

	upmc_plan_close(plan);
	return err;
}

static int set_up(void)
{
	use_file(METRICS);
	return pin_thread(0, 0);
}

TEST(a_cpu_that_goes_is_noticed)
{
	ASSERT_OK(set_up());
	EXPECT_EQ(-EOPNOTSUPP, plan_error());
	ASSERT_OK(set_cpu_online(1, false));
	EXPECT_EQ(0, plan_error());
	ASSERT_OK(set_cpu_online(1, true));
}

TEST(a_cpu_that_comes_is_noticed)
{
	ASSERT_OK(set_up());
	ASSERT_OK(set_cpu_online(1, false));
	EXPECT_EQ(0, plan_error());
	ASSERT_OK(set_cpu_online(1, true));
	EXPECT_EQ(-EOPNOTSUPP, plan_error());
}

static unsigned int nr_examinations;

/* The linker sends the library's calls through this. */
typeof(upmc_cpu_id) __real_upmc_cpu_id, __wrap_upmc_cpu_id;

void __wrap_upmc_cpu_id(char id[UPMC_CPU_ID_SIZE], const struct upmc_pmu_info *pmu)
{
	nr_examinations++;
	__real_upmc_cpu_id(id, pmu);
}

TEST(a_cpu_is_examined_once_unless_the_environment_names_it)
{
	ASSERT_OK(set_up());
	for (int i = 0; i < 3; i++)
		EXPECT_EQ(-EOPNOTSUPP, plan_error());
	EXPECT_EQ(1, nr_examinations);
	use_file("cpu mine = Mine\n[mine]\nalone = ticks\n");
	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	EXPECT_EQ(0, plan_error());
	unsetenv("UPMC_CPUID");
	EXPECT_EQ(-EOPNOTSUPP, plan_error());
}

TEST_HARNESS_MAIN
