// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The module's reasoning about core types and PMU versions, on machines that are only described. */
#include <kselftest_harness.h>

#include "../../../kmod/arm/version.h"
#include "../../../kmod/topology.h"

#define BIG 1
#define LITTLE 2

/* Four little cores with 32-bit counters, and two big ones with more of everything. */
FIXTURE(big_little)
{
	struct upmc_topology topology;
};

static FIXTURE_SETUP(big_little)
{
	const struct upmc_core_type big = {
		0x4100d4e0, 0x800fffff, 0x800fffff, 0xffff, { 0x7f, 3 }
	};
	const struct upmc_core_type little = {
		0x4100d030, 0x8000003f, 0x80000000, 0x3ff, { 0x9f }
	};
	int cpu;

	for (cpu = 0; cpu < 6; cpu++)
		ASSERT_EQ(0, upmc_topology_add(&self->topology, cpu < 2 ? &big : &little));
}

static FIXTURE_TEARDOWN(big_little)
{
}

TEST_F(big_little, has_two_types)
{
	EXPECT_EQ(2, self->topology.nr);
	EXPECT_EQ(BIG, upmc_topology_find(&self->topology, 0x4100d4e0));
	EXPECT_EQ(LITTLE, upmc_topology_find(&self->topology, 0x4100d030));
	EXPECT_EQ(0, upmc_topology_find(&self->topology, 0x4100d050));
}

TEST_F(big_little, generic_events_get_what_all_cores_have)
{
	struct upmc_core_type common = upmc_topology_common(&self->topology, BIG | LITTLE);

	EXPECT_EQ(0x8000003f, common.counters);
	EXPECT_EQ(0x80000000, common.wide);
	EXPECT_EQ(0x3ff, common.config);
	EXPECT_EQ(0x1f, common.events[0]);
	EXPECT_EQ(0, common.events[1]);
}

TEST_F(big_little, one_type_has_its_own_events)
{
	struct upmc_core_type common = upmc_topology_common(&self->topology, BIG);

	EXPECT_EQ(0x7f, common.events[0]);
	EXPECT_EQ(0xffff, common.config);
	/* Reading a counter that a little core lacks would be an illegal instruction there. */
	EXPECT_EQ(0x8000003f, common.counters);
}

TEST_F(big_little, counters_that_an_unseen_type_may_lack_are_left_out)
{
	self->topology.doubtful = 0x7ffffff0;
	EXPECT_EQ(0x8000000f, upmc_topology_common(&self->topology, BIG).counters);
}

TEST(cores_of_one_type_may_differ_in_counters)
{
	struct upmc_topology topology = {};

	ASSERT_EQ(0, upmc_topology_add(&topology,
				       &(struct upmc_core_type){ .id = 7, .counters = 0xff }));
	ASSERT_EQ(0, upmc_topology_add(&topology,
				       &(struct upmc_core_type){ .id = 7, .counters = 0x0f }));
	EXPECT_EQ(0x0f, upmc_topology_common(&topology, 1).counters);
}

TEST(too_many_types_are_refused)
{
	struct upmc_topology topology = {};
	struct upmc_core_type type = {};

	for (type.id = 0; type.id < UPMC_MAX_CORE_TYPES; type.id++)
		ASSERT_EQ(0, upmc_topology_add(&topology, &type));
	EXPECT_EQ(-E2BIG, upmc_topology_add(&topology, &type));
}

TEST(arm_versions)
{
	int version;

	EXPECT_TRUE(strstr(upmc_arm_why_unsupported(UPMC_PMU_NONE), "no PMU"));
	for (version = UPMC_PMU_V1; version < UPMC_PMU_CUSTOM; version++)
		EXPECT_STREQ("", upmc_arm_why_unsupported(version));
	EXPECT_TRUE(strstr(upmc_arm_why_unsupported(UPMC_PMU_CUSTOM), "architectural"));
}

TEST_HARNESS_MAIN
