// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Names and metrics on a machine with two core types, of which CPU 0 has one and the last the other. */
#include <kselftest_harness.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "machine.h"
#include "workload.h"

static int cpu_of(const struct upmc_pmu_info *pmu)
{
	return (int)strtol(pmu->cpus, NULL, 10);
}

TEST(each_type_has_its_own_table)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	uint64_t configs[2];

	setenv("UPMC_EVENT_TABLES", "data", 1);
	for (int i = 0; i < 2; i++) {
		struct upmc_encoding bare = { .size = sizeof(bare) }, named = bare;
		char name[100];

		ASSERT_OK(upmc_core_pmu(i, &pmu));
		sprintf(name, "%s/work.done/", pmu.name);
		ASSERT_OK(upmc_event_encode(name, &named));
		ASSERT_OK(pin_thread(0, cpu_of(&pmu)));
		ASSERT_OK(upmc_event_encode("work.done", &bare));
		EXPECT_EQ(pmu.type, bare.type);
		EXPECT_EQ(pmu.type, named.type);
		EXPECT_EQ(named.config, bare.config);
		configs[cpu_of(&pmu) != 0] = bare.config;
	}
	EXPECT_EQ(strstr(pmu.name, "cpu_") ? 0xc0 : 0xc1, configs[0]);
	EXPECT_EQ(strstr(pmu.name, "cpu_") ? 0xc4 : 0x41, configs[1]);
}

TEST(a_portable_name_between_slashes_keeps_to_its_type)
{
	struct upmc_pmu_info own = { .size = sizeof(own) }, other = own;
	struct upmc_set *set;
	uint64_t count;
	char name[100];

	ASSERT_OK(upmc_core_pmu(0, &own));
	ASSERT_OK(upmc_core_pmu(1, &other));
	ASSERT_OK(pin_thread(0, cpu_of(&own)));
	sprintf(name, "%s/cycles:u/", other.name);
	EXPECT_ERROR(upmc_open(&set, name, NULL), EXDEV, "core type");
	sprintf(name, "%s/cycles:u/", own.name);
	ASSERT_OK(upmc_open(&set, name, NULL));
	spin(100);
	ASSERT_OK(upmc_read(set, &count, 1));
	EXPECT_LT(0, count);
}

TEST(a_formula_for_one_model_is_bound_to_its_type)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	FILE *file = fopen("/tmp/metrics", "w");
	struct upmc_plan *plan;
	char name[100];

	fputs("cpu any = .\n[any]\nmine = cycles\n", file);
	fclose(file);
	setenv("UPMC_METRICS", "/tmp/metrics", 1);
	/* The thread comes back to each type, where the library has seen it before. */
	for (int i = 0; i < 4; i++) {
		ASSERT_OK(upmc_core_pmu(i % 2, &pmu));
		ASSERT_OK(pin_thread(0, cpu_of(&pmu)));
		ASSERT_OK(upmc_plan_open(&plan, "mine,ipc"));
		sprintf(name, "%s/cycles/,instructions,cycles", pmu.name);
		EXPECT_STREQ(name, plan->events);
		upmc_plan_close(plan);
	}
}

TEST_HARNESS_MAIN
