// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set of places has bit N if the pattern so far can match the first N characters of the ID. */
#include <stdint.h>
#include <string.h>

#include "metrics/pattern.h"

struct matcher {
	const char *at; /* the rest of the pattern */
	const char *id;
	uint64_t end; /* the place after the whole ID */
};

static int capital(int c)
{
	if (c >= 'a' && c <= 'z')
		return c - 'a' + 'A';
	return c;
}

/* @list is what follows an opening bracket. */
static bool is_listed(const char *list, int c)
{
	while (*list != ']') {
		int first = capital(*list++), last = first;

		if (*list == '-') {
			last = capital(list[1]);
			list += 2;
		}
		if (c >= first && c <= last)
			return true;
	}
	return false;
}

/* @atom starts with a character, a dot or a list. */
static bool takes(const char *atom, int c)
{
	if (*atom != '[')
		return *atom == '.' || capital(*atom) == c;
	if (atom[1] == '^')
		return !is_listed(atom + 2, c);
	return is_listed(atom + 1, c);
}

/* This and the next function move past a part of the pattern, and give the places after it. */
static uint64_t match_atom(struct matcher *matcher, uint64_t from)
{
	const char *atom = matcher->at++;
	uint64_t to = 0;

	if (*atom == '$')
		return from & matcher->end;
	if (*atom == '.' && *matcher->at == '*') {
		matcher->at++;
		for (; from; from = (from & ~matcher->end) << 1)
			to |= from;
		return to;
	}
	if (*atom == '[')
		matcher->at = strchr(atom, ']') + 1;
	for (from &= ~matcher->end; from; from &= from - 1) {
		int place = __builtin_ctzll(from);

		if (takes(atom, capital(matcher->id[place])))
			to |= 2ULL << place;
	}
	return to;
}

/* NOLINTNEXTLINE(misc-no-recursion): the groups of builtin.txt nest three deep. */
static uint64_t match_alternatives(struct matcher *matcher, uint64_t from)
{
	uint64_t earlier = 0, places = from;

	while (*matcher->at && *matcher->at != ')') {
		uint64_t before = places;

		if (*matcher->at == '|') {
			matcher->at++;
			earlier |= places;
			places = from;
		} else if (*matcher->at == '(') {
			matcher->at++;
			places = match_alternatives(matcher, places);
			matcher->at++;
		} else {
			places = match_atom(matcher, places);
		}
		if (*matcher->at == '?') {
			matcher->at++;
			places |= before;
		}
	}
	return earlier | places;
}

bool upmc_pattern_matches(const char *pattern, const char *id)
{
	struct matcher matcher = { .at = pattern, .id = id, .end = 1ULL << strlen(id) };

	return match_alternatives(&matcher, 1) != 0;
}
