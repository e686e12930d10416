// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Regions in a forked child that has inherited the dynamic loader's lock. */
#include <kselftest_harness.h>

#include <upmc/region.h>

#include "loader.h"

static int begin_region(void)
{
	return upmc_region_begin("work") != 0;
}

/* The variable of a coroutine's scope is on the heap. */
static int begin_as_coroutine(void)
{
	static void *variable;

	variable = malloc(sizeof(void *));
	return !upmc_scope_begin("work", (uintptr_t)variable, UPMC_SCOPE_MAY_SUSPEND);
}

TEST(such_a_child_can_begin_a_region)
{
	setenv("UPMC_EVENTS", "ticks", 1);
	EXPECT_EQ(0, run_with_loader_locked(begin_region));
}

TEST(and_one_in_a_coroutine)
{
	setenv("UPMC_EVENTS", "ticks", 1);
	EXPECT_EQ(0, run_with_loader_locked(begin_as_coroutine));
}

TEST_HARNESS_MAIN
