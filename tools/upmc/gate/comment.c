// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "output.h"
#include "gate/closing.h"
#include "gate/comment.h"
#include "gate/functions.h"
#include "gate/lines.h"
#include "gate/tables.h"
#include "text/choice.h"

/* GitHub refuses a comment of over 65,536 characters, so each of the three tables has a limit. */
#define TABLE_BYTES 19000
/* What a row takes beside its texts, at most. */
#define FIGURE_BYTES 100

static size_t bytes_of(const json_t *row)
{
	static const char *const keys[] = { "machine", "contender", "within",
					    "name",    "metric",    "reason" };
	size_t bytes = FIGURE_BYTES;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		bytes += strlen(text_of(row, keys[i]) ?: "");
	return bytes;
}

/* Drops the rows that a table has no room for, and returns their number. */
static size_t shorten(json_t *rows)
{
	size_t nr = json_array_size(rows), kept = 0, bytes = 0;

	while (kept < nr) {
		bytes += bytes_of(json_array_get(rows, kept));
		if (bytes > TABLE_BYTES)
			break;
		kept++;
	}
	for (size_t i = nr; i > kept; i--)
		json_array_remove(rows, i - 1);
	return nr - kept;
}

static void tell_of_dropped(size_t nr)
{
	if (nr)
		output_line("There is no room here for %zu more. The other formats have them all.",
			    nr);
}

/* What decides the verdict comes first. */
static int rank_of_verdict(enum verdict verdict)
{
	if (verdict == VERDICT_REGRESSION)
		return 0;
	if (verdict == VERDICT_UNDECIDED || verdict == VERDICT_INCOMPARABLE)
		return 1;
	return 2;
}

static double size_of_change(const struct comparison *item)
{
	return isnan(item->change) ? 0 : fabs(item->change);
}

static int most_urgent_first(const void *first, const void *second)
{
	const struct comparison *a = *(const struct comparison *const *)first;
	const struct comparison *b = *(const struct comparison *const *)second;

	if (rank_of_verdict(a->verdict) != rank_of_verdict(b->verdict))
		return ORDER(rank_of_verdict(a->verdict), rank_of_verdict(b->verdict));
	if (size_of_change(a) != size_of_change(b))
		return ORDER(size_of_change(b), size_of_change(a));
	return ORDER(a, b);
}

static void output_news(const struct suite *suite)
{
	const struct comparison **items = must(calloc(suite->nr_comparisons + 1, sizeof(void *)));
	json_t *rows = json_array();
	size_t nr = 0, nr_dropped;

	for (size_t i = 0; i < suite->nr_comparisons; i++)
		if (is_news(&suite->comparisons[i]))
			items[nr++] = &suite->comparisons[i];
	qsort(items, nr, sizeof(void *), most_urgent_first);
	for (size_t i = 0; i < nr; i++)
		json_array_append_new(rows, describe_comparison(suite, items[i]));
	nr_dropped = shorten(rows);
	output_comparisons(suite, rows, true);
	tell_of_dropped(nr_dropped);
	json_decref(rows);
	free(items);
}

static void output_where(const struct suite *suite)
{
	json_t *rows = describe_changed_functions(suite);
	size_t nr_dropped = shorten(rows);

	output_functions(suite, rows);
	tell_of_dropped(nr_dropped);
	json_decref(rows);
}

static void output_the_rest(const struct suite *suite)
{
	json_t *rows = json_array();
	size_t nr_dropped;

	for (size_t i = 0; i < suite->nr_comparisons; i++)
		if (!is_news(&suite->comparisons[i]))
			json_array_append_new(rows,
					      describe_comparison(suite, &suite->comparisons[i]));
	if (json_array_size(rows)) {
		output_fold("No change was found in %zu", json_array_size(rows));
		nr_dropped = shorten(rows);
		output_comparisons(suite, rows, true);
		tell_of_dropped(nr_dropped);
		output_unfold();
	}
	json_decref(rows);
}

/* Outputs @list as one line, unless it is empty, and frees it. */
static void tell_list(const char *heading, struct lines *list)
{
	char *text = NULL;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	for (size_t i = 0; i < list->nr; i++) {
		if (i)
			fputs(", ", file);
		fputs(list->items[i], file);
	}
	fclose(file);
	if (list->nr)
		output_line("%s: %s", heading, text);
	free(text);
	lines_free(list);
}

static void tell_thresholds(const struct suite *suite)
{
	struct lines list = { 0 };

	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];
		const double *thresholds = item->limits.thresholds;

		if (isfinite(thresholds[RISE]))
			lines_add(&list, text_printf("%s may rise by %g%%", item->criterion->name,
						     thresholds[RISE]));
		if (isfinite(thresholds[FALL]))
			lines_add(&list, text_printf("%s may fall by %g%%", item->criterion->name,
						     thresholds[FALL]));
	}
	tell_list("Threshold", &list);
}

static void tell_machines(const struct suite *suite)
{
	struct lines list = { 0 };

	for (size_t i = 0; i < suite->matches.nr; i++) {
		const struct match *match = &suite->matches.items[i];
		const struct results *old = &match->judged[OLD];

		if (!old->nr)
			continue;
		if (upmc_is_emulated(old->files->result))
			lines_add(&list, text_printf("emulated %s", match->machine));
		else
			lines_add(&list, must(strdup(match->machine)));
	}
	tell_list("Measured on", &list);
}

void output_comment(const struct suite *suite)
{
	char *line = closing_line(suite);

	output_heading("%s", line);
	free(line);
	name_old_command(suite);
	output_news(suite);
	output_where(suite);
	output_the_rest(suite);
	tell_thresholds(suite);
	tell_machines(suite);
	for (size_t i = 0; i < suite->remarks.warnings.nr; i++)
		output_line("%s", suite->remarks.warnings.items[i]);
}
