// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Every event and mask of two libpfm4 tables per vendor, against the register values that libpfm4
 * gives with no operating system in between. A build of libpfm4 has its own architecture's tables
 * only, and upmc's rules follow the CPU's vendor, hence the three guests.
 */
#include <kselftest_harness.h>
#include <linux/perf_event.h>

#include <perfmon/pfmlib.h>
#include <upmc/events.h>

#include "workload.h"

#ifdef __x86_64__
#define SELECTOR_BITS (~0x530000ULL) /* all but user, kernel, interrupt and enable */
#define TABLE(intel, amd, arm) (__builtin_cpu_is("amd") ? (amd) : (intel))
#else
#define SELECTOR_BITS 0xffffULL
#define TABLE(intel, amd, arm) (arm)
#endif

struct tally {
	unsigned int module, perf_only, refused, corrected;
	unsigned int extra_register; /* among those for perf only */
};

static void compare(struct __test_metadata *_metadata, struct tally *tally, const char *name)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };
	uint64_t codes[4] = { 0 };
	pfm_pmu_encode_arg_t theirs = { .size = sizeof(theirs), .codes = codes, .count = 4 };
	int err = upmc_event_encode(name, &ours);

	/* An event that needs a mask is no event by itself. */
	if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &theirs) != PFM_SUCCESS) {
		EXPECT_ERROR(err, EINVAL, name);
		return;
	}
	/* A corrected name does not come from libpfm4, and selftests/events/kernel checks it. */
	if (!err && !strstr(ours.resolved, "::")) {
		tally->corrected++;
		return;
	}
	if (err) {
		EXPECT_ERROR(err, EOPNOTSUPP, name);
		TH_LOG("%s", upmc_errmsg());
		tally->refused++;
		return;
	}
	EXPECT_EQ(PERF_TYPE_RAW, ours.type) TH_LOG("%s", name);
	EXPECT_EQ(codes[0] & SELECTOR_BITS, ours.config) TH_LOG("%s", name);
	EXPECT_EQ(codes[1], ours.config1) TH_LOG("%s", name);
	EXPECT_TRUE(theirs.count == 1 || ours.perf_only) TH_LOG("%s", name);
	tally->extra_register += theirs.count > 1;
	*(ours.perf_only ? &tally->perf_only : &tally->module) += 1;
}

static void compare_table(struct __test_metadata *_metadata, const char *table)
{
	pfm_pmu_info_t pmu = { .size = sizeof(pmu) };
	pfm_event_info_t event = { .size = sizeof(event) };
	struct tally tally = { 0 };
	char name[256];
	pfm_pmu_t id;

	setenv("LIBPFM_FORCE_PMU", table, 1);
	ASSERT_EQ(PFM_SUCCESS, pfm_initialize());
	pfm_for_all_pmus(id)
		if (pfm_get_pmu_info(id, &pmu) == PFM_SUCCESS && pmu.is_present)
			break;
	ASSERT_STREQ(table, pmu.name);

	for (int i = pmu.first_event; i >= 0; i = pfm_get_event_next(i)) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		ASSERT_EQ(PFM_SUCCESS, pfm_get_event_info(i, PFM_OS_NONE, &event));
		compare(_metadata, &tally, event.name);
		for (int j = 0; j < event.nattrs; j++) {
			ASSERT_EQ(PFM_SUCCESS, pfm_get_event_attr_info(i, j, PFM_OS_NONE, &mask));
			snprintf(name, sizeof(name), "%s:%s", event.name, mask.name);
			if (mask.type == PFM_ATTR_UMASK)
				compare(_metadata, &tally, name);
		}
	}
	TH_LOG("%s: %u for the module, %u for perf only, %u refused", table, tally.module,
	       tally.perf_only, tally.refused);
	EXPECT_GT(10, tally.corrected);
	EXPECT_LT(50 * tally.refused, tally.module + tally.perf_only);
	EXPECT_LT(8 * (tally.perf_only - tally.extra_register), tally.module);
}

TEST(older_table)
{
	compare_table(_metadata, TABLE("skl", "amd64_fam17h_zen2", "arm_ac57"));
}

TEST(newer_table)
{
	compare_table(_metadata, TABLE("spr", "amd64_fam19h_zen4", "arm_n1"));
}

TEST_HARNESS_MAIN
