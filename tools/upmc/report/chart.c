// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "report/chart.h"

#define WIDTH 20
#define STEPS 8
#define GLYPH_BYTES 3

struct glyphs {
	const char *across[STEPS + 1];
	const char *up[STEPS + 1];
};

static const struct glyphs blocks = {
	{ "", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" },
	{ " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
};

static const struct glyphs ascii = {
	{ "", "", "", "", "#", "#", "#", "#", "#" },
	{ " ", ".", ".", ":", ":", "+", "+", "#", "#" },
};

static const struct glyphs *glyphs(void)
{
	static const struct glyphs *chosen;
	locale_t locale;

	if (chosen)
		return chosen;
	locale = newlocale(LC_CTYPE_MASK, "", NULL);
	chosen = locale && strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0 ? &blocks : &ascii;
	if (locale)
		freelocale(locale);
	return chosen;
}

void add_bar(struct upmc_table *table, double share)
{
	char text[WIDTH * GLYPH_BYTES + 1] = "", *end = text;

	for (long left = lround(fmin(share, 1) * WIDTH * STEPS); left > 0; left -= STEPS)
		end = stpcpy(end, glyphs()->across[left < STEPS ? left : STEPS]);
	upmc_table_cell(table, "%s", text);
}

/* Both scales are logarithmic, so that a long tail neither hides the bulk nor is hidden by it. */
void add_histogram(struct upmc_table *table, const double *sorted, size_t n)
{
	char text[WIDTH * GLYPH_BYTES + 1], *end = text;
	double offset = sorted[0] > 0 ? 0 : 1,
	       range = log((sorted[n - 1] + offset) / (sorted[0] + offset));
	double bins[WIDTH] = { 0 }, fullest = 1;

	for (size_t i = 0; i < n; i++) {
		double place =
			range > 0 ? log((sorted[i] + offset) / (sorted[0] + offset)) / range : 0;

		fullest = fmax(fullest, ++bins[(size_t)fmin(place * WIDTH, WIDTH - 1)]);
	}
	for (size_t bin = 0; bin < WIDTH; bin++)
		end = stpcpy(
			end,
			glyphs()->up[(size_t)ceil(STEPS * (log1p(bins[bin]) / log1p(fullest)))]);
	upmc_table_cell(table, "|%s|", text);
}
