// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* CPU lists and times, as people type them. */
#include <sys/sysinfo.h>

#include <kselftest_harness.h>

#include "values.h"

#define USAGE 2
#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

TEST(cpu_lists)
{
	static const bool wanted[UPMC_MAX_CPUS] = {
		[0] = true, [2] = true, [3] = true, [10] = true
	};
	const char *const *text = TEXTS("0,2-3,10", " 0, 2 - 3, 10, ", "10 3 2 0",
					"\"0,2-3,10\"\r\n", "0,,2,2-3,3-3,010");

	for (; *text; text++) {
		bool cpus[UPMC_MAX_CPUS] = { false };

		EXPECT_EQ(0, parse_cpu_list("--cpu", *text, cpus));
		EXPECT_EQ(0, memcmp(wanted, cpus, sizeof(cpus))) TH_LOG("%s", *text);
	}
}

TEST(all_is_the_online_cpus)
{
	bool cpus[UPMC_MAX_CPUS] = { false };
	int nr = 0;

	ASSERT_EQ(0, parse_cpu_list("--cpu", " All ", cpus));
	for (int cpu = 0; cpu < UPMC_MAX_CPUS; cpu++)
		nr += cpus[cpu];
	EXPECT_EQ(get_nprocs(), nr);
}

TEST(bad_cpu_lists)
{
	bool cpus[UPMC_MAX_CPUS];
	const char *const *text = TEXTS("", ",", "-1", "1-", "3-2", "1-2-3", "0x1", "1.5", "one",
					"all,1", "8192", "0-4294967296", "99999999999999999999999");

	for (; *text; text++) {
		EXPECT_EQ(USAGE, parse_cpu_list("--cpu", *text, cpus)) TH_LOG("%s", *text);
	}
}

TEST(times)
{
	const char *const *text = TEXTS("90s", "90000ms", "90000000us", "1.5min", "1.5m", ".025h",
					" 90 S ", "'90 Seconds'\r\n", "9e7\xc2\xb5s");

	for (; *text; text++) {
		uint64_t usec = 0;

		EXPECT_EQ(0, parse_time("--time", *text, 100, &usec));
		EXPECT_EQ(90000000, usec) TH_LOG("%s", *text);
	}
}

TEST(bad_times)
{
	uint64_t usec;

	const char *const *text = TEXTS("", "200", "ms", "99us", "0s", "-1s", "1,5s", "1s1",
					"2 fortnights", "nans", "infs", "1e30h");

	EXPECT_EQ(0, parse_time("--time", "0.1ms", 100, &usec));
	for (; *text; text++) {
		EXPECT_EQ(USAGE, parse_time("--time", *text, 100, &usec)) TH_LOG("%s", *text);
	}
}

TEST_HARNESS_MAIN
