// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/macros.h"
#include "metrics/typo.h"

#define HEX_LETTERS "abcdefABCDEF"
#define DIGITS "0123456789"

/* Whether the names differ in one letter at most, which was added, dropped or changed. */
static bool is_one_slip_away(const char *word, size_t length, const char *name)
{
	size_t name_length = strlen(name), shorter = MIN(length, name_length);
	size_t start = 0, end = 0;

	while (start < shorter && upmc_same_start(word + start, name + start, 1))
		start++;
	while (start + end < shorter &&
	       upmc_same_start(word + length - end - 1, name + name_length - end - 1, 1))
		end++;
	return start + end + 1 >= MAX(length, name_length);
}

static const char *find_near_metric(const struct upmc_definitions *all, const char *word,
				    size_t length)
{
	upmc_for_each_definition(item, &all->index)
		if (!item->is_builtin && !item->is_cpu &&
		    is_one_slip_away(word, length, item->name))
			return item->name;
	return NULL;
}

/* People number their names, as in "read2", so these starts make a word whatever follows. */
static bool starts_as_word(const char *word)
{
	static const char *const starts[] = { "read", "race" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (upmc_same_start(word, starts[i], strlen(starts[i])))
			return true;
	return false;
}

int upmc_check_typo(const struct upmc_definitions *all, const char *word)
{
	size_t length = strcspn(word, ":");
	const char *near;

	if (length < 2 || !upmc_same_start(word, "r", 1) ||
	    1 + strspn(word + 1, HEX_LETTERS DIGITS) != length)
		return 0;
	if (strcspn(word, DIGITS) < length && !starts_as_word(word))
		return 0;

	near = find_near_metric(all, word, length);
	if (near)
		return upmc_fail(
			-ENOENT,
			"unknown name \"%.40s\"; the nearest metric is \"%.100s\", and the raw event is written r0%.40s",
			word, near, word + 1);
	/* The other words of these letters, such as "ref" and "red", start with "re". */
	if (starts_as_word(word) || upmc_same_start(word, "re", 2))
		return upmc_fail(-ENOENT,
				 "unknown name \"%.40s\"; if you mean the raw event, write r0%.40s",
				 word, word + 1);
	return 0;
}
