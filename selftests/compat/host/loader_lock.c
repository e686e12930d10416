// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI in a forked child that has inherited the dynamic loader's lock. */
#include <kselftest_harness.h>
#include <papi.h>

#include "loader.h"

static int find_own_text(void)
{
	const PAPI_exe_info_t *info = PAPI_get_executable_info();
	const char *here = (const char *)find_own_text;

	if (!info)
		return 1;
	return here < (char *)info->address_info.text_start ||
	       here >= (char *)info->address_info.text_end;
}

TEST(such_a_child_can_describe_its_program)
{
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	EXPECT_EQ(0, run_with_loader_locked(find_own_text));
}

TEST_HARNESS_MAIN
