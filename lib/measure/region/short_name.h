/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Recognises a short name in the buffer that held it before, a word at a time and without a call.
 * That is the usual case for a literal of a shared library, and for a name that a program has built.
 */
#ifndef UPMC_REGION_SHORT_NAME_H
#define UPMC_REGION_SHORT_NAME_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef unsigned long __attribute__((may_alias)) upmc_word;

struct upmc_short_name {
	const char *buffer;
	/* The aligned words that hold the name and its NUL. For a name in one word, they are the same. */
	struct upmc_name_word {
		const upmc_word *place;
		upmc_word bits, mask;
	} first, last;
};

/* An aligned word cannot fault if one of its bytes belongs to a string. The mask drops the others. */
static inline __attribute__((no_sanitize("address", "thread"))) bool
upmc_word_matches(const struct upmc_name_word *word)
{
	return !((*word->place ^ word->bits) & word->mask);
}

/* If the first word matches, the string goes on into the last. */
static inline bool upmc_short_name_matches(const struct upmc_short_name *known, const char *name)
{
	return name == known->buffer && upmc_word_matches(&known->first) &&
	       upmc_word_matches(&known->last);
}

static inline void upmc_short_name_init(struct upmc_short_name *known, const char *name)
{
	size_t offset = (uintptr_t)name % sizeof(upmc_word), size = strlen(name) + 1;
	const upmc_word *place = (const upmc_word *)(name - offset);
	size_t last = (offset + size - 1) / sizeof(upmc_word);
	upmc_word bits[2] = { 0 }, mask[2] = { 0 };

	/* No caller has this address, so a longer name never matches. */
	known->buffer = (const char *)known;
	if (last > 1)
		return;
	memcpy((char *)bits + offset, name, size);
	memset((char *)mask + offset, 0xff, size);
	*known = (struct upmc_short_name){ name,
					   { place, bits[0], mask[0] },
					   { place + last, bits[last], mask[last] } };
}

#endif /* UPMC_REGION_SHORT_NAME_H */
