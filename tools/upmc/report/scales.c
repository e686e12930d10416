// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "report/scales.h"
#include "report/view.h"
#include "results/profile.h"
#include "util.h"

struct extent {
	size_t quantity;
	double greatest_total, sum_of_selves;
};

struct scale *find_scale(const struct scales *scales, const char *quantity)
{
	for (size_t i = 0; i < scales->nr; i++)
		if (!strcmp(scales->items[i].quantity, quantity))
			return &scales->items[i];
	return NULL;
}

static void include_total(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct extent *extent = arg;
	double total = (double)branch->sums[extent->quantity].total;

	extent->greatest_total = fmax(extent->greatest_total, total);
}

static void add_self(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct extent *extent = arg;

	extent->sum_of_selves += (double)branch->sums[extent->quantity].self;
}

static void include(struct scales *scales, const struct tree *tree, size_t quantity,
		    const struct view *view)
{
	struct scale *scale = find_scale(scales, tree->quantities[quantity]);
	struct extent extent = { .quantity = quantity };

	if (!scale) {
		scales->items = grow(scales->items, scales->nr, sizeof(*scales->items));
		scale = &scales->items[scales->nr++];
		*scale = (struct scale){ .quantity = tree->quantities[quantity] };
	}
	walk_shown(tree, view, include_total, &extent);
	tree_walk(tree, add_self, &extent);
	scale->bar = fmax(scale->bar, extent.greatest_total);
	scale->chart = fmax(scale->chart, extent.sum_of_selves);
}

struct scales measure_scales(const struct merged *merged, const struct view *view)
{
	struct scales scales = { 0 };

	for (size_t i = 0; i < merged->nr_trees; i++) {
		if (is_profile(merged->trees[i]))
			continue;
		for (size_t quantity = 0; quantity < merged->trees[i]->nr_quantities; quantity++)
			include(&scales, merged->trees[i], quantity, view);
	}
	return scales;
}
