// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Properties of the parser over random lists. UPMC_TEST_SEED picks another sequence. */
#include <ctype.h>
#include <kselftest_harness.h>

#include <upmc/events.h>

#include "workload.h"

#define ROUNDS 2000
#define MAX_NAMES 12
#define PICK(array) ((array)[random() % ARRAY_SIZE(array)])

FIXTURE(random)
{
	char names[MAX_NAMES][256];
	unsigned int nr;
	char list[2 * UPMC_MAX_LIST_BYTES];
};

static FIXTURE_SETUP(random)
{
	unsigned long seed = strtoul(getenv("UPMC_TEST_SEED") ?: "1", NULL, 0);

	TH_LOG("seed %lu", seed);
	srandom(seed);
	/* The host's own CPU may have no table. */
#ifdef __x86_64__
	setenv("LIBPFM_FORCE_PMU", "amd64_fam17h_zen2", 1);
#else
	setenv("LIBPFM_FORCE_PMU", "arm_n1", 1);
#endif
	ASSERT_NE(NULL, upmc_catalog_table());
}

static FIXTURE_TEARDOWN(random)
{
}

/* Writes a valid name in its clean spelling. */
static void random_name(char *name, size_t size)
{
	static const char *const levels[] = { "", "", ":u", ":k", ":uk" };
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	do {
		unsigned int event = random() % upmc_catalog_size();
		const struct upmc_event_info *info = upmc_catalog_event(event);
		long kind = random() % 8;

		if (kind == 0)
			snprintf(name, size, "r%lx%s", 0x20 + random() % 0xe0, PICK(levels));
		else if (kind == 1)
			snprintf(name, size, "cpu/config=7,event=%ld/%s", 0x20 + random() % 0xe0,
				 PICK(levels));
		else if (info->nr_masks)
			snprintf(name, size, "%s:%s%s", info->name,
				 upmc_catalog_mask(event, random() % info->nr_masks)->name,
				 PICK(levels));
		else
			snprintf(name, size, "%s%s", info->name, PICK(levels));
		/* A few events of the tables count nothing by themselves. */
	} while (upmc_event_encode(name, &encoding) == -EOPNOTSUPP);
}

static void random_untidy_list(FIXTURE_DATA(random) * self)
{
	static const char *const separators[] = { ",", ", ", " ,", ",,", "\n", "\r\n", ";", " " };
	static const char *const blanks[] = { "", "", "", " ", "\t", "\"", "\u00a0" };
	char *end = stpcpy(self->list, PICK(blanks));

	self->nr = 1 + random() % MAX_NAMES;
	for (unsigned int i = 0; i < self->nr; i++) {
		random_name(self->names[i], sizeof(self->names[i]));
		for (const char *c = self->names[i]; *c; c++) {
			if (strchr(":=,", *c))
				end = stpcpy(end, PICK(blanks));
			*end++ = (char)(random() % 2 ? toupper(*c) : tolower(*c));
			if (strchr(":=,", *c))
				end = stpcpy(end, PICK(blanks));
		}
		end = stpcpy(end, i + 1 < self->nr || random() % 2 ? PICK(separators) : "");
	}
}

TEST_F(random, untidiness_changes_nothing)
{
	for (int round = 0; round < ROUNDS; round++) {
		char **names;

		random_untidy_list(self);
		ASSERT_EQ(self->nr, upmc_events_split(self->list, &names))
		TH_LOG("%s: %s", self->list, upmc_errmsg());
		for (unsigned int i = 0; i < self->nr; i++)
			ASSERT_STREQ(self->names[i], names[i]);
		free(names);
	}
}

TEST_F(random, a_typo_is_refused_with_a_name_of_the_catalogue)
{
	for (int round = 0; round < ROUNDS / 10; round++) {
		const char *right = upmc_catalog_event(random() % upmc_catalog_size())->name;
		char **names, nearest[256];

		/* No name has "qq", so this is never another event. */
		snprintf(self->list, sizeof(self->list), "%s", right);
		memset(self->list + random() % (strlen(right) - 1), 'q', 2);
		ASSERT_EQ(-ENOENT, upmc_events_split(self->list, &names)) TH_LOG("%s", self->list);
		ASSERT_NE(NULL, strcasestr(upmc_errmsg(), self->list));
		ASSERT_EQ(1, sscanf(strstr(upmc_errmsg(), "nearest"),
				    "nearest name is \"%255[^:\"]", nearest));
		ASSERT_LE(0, upmc_catalog_find(nearest));
	}
}

static void damage(char *list)
{
	static const char likely[] = ",:./= uk0xr-_\"";
	size_t at = random() % (strlen(list) + 1);

	if (!list[at])
		return;
	if (random() % 3 == 0)
		memmove(list + at, list + at + 1, strlen(list + at));
	else
		list[at] = (char)(random() % 4 ? PICK(likely) : random());
}

/* Whatever is accepted has clean names that stand for themselves; the rest gets a clean error. */
TEST_F(random, damaged_lists_are_understood_or_explained)
{
	unsigned int accepted = 0, refused = 0;

	for (int round = 0; round < ROUNDS; round++) {
		char **names, **again;
		int nr;

		random_untidy_list(self);
		for (long n = 1 + random() % 2; n; n--)
			damage(self->list);
		nr = upmc_events_split(self->list, &names);
		if (nr < 0) {
			ASSERT_TRUE(nr == -ENOENT || nr == -EINVAL || nr == -EOPNOTSUPP);
			ASSERT_EQ(NULL, names);
			for (const char *c = upmc_errmsg(); *c; c++)
				ASSERT_NE(0, isprint((unsigned char)*c));
			refused++;
			continue;
		}
		for (int i = 0; i < nr; i++) {
			ASSERT_EQ(1, upmc_events_split(names[i], &again)) TH_LOG("%s", names[i]);
			ASSERT_STREQ(names[i], again[0]);
			free(again);
		}
		free(names);
		accepted++;
	}
	EXPECT_LT(ROUNDS / 100, accepted);
	EXPECT_LT(ROUNDS / 100, refused);
}

TEST_HARNESS_MAIN
