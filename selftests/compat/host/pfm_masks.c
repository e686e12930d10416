// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The unit-mask look-up, with libpfm4's own view of its tables as the oracle. */
#include <kselftest_harness.h>
#include <pfm_masks.h>

FIXTURE(table)
{
	pfm_pmu_info_t pmu;
};

FIXTURE_VARIANT(table)
{
	const char *name;
	pfm_pmu_t id;
};

FIXTURE_VARIANT_ADD(table, skylake){ "skl", PFM_PMU_INTEL_SKL };
FIXTURE_VARIANT_ADD(table, zen2){ "amd64_fam17h_zen2", PFM_PMU_AMD64_FAM17H_ZEN2 };

static FIXTURE_SETUP(table)
{
	setenv("LIBPFM_FORCE_PMU", variant->name, 1);
	ASSERT_EQ(PFM_SUCCESS, pfm_initialize());
	self->pmu.size = sizeof(self->pmu);
	ASSERT_EQ(PFM_SUCCESS, pfm_get_pmu_info(variant->id, &self->pmu));
}

static FIXTURE_TEARDOWN(table)
{
}

static pfm_event_info_t event_info(int event)
{
	pfm_event_info_t info = { .size = sizeof(info) };

	pfm_get_event_info(event, PFM_OS_NONE, &info);
	return info;
}

static pfm_event_attr_info_t attribute(int event, unsigned int index)
{
	pfm_event_attr_info_t info = { .size = sizeof(info) };

	pfm_get_event_attr_info(event, (int)index, PFM_OS_NONE, &info);
	return info;
}

static void check_mask(struct __test_metadata *_metadata, int event, unsigned int mask)
{
	pfm_event_attr_info_t info = attribute(event, mask);
	char text[128], *description;
	unsigned int found;

	ASSERT_EQ(PFM_SUCCESS, pfm_get_event_mask_name(event, mask, text, sizeof(text)));
	EXPECT_STREQ(info.name, text);
	ASSERT_EQ(PFM_SUCCESS, pfm_get_event_mask_description(event, mask, &description));
	EXPECT_STREQ(info.desc, description);
	free(description);

	ASSERT_EQ(PFM_SUCCESS, pfm_find_event_mask_byname(info.name, event, &found));
	EXPECT_STREQ(info.name, attribute(event, found).name);
	ASSERT_EQ(PFM_SUCCESS, pfm_find_event_mask(info.name, event, &found));
	EXPECT_STREQ(info.name, attribute(event, found).name);
	for (int hex = 0; hex < 2; hex++) {
		snprintf(text, sizeof(text), hex ? "0x%llx" : "%llu",
			 (unsigned long long)info.code);
		ASSERT_EQ(PFM_SUCCESS, pfm_find_event_mask(text, event, &found));
		EXPECT_EQ(info.code, attribute(event, found).code);
		EXPECT_EQ(PFM_ERR_UMASK, pfm_find_event_mask_byname(text, event, &found));
	}
}

TEST_F(table, every_event_and_mask_agrees)
{
	unsigned int found, count, total = 0;

	for (int event = self->pmu.first_event; event >= 0; event = pfm_get_event_next(event)) {
		pfm_event_info_t info = event_info(event);

		ASSERT_EQ(PFM_SUCCESS, pfm_find_event_byname(info.name, &found))
		TH_LOG("%s", info.name);
		EXPECT_STREQ(info.name, event_info(found).name);
		ASSERT_EQ(PFM_SUCCESS, pfm_find_event_bycode((int)info.code, &found));
		EXPECT_EQ(info.code, event_info(found).code);

		ASSERT_EQ(PFM_SUCCESS, pfm_get_num_event_masks(event, &count));
		EXPECT_NE(PFM_ATTR_UMASK, attribute(event, count).type);
		for (unsigned int mask = 0; mask < count; mask++)
			check_mask(_metadata, event, mask);
		total += count;
	}
	EXPECT_LT(100, total);
}

TEST(errors_leave_the_outputs_alone)
{
	unsigned int event, mask, out = 77;
	char name[8] = "", *text = NULL;

	/* No call to pfm_initialize() is needed. */
	setenv("LIBPFM_FORCE_PMU", "skl", 1);
	ASSERT_EQ(PFM_SUCCESS, pfm_find_event_byname("mem_load_retired", &event));
	EXPECT_EQ(pfm_find_event("MEM_LOAD_RETIRED"), event);
	ASSERT_EQ(PFM_SUCCESS, pfm_find_event_mask("l1_miss", event, &mask));

	EXPECT_EQ(PFM_ERR_NOTFOUND, pfm_find_event_byname("0xd1", &out));
	EXPECT_EQ(PFM_ERR_NOTFOUND, pfm_find_event_byname("ticks", &out));
	EXPECT_EQ(PFM_ERR_NOTFOUND, pfm_find_event_bycode(0x7777, &out));
	EXPECT_EQ(PFM_ERR_UMASK, pfm_find_event_mask("L9_MISS", event, &out));
	EXPECT_EQ(PFM_ERR_UMASK, pfm_find_event_mask("0x77", event, &out));
	EXPECT_EQ(PFM_ERR_UMASK, pfm_find_event_mask("8x", event, &out));
	EXPECT_EQ(PFM_ERR_UMASK, pfm_find_event_mask("", event, &out));
	EXPECT_EQ(PFM_ERR_TOOSMALL, pfm_get_event_mask_name(event, mask, name, 7));

	EXPECT_EQ(PFM_ERR_INVAL, pfm_find_event_byname(NULL, &out));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_find_event_bycode(0xd1, NULL));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_find_event_mask(NULL, event, &out));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_find_event_mask("L1_MISS", -1U, &out));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_find_event_mask_byname("L1_MISS", event, NULL));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_num_event_masks(PFM_ERR_NOTFOUND, &out));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_num_event_masks(event, NULL));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_event_mask_name(event, 999, name, sizeof(name)));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_event_mask_name(event, mask, NULL, 99));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_event_mask_description(event, 999, &text));
	EXPECT_EQ(PFM_ERR_INVAL, pfm_get_event_mask_description(event, mask, NULL));
	EXPECT_TRUE(out == 77 && !name[0] && !text);

	EXPECT_EQ(PFM_SUCCESS, pfm_get_event_mask_name(event, mask, name, 8));
	EXPECT_STREQ("L1_MISS", name);
}

TEST_HARNESS_MAIN
