// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* <upmc/machine.h>. The guests' "upmc check" holds the length of the loop against the PMU. */
#include <errno.h>

#include <kselftest_harness.h>
#include <upmc.h>
#include <upmc/machine.h>

TEST(a_cpu_list_sets_its_flags_and_no_others)
{
	static const bool wanted[UPMC_MAX_CPUS] = {
		[0] = true, [2] = true, [3] = true, [7] = true
	};
	bool cpus[UPMC_MAX_CPUS] = { [7] = true };

	ASSERT_EQ(0, upmc_cpu_list_parse("0, 2-3\n", cpus));
	EXPECT_EQ(0, memcmp(wanted, cpus, sizeof(cpus)));
}

TEST(a_bad_cpu_list_is_named)
{
	bool cpus[UPMC_MAX_CPUS];

	EXPECT_EQ(-EINVAL, upmc_cpu_list_parse("3-2", cpus));
	EXPECT_NE(NULL, strstr(upmc_errmsg(), "\"3-2\" is not a list"));
	EXPECT_EQ(-ERANGE, upmc_cpu_list_parse("8192", cpus));
	EXPECT_NE(NULL, strstr(upmc_errmsg(), "past CPU 8191"));
}

TEST(the_description_needs_its_size)
{
	struct upmc_machine_info info = { .hypervisor = "stale" };

	EXPECT_EQ(-EINVAL, upmc_machine_info(&info));
	info.size = sizeof(info);
	ASSERT_EQ(0, upmc_machine_info(&info));
	EXPECT_STRNE("stale", info.hypervisor);
	EXPECT_TRUE(info.flags & UPMC_MACHINE_VIRTUAL || !*info.hypervisor);
}

TEST(a_loop_of_no_rounds_ends)
{
	EXPECT_EQ(0, upmc_run_loop(0));
}

TEST_HARNESS_MAIN
