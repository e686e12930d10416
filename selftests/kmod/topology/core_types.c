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
	self->topology.maybe_absent = 0x7ffffff0;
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

/*
 * The Arm Architecture Reference Manual's values of ID_AA64DFR0_EL1.PMUVer, bits 11:8, and of
 * ID_DFR0.PerfMon, bits 27:24, and the width of PMEVTYPER's event number in each version.
 */
static const struct documented_version {
	int pmuver; /* -1 if AArch64 does not have the version */
	unsigned int perfmon;
	unsigned int major, minor;
	unsigned int event_width;
} documented_versions[] = {
	{ -1, 0x1, 1, 0, 8 },	{ -1, 0x2, 2, 0, 8 },	{ 0x1, 0x3, 3, 0, 10 },
	{ 0x4, 0x4, 3, 1, 16 }, { 0x5, 0x5, 3, 4, 16 }, { 0x6, 0x6, 3, 5, 16 },
	{ 0x7, 0x7, 3, 7, 16 }, { 0x8, 0x8, 3, 8, 16 }, { 0x9, 0x9, 3, 9, 16 },
};

/* Every other bit of the register is set, so that a wrong shift or mask shows. */
static enum upmc_arm_version with_pmuver(__u64 field)
{
	return upmc_arm_version_of_aa64dfr0(0xfffffffffffff0ffULL | field << 8);
}

static enum upmc_arm_version with_perfmon(__u32 field)
{
	return upmc_arm_version_of_dfr0(0xf0ffffffU | field << 24);
}

TEST(arm_versions)
{
	const struct documented_version *documented;

	for (documented = documented_versions;
	     documented < documented_versions + ARRAY_SIZE(documented_versions); documented++) {
		enum upmc_arm_version version = with_perfmon(documented->perfmon);

		if (documented->pmuver >= 0)
			EXPECT_EQ(version, with_pmuver(documented->pmuver));
		EXPECT_EQ(NULL, upmc_arm_why_unsupported(version));
		EXPECT_EQ((1U << documented->event_width) - 1, upmc_arm_event_bits(version));
		if (documented->minor)
			EXPECT_EQ(documented->minor, upmc_arm_minor_version(version));

		/* The driver chooses its features by these comparisons. */
		EXPECT_EQ(documented->major == 1, version == UPMC_PMU_V1);
		EXPECT_EQ(documented->major == 3, version >= UPMC_PMU_V3);
		EXPECT_EQ(documented->minor >= 1, version >= UPMC_PMU_V3P1);
		EXPECT_EQ(documented->minor >= 5, version >= UPMC_PMU_V3P5);
		EXPECT_EQ(documented->minor > 8, version > UPMC_PMU_V3P8);
	}
}

static bool is_refused_saying(enum upmc_arm_version version, const char *part)
{
	return strstr(upmc_arm_why_unsupported(version) ?: "", part);
}

/* In both fields, 0 means no PMU and 0xf one that is not the architecture's. */
TEST(arm_versions_that_are_refused)
{
	EXPECT_TRUE(is_refused_saying(with_pmuver(0x0), "no PMU"));
	EXPECT_TRUE(is_refused_saying(with_perfmon(0x0), "no PMU"));
	EXPECT_TRUE(is_refused_saying(with_pmuver(0xf), "architectural"));
	EXPECT_TRUE(is_refused_saying(with_perfmon(0xf), "architectural"));
}

TEST(future_arm_versions_are_accepted)
{
	unsigned int field;

	for (field = 0xa; field < 0xf; field++) {
		EXPECT_EQ(NULL, upmc_arm_why_unsupported(with_pmuver(field)));
		EXPECT_EQ(NULL, upmc_arm_why_unsupported(with_perfmon(field)));
	}
}

TEST_HARNESS_MAIN
