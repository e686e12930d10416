// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counting by name, through the module and through perf. */
#include <stddef.h>

#include <kselftest_harness.h>

#include <upmc/events.h>

#include "workload.h"

static const char *boot_backend(void)
{
	return getenv("UPMC_BACKEND") ?: "module";
}

/* The vendor's name, perf's PMU syntax and the raw code. */
static const char *instruction_spellings(void)
{
#ifdef __x86_64__
	return __builtin_cpu_is("amd") ? "retired_instructions:u,cpu/event=0xc0/u,rc0" :
					 "inst_retired.any,cpu/event=0xc0,umask=0/u,r00c0";
#elif defined(__riscv)
	/* No table knows the guest's core. */
	return "cpu/event=2/,cpu/event=0x2/u,r02";
#else
	return "Inst_Retired:u,cpu/inst_retired/u,r08";
#endif
}

TEST(every_spelling_counts_the_same)
{
	struct upmc_set *set;
	uint64_t counts[3];

	ASSERT_OK(upmc_open(&set, instruction_spellings(), NULL));
	EXPECT_STREQ(boot_backend(), upmc_backend(set));
	ASSERT_OK(measure_spin(set, 1000, counts, 3));
	for (int i = 0; i < 3; i++) {
		EXPECT_COUNT(counts[i], 1000 * SPIN_LENGTH);
		EXPECT_NE(NULL, strstr(upmc_event_resolved(set, i), "raw event 0x"));
	}
}

#if defined(__aarch64__) || defined(__arm__)
static bool overlaps_on(const char *cpu_id, const char *event)
{
	setenv("UPMC_CPUID", cpu_id, 1);
	return upmc_event_overlaps(event);
}

/* Event 2 is L1I_TLB_REFILL in Arm's manual, and cycles in Linux's driver for Apple's cores. */
TEST(a_raw_event_adds_up_only_where_it_has_arms_meaning)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	EXPECT_FALSE(upmc_event_overlaps("r02"));
	EXPECT_FALSE(overlaps_on("0x410fd034", "r02"));
	EXPECT_FALSE(overlaps_on("0x410fd034/cpu", "r02"));
	EXPECT_FALSE(overlaps_on("0x410fd034/armv8_cortex_a53/smt", "r02"));
	EXPECT_TRUE(overlaps_on("0x410fd034/armv8_cortex_a53", "r11"));
	EXPECT_TRUE(overlaps_on("0x511f06f0/armv7_krait", "r02"));
	EXPECT_TRUE(overlaps_on("0x611f0231/apple_firestorm_pmu", "r02"));
	EXPECT_FALSE(upmc_event_overlaps("instructions"));
	/* An event that cannot be encoded overlaps too. */
	EXPECT_EQ(0, upmc_event_encode("r02", &encoding));
}
#endif

TEST(kernel_mode_is_counted_only_on_request)
{
	uint64_t before[2], after[2];
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions:u,instructions:k", NULL));
	ASSERT_OK(upmc_read(set, before, 2));
	for (int i = 0; i < 1000; i++)
		getppid();
	ASSERT_OK(upmc_read(set, after, 2));
	EXPECT_GT(20 * 1000, after[0] - before[0]);
	EXPECT_LT(50 * 1000, after[1] - before[1]);
}

#ifdef __aarch64__
static bool guest_is(const char *name)
{
	return !strcmp(getenv("UPMC_TEST_GUEST") ?: "", name);
}

TEST(a_cpu_that_libpfm4_does_not_know_has_the_kernels_names)
{
	const struct upmc_event_info *event = upmc_catalog_event(upmc_catalog_find("inst_retired"));

	ASSERT_NE(NULL, event);
	EXPECT_EQ(0x08, event->code);
	EXPECT_EQ(upmc_catalog_table() ? UPMC_KIND_VENDOR : UPMC_KIND_SYSFS, event->kind);
	if (guest_is("arm64-p5"))
		EXPECT_EQ(NULL, upmc_catalog_table());
}

/* No Arm core has the reserved common event 0x403f; the emulated ones have no caches either. */
TEST(an_event_that_the_cpu_lacks_is_an_error)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "cycles,r403f", NULL), EOPNOTSUPP, "\"r403f\"");
	if (!guest_is("arm64"))
		return;
	EXPECT_ERROR(upmc_open(&set, "L1D_CACHE_REFILL", NULL), EOPNOTSUPP, "\"L1D_CACHE_REFILL\"");
	EXPECT_ERROR(upmc_open(&set, "BUS_CYCLES", NULL), EOPNOTSUPP, "\"BUS_CYCLES\"");
	EXPECT_EQ(NULL, strstr(upmc_errmsg(), "cpu_cycles"));
	EXPECT_ERROR(upmc_open(&set, "cache-misses", NULL), EOPNOTSUPP, "\"cache-misses\"");
	EXPECT_ERROR(upmc_open(&set, "LLC-load-misses", NULL), EOPNOTSUPP, "\"LLC-load-misses\"");
}
#else
TEST(an_event_that_the_cpu_lacks_is_an_error)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "cycles,L1-icache-prefetch-misses", NULL), EOPNOTSUPP,
		     "\"L1-icache-prefetch-misses\"");
}

TEST(a_cache_name_that_only_perf_knows_goes_to_perf)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, "instructions,dtlb-load-misses", NULL));
	EXPECT_STREQ("perf", upmc_backend(set));
	EXPECT_NE(NULL, strstr(upmc_fallback_reason(set),
			       getenv("UPMC_BACKEND") ? "asked for" : "only perf"));
	EXPECT_STREQ("dTLB-load-misses", upmc_event_name(set, 1));
	EXPECT_STREQ("perf's cache event 0x10003", upmc_event_resolved(set, 1));
	ASSERT_OK(measure_spin(set, 1000, counts, 2));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
}
#endif

#ifdef __x86_64__
/* On Zen these are fpu_pipe_assignment.total2 and .dual3, not Intel's "slots" and a share of it. */
TEST(event_zero_is_an_ordinary_event_on_amd)
{
	struct upmc_set *set;

	if (!__builtin_cpu_is("amd")) {
		EXPECT_ERROR(upmc_open(&set, "r0400", NULL), EOPNOTSUPP, "\"r0400\"");
		return;
	}
	ASSERT_OK(upmc_open(&set, "r0400:u,r8000:k", NULL));
	EXPECT_STREQ(boot_backend(), upmc_backend(set));
	upmc_close(set);
}

TEST(a_cache_name_with_a_generic_twin_stays_with_the_module)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_OK(upmc_open(&set, "branch-loads", NULL));
	EXPECT_STREQ(boot_backend(), upmc_backend(set));
	ASSERT_OK(measure_spin(set, 1000, &count, 1));
	EXPECT_COUNT(count, 1000);
}
#endif

TEST(a_shorter_pmu_description_is_filled_to_its_end)
{
	struct upmc_pmu_info whole = { .size = sizeof(whole) };
	struct upmc_pmu_info older = { .size = offsetof(struct upmc_pmu_info, cpus),
				       .cpus = "kept" };

	ASSERT_OK(upmc_core_pmu(0, &whole));
	ASSERT_OK(upmc_core_pmu(0, &older));
	EXPECT_STREQ(whole.name, older.name);
	EXPECT_STREQ("kept", older.cpus);
}

TEST_HARNESS_MAIN
