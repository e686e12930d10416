// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Event lists as people type them, and the errors for those that are wrong. */
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <stddef.h>

#include <perfmon/pfmlib.h>
#include <upmc/events.h>

#include "workload.h"

static char text[2 * UPMC_MAX_LIST_BYTES];

/* Returns the clean names with a space after each, or the error message. */
static const char *clean(const char *list)
{
	static char joined[2 * UPMC_MAX_LIST_BYTES];
	char **names, *end = joined;

	if (upmc_events_split(list, &names) < 0)
		return upmc_errmsg();
	for (char **name = names; *name; name++)
		end = stpcpy(stpcpy(end, *name), " ");
	free(names);
	return joined;
}

static int split(const char *list)
{
	char **names;
	int nr = upmc_events_split(list, &names);

	free(names);
	return nr;
}

static struct upmc_encoding encode(const char *event)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding), .type = PERF_TYPE_MAX };

	upmc_event_encode(event, &encoding);
	return encoding;
}

static const char *repeat(const char *first, const char *part, int times)
{
	char *end = stpcpy(text, first);

	while (times--)
		end = stpcpy(end, part);
	return text;
}

TEST(untidy_lists_equal_the_clean_one)
{
	static const char *const lists[] = {
		"cycles,instructions:u",	 "CYCLES,Instructions:U",
		"  cycles , instructions : u  ", "cycles,instructions:u,",
		",cycles,,instructions:u\n",	 "cycles\r\ninstructions:u\r\n",
		"cycles instructions:u",	 "cycles;\tinstructions:u",
		"\"cycles\",'instructions:u'",	 "\ufeff\u201ccycles,\u00a0instructions:u\u201d",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		EXPECT_STREQ("cycles instructions:u ", clean(lists[i]));
	EXPECT_STREQ("L1-dcache-load-misses dTLB-loads:k ",
		     clean("l1-DCACHE-load-misses,DTLB-loads:K"));
	EXPECT_STREQ("cycles cycles ", clean("cycles,cycles"));
}

TEST(commas_between_slashes_do_not_split)
{
	EXPECT_STREQ("cpu/config=1,config=0x3c/u ticks ",
		     clean("CPU/ config = 1 , config=0x3C /u ticks"));
	EXPECT_STREQ("cpu/config=0x3c/ cycles ", clean("cpu/config=0x3c/ cycles"));
}

TEST(spellings_of_a_raw_event_agree)
{
	static const char *const spellings[] = {
		"r3c",
		"R003C",
		"r0x3c",
		"cpu/event=0x3c/",
		"cpu/event=060/",
		"cpu/config=60/",
		"cpu/r3c/",
		"cpu/event=1,event=0x3c,/",
		"r00000000000000000003c",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		EXPECT_EQ(PERF_TYPE_RAW, encode(spellings[i]).type) TH_LOG("%s", upmc_errmsg());
		EXPECT_EQ(0x3c, encode(spellings[i]).config);
		EXPECT_EQ(0, strcmp("raw event 0x3c", encode(spellings[i]).resolved));
	}
}

TEST(modifiers_choose_the_levels)
{
	const uint32_t user = UPMC_EVENT_USER, kernel = UPMC_EVENT_KERNEL;

	EXPECT_EQ(0, encode("cycles").levels);
	EXPECT_EQ(user, encode("cycles:u").levels);
	EXPECT_EQ(kernel, encode("r3c:k").levels);
	EXPECT_EQ(user | kernel, encode("cycles:uk").levels);
	EXPECT_EQ(user | kernel, encode("cycles:k:u").levels);
	EXPECT_EQ(kernel, encode("cpu/event=0x3c/k").levels);
	EXPECT_EQ(user, encode("cpu/event=0x3c/:u").levels);
	EXPECT_EQ(user, encode("cycles:u=1:k=0").levels);
	EXPECT_EQ(kernel, encode("cycles:u=0").levels);
	EXPECT_EQ(0, encode("task-clock").levels);
	EXPECT_ERROR(split("cycles:u=0:k=0"), EINVAL, "nothing to count");
	EXPECT_ERROR(split("cycles:u=0:u"), EINVAL, "contradict");
	EXPECT_ERROR(split("cycles:xx"), EINVAL, "\"xx\"");
}

TEST(portable_names_have_perfs_numbers)
{
	EXPECT_EQ(PERF_COUNT_HW_BRANCH_INSTRUCTIONS, encode("branch-instructions").config);
	EXPECT_EQ(PERF_TYPE_SOFTWARE, encode("perf::TASK-CLOCK").type);
	EXPECT_EQ(PERF_COUNT_SW_CONTEXT_SWITCHES, encode("cs").config);
	EXPECT_EQ(PERF_TYPE_HW_CACHE, encode("LLC-load-misses").type);
	EXPECT_EQ(0x10002, encode("LLC-load-misses").config);
	EXPECT_EQ(0x00103, encode("dTLB-stores").config);
	EXPECT_EQ(0x10200, encode("L1-dcache-prefetch-misses").config);
	EXPECT_NE(NULL, encode("L1-dcache-prefetch-misses").perf_only);
}

TEST(portable_and_raw_names_leave_libpfm4_alone)
{
	pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

	ASSERT_EQ(6, split("cycles,r3c:u,ticks,page-faults,LLC-loads,cpu/event=0x3c/"));
	EXPECT_EQ(PFM_ERR_NOINIT, pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu));
	ASSERT_EQ(-ENOENT, split("nonesuch"));
	EXPECT_EQ(PFM_SUCCESS, pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu));
}

TEST(a_misspelling_gets_the_nearest_name)
{
	static const char *const cases[][2] = {
		{ "cycels", "\"cycles\"" },
		{ "ticks,instrucions:u", "\"instructions\"" },
		{ "instr", "\"instructions\"" },
		{ "page_faults", "\"page-faults\"" },
		{ "L1-dcache-load-mises", "\"L1-dcache-load-misses\"" },
		{ "cpu/evnt=1/", "\"event\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_ERROR(split(cases[i][0]), ENOENT, cases[i][1]);
	EXPECT_ERROR(split("ticks,instrucions:u"), ENOENT, "\"instrucions\"");
}

TEST(a_name_that_is_far_from_all_gets_no_hint)
{
	EXPECT_ERROR(split("flops"), ENOENT, "upmc list");
	EXPECT_EQ(NULL, strstr(upmc_errmsg(), "nearest"));
}

TEST(perfs_and_libpfms_spellings_are_the_same_events)
{
	static const char *const cases[][2] = {
		{ "PERF_COUNT_HW_INSTRUCTIONS", "instructions" },
		{ "perf::PERF_COUNT_HW_CPU_CYCLES:k", "cycles:k" },
		{ "PERF_COUNT_SW_PAGE_FAULTS", "page-faults" },
		{ "PERF_COUNT_HW_CACHE_L1D:MISS", "L1-dcache-load-misses" },
		{ "perf::PERF_COUNT_HW_CACHE_LL:WRITE:ACCESS", "LLC-stores" },
		{ "L1-dcache-misses", "L1-dcache-load-misses" },
		{ "LLC-misses", "LLC-load-misses" },
		{ "d-tlb-miss-write", "dTLB-store-misses" },
		{ "cpu/event=0x11,name=mine,period=1000/", "r11" },
		{ "cpu/cycles:k/", "cycles:k" },
		{ "cycles:upp", "cycles:u" },
		{ "{cycles}:k", "cycles:k" },
		{ "work{cycles}:k", "cycles:k" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct upmc_encoding a = { .size = sizeof(a) }, b = a;

		ASSERT_OK(upmc_event_encode(cases[i][0], &a));
		ASSERT_OK(upmc_event_encode(cases[i][1], &b));
		EXPECT_TRUE(a.type == b.type && a.config == b.config && a.levels == b.levels)
		TH_LOG("%s", cases[i][0]);
	}
	EXPECT_STREQ("ticks cycles:u cpu/r11,r12/:u faults branches ",
		     clean("ticks,{Cycles, cpu/r11,r12/}:u {faults}branches"));
	EXPECT_STREQ("cycles ticks ", clean("cycles{ticks}"));
	/* These names are longer than their list, and the empty member gets no modifiers. */
	EXPECT_STREQ("cs:ukppp faults:ukppp cs:ukppp cs:ukppp ticks ",
		     clean("{cs,faults,,cs,cs}:ukppp,ticks"));
}

TEST(malformed_lists_name_their_fault)
{
	EXPECT_ERROR(split(NULL), EINVAL, "empty");
	EXPECT_ERROR(split(" ,\n"), EINVAL, "empty");
	EXPECT_ERROR(split("cycels:u{ticks}"), ENOENT, "cycels");
	EXPECT_ERROR(split("ticks,{cycles,ticks"), EINVAL, "brace at byte 7");
	EXPECT_ERROR(split("cycles}"), EINVAL, "'}' at byte 7");
	EXPECT_ERROR(split("cycles+ticks"), EINVAL, "'+' at byte 7");
	EXPECT_ERROR(split("cycles\033[2J"), EINVAL, "0x1b");
	EXPECT_ERROR(split("cycles:"), EINVAL, "nothing after");
	EXPECT_ERROR(split("r10000000000000000"), EINVAL, "64 bits");
	EXPECT_ERROR(split("rffffffffffffffff"), EINVAL, "bits");
	EXPECT_ERROR(split("cpu/event=0x3c"), EINVAL, "closing slash");
	EXPECT_ERROR(split("cpu/event=0x3c/x"), EINVAL, "only modifiers");
	EXPECT_ERROR(split("cpu//"), EINVAL, "selects nothing");
	EXPECT_ERROR(split("cpu/event=3c/"), EINVAL, "0x");
	EXPECT_ERROR(split("cpu/event=-1/"), EINVAL, "number");
	EXPECT_ERROR(split("cpu/event=0x10000/"), EINVAL, "does not fit");
	EXPECT_ERROR(split("software/config=1/"), ENOENT, "no PMU of the CPU's cores");
}

TEST(limits_hold_to_the_byte)
{
	EXPECT_EQ(UPMC_MAX_EVENTS, split(repeat("", "cs,", UPMC_MAX_EVENTS)));
	EXPECT_ERROR(split(repeat("", "cs,", UPMC_MAX_EVENTS + 1)), E2BIG, "64 events");
	EXPECT_EQ(1, split(repeat("cs", " ", UPMC_MAX_LIST_BYTES - 2)));
	EXPECT_ERROR(split(repeat("cs", " ", UPMC_MAX_LIST_BYTES - 1)), E2BIG, "4096 bytes");
	EXPECT_EQ(-ENOENT, split(repeat("", "x", UPMC_MAX_LIST_BYTES)));
	EXPECT_EQ(-ENOENT, split(repeat("x", ":mask", UPMC_MAX_MASKS)));
}

TEST(lists_past_a_limit_are_refused_before_any_look_up)
{
	pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

	EXPECT_ERROR(split(repeat("x", ":mask", UPMC_MAX_MASKS + 1)), E2BIG, "32 unit masks");
	EXPECT_EQ(-E2BIG, split(repeat("", "x,", UPMC_MAX_EVENTS + 1)));
	EXPECT_EQ(PFM_ERR_NOINIT, pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu));
}

/* A program built before the structure last grew has a shorter one, and a later program a longer. */
TEST(an_encoding_of_any_size_is_filled_to_its_end)
{
	size_t sizes[] = { offsetof(struct upmc_encoding, levels),
			   sizeof(struct upmc_encoding) + 8 };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		union {
			struct upmc_encoding encoding;
			unsigned char bytes[2 * sizeof(struct upmc_encoding)];
		} room;

		memset(&room, 0xff, sizeof(room));
		room.encoding.size = sizes[i];
		ASSERT_OK(upmc_event_encode("instructions", &room.encoding));
		EXPECT_EQ(sizes[i], room.encoding.size);
		EXPECT_EQ(PERF_COUNT_HW_INSTRUCTIONS, room.encoding.config);
		EXPECT_EQ(0, room.bytes[sizes[i] - 1]);
		EXPECT_EQ(0xff, room.bytes[sizes[i]]);
	}
}

TEST(encoding_takes_one_event_and_a_size)
{
	struct upmc_encoding encoding = { 0 };

	EXPECT_ERROR(upmc_event_encode("cycles", &encoding), EINVAL, "size");
	encoding.size = sizeof(encoding);
	EXPECT_ERROR(upmc_event_encode("cycles,ticks", &encoding), EINVAL, "one event");
}

TEST_HARNESS_MAIN
