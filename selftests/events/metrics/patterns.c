// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The quick matcher for the patterns of builtin.txt, held against the C library's. */
#include <regex.h>

#include <kselftest_harness.h>

#include "metrics/builtin.h"
#include "metrics/pattern.h"

struct trial {
	const char *pattern;
	regex_t regex;
	unsigned int nr_matches, nr_wrong;
};

static void try_id(struct trial *trial, const char *id)
{
	regmatch_t match;
	bool matches = regexec(&trial->regex, id, 1, &match, 0) == 0 && match.rm_so == 0;

	if (matches)
		trial->nr_matches++;
	if (upmc_pattern_matches(trial->pattern, id) != matches && !trial->nr_wrong++)
		printf("# %s is wrong about \"%s\"\n", trial->pattern, id);
}

static void try_x86_ids(struct trial *trial)
{
	static const char *const families[] = { "GenuineIntel-6",  "genuineintel-18",
						"AuthenticAMD-21", "AuthenticAMD-23",
						"AuthenticAMD-25", "AuthenticAMD-26",
						"HygonGenuine-24" };
	static const char *const pmus[] = { "cpu", "cpu/smt", "cpu_core/smt", "cpu_atom",
					    "cpu_lowpower" };
	char id[64];

	for (size_t family = 0; family < ARRAY_SIZE(families); family++) {
		for (unsigned int i = 0; i < 256 * ARRAY_SIZE(pmus); i++) {
			sprintf(id, "%s-%X-1/%s", families[family], i % 256, pmus[i / 256]);
			try_id(trial, id);
		}
	}
}

static void try_arm_ids(struct trial *trial)
{
	static const unsigned int makers[] = { 0x41, 0x42, 0x46, 0x50, 0x51, 0x61, 0x69, 0xc0 };
	static const unsigned int series[] = { 0x0, 0x1, 0x8, 0xa, 0xb, 0xc, 0xd };
	char id[64];

	for (size_t maker = 0; maker < ARRAY_SIZE(makers); maker++) {
		for (unsigned int i = 0; i < 256 * ARRAY_SIZE(series); i++) {
			sprintf(id, "0x%02x0f%x%02x%x/armv8", makers[maker], series[i / 256],
				i % 256, i % 4);
			try_id(trial, id);
		}
	}
}

/* Tries each end of the longest ID, and each start of a real one. */
static void try_odd_ids(struct trial *trial)
{
	char longest[UPMC_PATTERN_MAX_ID + 1], real[] = "GenuineIntel-6-97-2/cpu_core/smt";

	sprintf(longest, "%*s", UPMC_PATTERN_MAX_ID, real);
	for (const char *id = longest; *id; id++)
		try_id(trial, id);
	for (size_t length = strlen(real); length--;) {
		real[length] = '\0';
		try_id(trial, real);
	}
}

TEST(each_built_in_pattern_matches_as_a_regular_expression)
{
	size_t nr = 0;

	upmc_for_each_definition(item, upmc_builtin_index()) {
		struct trial trial = { .pattern = item->formula };

		if (!item->is_cpu)
			continue;
		ASSERT_EQ(0, regcomp(&trial.regex, trial.pattern, REG_EXTENDED | REG_ICASE));
		try_x86_ids(&trial);
		try_arm_ids(&trial);
		try_odd_ids(&trial);
		regfree(&trial.regex);
		EXPECT_EQ(0, trial.nr_wrong);
		EXPECT_LT(0, trial.nr_matches) TH_LOG("no ID tries %s", item->name);
		nr++;
	}
	EXPECT_LT(40, nr);
}

TEST_HARNESS_MAIN
