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

static bool locale_is_utf8(void)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	bool is_utf8;

	if (!locale)
		return false;
	is_utf8 = !strcmp(nl_langinfo_l(CODESET, locale), "UTF-8");
	freelocale(locale);
	return is_utf8;
}

static const struct glyphs *glyphs(void)
{
	static const struct glyphs *chosen;

	if (!chosen)
		chosen = locale_is_utf8() ? &blocks : &ascii;
	return chosen;
}

void add_bar(struct upmc_table *table, double value, double greatest)
{
	char text[WIDTH * GLYPH_BYTES + 1] = "", *end = text;
	double share = 0;

	if (greatest > 0)
		share = fmin(value / greatest, 1);
	for (long left = lround(share * WIDTH * STEPS); left > 0; left -= STEPS)
		end = stpcpy(end, glyphs()->across[left < STEPS ? left : STEPS]);
	upmc_table_bar(table, share, text);
}

/* Both scales are logarithmic, so that a long tail neither hides the bulk nor is hidden by it. */
void add_histogram(struct upmc_table *table, const double *sorted, size_t n)
{
	double offset = sorted[0] > 0 ? 0 : 1; /* 0 has no logarithm */
	double least = sorted[0] + offset, range = log((sorted[n - 1] + offset) / least);
	char text[WIDTH * GLYPH_BYTES + 1], *end = text;
	double bins[WIDTH] = { 0 }, fullest = 1;

	for (size_t i = 0; i < n; i++) {
		size_t bin = 0;

		if (range > 0)
			bin = (size_t)fmin(log((sorted[i] + offset) / least) / range * WIDTH,
					   WIDTH - 1);
		bins[bin]++;
		fullest = fmax(fullest, bins[bin]);
	}
	for (size_t bin = 0; bin < WIDTH; bin++) {
		double height = log1p(bins[bin]) / log1p(fullest);

		end = stpcpy(end, glyphs()->up[(size_t)ceil(STEPS * height)]);
	}
	upmc_table_cell(table, "|%s|", text);
}
