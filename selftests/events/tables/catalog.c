// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The catalogue, on the guest's own table. */
#include <kselftest_harness.h>

#include <perfmon/pfmlib.h>
#include <upmc/events.h>

#include "workload.h"

TEST(every_event_and_mask_is_found_again)
{
	unsigned int nr_vendor = 0;
	int nr = upmc_catalog_size();

	for (int i = 0; i < nr; i++) {
		const struct upmc_event_info *event = upmc_catalog_event(i);

		EXPECT_EQ(i, upmc_catalog_find(event->name)) TH_LOG("%s", event->name);
		EXPECT_NE('\0', event->description[0]);
		if (event->kind != UPMC_KIND_VENDOR) {
			EXPECT_EQ(-1, event->pfm_index);
			continue;
		}
		nr_vendor++;
		EXPECT_EQ(event->code,
			  upmc_catalog_event(upmc_catalog_find_code(event->code))->code);
		for (unsigned int j = 0; j < event->nr_masks; j++) {
			const struct upmc_mask_info *mask = upmc_catalog_mask(i, j);
			pfm_event_attr_info_t theirs = { .size = sizeof(theirs) };

			EXPECT_STREQ(
				mask->name,
				upmc_catalog_mask(i, upmc_catalog_find_mask(i, mask->name))->name);
			EXPECT_EQ(mask->code,
				  upmc_catalog_mask(i, upmc_catalog_find_mask_code(i, mask->code))
					  ->code);
			ASSERT_EQ(PFM_SUCCESS, pfm_get_event_attr_info(event->pfm_index, j,
								       PFM_OS_NONE, &theirs));
			EXPECT_STREQ(theirs.desc, mask->description);
		}
		EXPECT_EQ(NULL, upmc_catalog_mask(i, event->nr_masks));
	}
	EXPECT_LT(50, nr_vendor);
	EXPECT_EQ(NULL, upmc_catalog_event(nr));
}

TEST(bad_look_ups_name_their_fault)
{
	const unsigned int masks[UPMC_MAX_MASKS + 1] = { 0 };
	int cycles = upmc_catalog_find("CPU-Cycles");
	struct upmc_set *set;

	EXPECT_STREQ("cycles", upmc_catalog_event(cycles)->name);
	EXPECT_ERROR(upmc_catalog_find("cycle"), ENOENT, "\"cycles\"");
	EXPECT_EQ(-ENOENT, upmc_catalog_find(NULL));
	EXPECT_ERROR(upmc_catalog_find_code(0xabcdef), ENOENT, "0xabcdef");
	EXPECT_ERROR(upmc_catalog_find_mask(cycles, "ANY"), ENOENT, "no unit masks");
	EXPECT_ERROR(upmc_catalog_find_mask(-1, "ANY"), EINVAL, "no event");
	EXPECT_ERROR(upmc_catalog_open(&set, cycles, masks, 1, NULL), EINVAL, "no mask 0");
	EXPECT_ERROR(upmc_catalog_open(&set, cycles, masks, UPMC_MAX_MASKS + 1, NULL), E2BIG, "32");
	EXPECT_EQ(NULL, set);
}

TEST(an_event_with_its_masks_counts)
{
	int event = upmc_catalog_find("INST_RETIRED");
	unsigned int masks[UPMC_MAX_MASKS], nr_masks = 0;
	struct upmc_set *set;
	uint64_t count;

	if (event < 0)
		event = upmc_catalog_find("RETIRED_INSTRUCTIONS");
	if (upmc_catalog_event(event)->nr_masks)
		masks[nr_masks++] = upmc_catalog_find_mask(event, "any_p");
	ASSERT_OK(upmc_catalog_open(&set, event, masks, nr_masks, NULL));
	EXPECT_STREQ("module", upmc_backend(set));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
}

#ifdef __x86_64__
TEST(thirty_two_masks_fit)
{
	struct upmc_encoding all = { .size = sizeof(all) };
	unsigned int masks[UPMC_MAX_MASKS];
	char *text;
	int event;

	setenv("LIBPFM_FORCE_PMU", "skl", 1);
	event = upmc_catalog_find("FP_ARITH_INST_RETIRED");
	for (unsigned int i = 0; i < UPMC_MAX_MASKS; i++)
		masks[i] = i % 8;
	ASSERT_OK(upmc_catalog_spell(&text, event, masks, UPMC_MAX_MASKS));
	ASSERT_OK(upmc_event_encode(text, &all));
	EXPECT_EQ(0xffc7, all.config);
	free(text);
}
#endif

TEST_HARNESS_MAIN
