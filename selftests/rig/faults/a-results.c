// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <signal.h>

#include <kselftest_harness.h>

TEST(passes)
{
	EXPECT_STREQ("faults", getenv("UPMC_TEST_BOOT"));
}

TEST(fails)
{
	EXPECT_STREQ("another", getenv("UPMC_TEST_BOOT"));
}

TEST(crashes)
{
	raise(SIGSEGV);
}

TEST(allowed_skip)
{
	SKIP(return, "as planned");
}

TEST(skip_allowed_elsewhere)
{
	SKIP(return, "not as planned");
}

TEST_HARNESS_MAIN
