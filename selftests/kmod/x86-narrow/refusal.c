// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* An Intel CPU on which a counter write sets only 32 bits, so that no value could be tagged. */
#include <fcntl.h>
#include <sys/klog.h>
#include <sys/syscall.h>

#include "kmod/x86/pmu.h"

#define SYSLOG_ACTION_READ_ALL 3

TEST(the_module_refuses_and_says_why)
{
	int fd = open(getenv("UPMC_TEST_MODULE") ?: "", O_RDONLY | O_CLOEXEC);
	char log[1024] = "";

	ASSERT_LE(0, fd);
	ASSERT_EQ(-1, syscall(SYS_finit_module, fd, "", 0));
	EXPECT_EQ(ENODEV, errno);
	ASSERT_LT(0, klogctl(SYSLOG_ACTION_READ_ALL, log, sizeof(log) - 1));
	EXPECT_TRUE(strstr(log, "upmc: this CPU lacks full-width writes"));
}

TEST(the_library_counts_through_perf)
{
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	EXPECT_STREQ("perf", upmc_backend(set));
	EXPECT_EXACT(set);
}

TEST_HARNESS_MAIN
