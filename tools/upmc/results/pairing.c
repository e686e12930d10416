// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "results/pairing.h"

int by_kind_and_name(const struct subject *a, const struct subject *b)
{
	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	return strcmp(a->name, b->name);
}

/* This puts namesakes together, and among them those of OLD first. */
static int by_name_and_side(const void *first, const void *second)
{
	const struct subject *a = *(struct subject *const *)first;
	const struct subject *b = *(struct subject *const *)second;

	if (by_kind_and_name(a, b))
		return by_kind_and_name(a, b);
	return ORDER(b->sides[OLD].nr, a->sides[OLD].nr);
}

static bool is_empty(const struct subject *subject)
{
	return !subject->sides[OLD].nr && !subject->sides[NEW].nr;
}

/* If each is on its own side alone, this moves the runs of @new to @old and returns true. */
static bool join(struct subject *old, struct subject *new)
{
	if (old->sides[NEW].nr || new->sides[OLD].nr)
		return false;
	old->sides[NEW] = new->sides[NEW];
	new->sides[NEW] = (struct records){ 0 };
	return true;
}

static void settle_namesakes(struct subject **namesakes, size_t nr)
{
	if (nr == 1)
		return;
	if (nr == 2 && join(namesakes[0], namesakes[1]))
		return;
	for (size_t i = 0; i < nr; i++) {
		char *name = namesakes[i]->name;

		namesakes[i]->name = text_printf("%s (%s)", name, namesakes[i]->program);
		free(name);
	}
}

static void pair_namesakes(const struct subjects *all)
{
	struct subject **sorted = must(calloc(all->nr + 1, sizeof(struct subject *)));
	size_t end;

	for (size_t i = 0; i < all->nr; i++)
		sorted[i] = all->items[i];
	qsort(sorted, all->nr, sizeof(struct subject *), by_name_and_side);
	for (size_t start = 0; start < all->nr; start = end) {
		end = start + 1;
		while (end < all->nr && !by_kind_and_name(sorted[start], sorted[end]))
			end++;
		settle_namesakes(sorted + start, end - start);
	}
	free(sorted);
}

static void pair_commands(const struct subjects *all)
{
	struct subject *found[NR_SIDES];
	size_t nr = 0;

	for (size_t i = 0; i < all->nr; i++) {
		if (all->items[i]->kind != KIND_COMMAND || is_empty(all->items[i]))
			continue;
		if (nr == NR_SIDES)
			return;
		found[nr++] = all->items[i];
	}
	if (nr != NR_SIDES || !join(found[OLD], found[NEW]))
		return;
	found[OLD]->old_name = found[OLD]->name;
	found[OLD]->name = must(strdup(found[NEW]->name));
}

void pair_subjects(struct subjects *all)
{
	size_t kept = 0;

	pair_namesakes(all);
	pair_commands(all);
	/* An emptied subject leaves the list. It stays in the index, which frees it. */
	for (size_t i = 0; i < all->nr; i++)
		if (!is_empty(all->items[i]))
			all->items[kept++] = all->items[i];
	all->nr = kept;
}
