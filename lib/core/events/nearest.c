// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Errors about a name, each with the nearest name that would do. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "events/catalog.h"
#include "events/event.h"
#include "events/pmu.h"
#include "base/error.h"
#include "base/locale.h"
#include "events/table.h"

#define MAX_NAME 96

struct nearest {
	const char *wanted;
	unsigned int score; /* of @name: two for each slip of the keyboard */
	char name[MAX_NAME + 1];
};

/* People mix up letter case and separators, so neither makes a difference. */
static int fold(char c)
{
	if (c == '-' || c == '.' || c == ':')
		return '_';
	if (c >= 'A' && c <= 'Z')
		return c - 'A' + 'a';
	return c;
}

static bool alike(char a, char b)
{
	return fold(a) == fold(b);
}

/*
 * The number of letters to add, drop, change or swap with a neighbour. Element j of row i is that
 * number for the first i letters of @a and the first j of @b, and only three rows are kept.
 */
static unsigned int distance(const char *a, const char *b)
{
	size_t length_a = strnlen(a, MAX_NAME), length_b = strnlen(b, MAX_NAME);
	unsigned int rows[3][MAX_NAME + 1] = { 0 };

	for (size_t i = 0; i <= length_a; i++) {
		unsigned int *row = rows[i % 3];
		const unsigned int *above = rows[(i + 2) % 3];
		const unsigned int *two_above = rows[(i + 1) % 3];

		for (size_t j = 0; j <= length_b; j++) {
			if (!i || !j) {
				row[j] = i + j;
				continue;
			}
			row[j] = MIN(above[j], row[j - 1]) + 1;
			if (alike(a[i - 1], b[j - 1]))
				row[j] = MIN(row[j], above[j - 1]);
			else
				row[j] = MIN(row[j], above[j - 1] + 1);
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) &&
			    alike(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[length_a % 3][length_b];
}

static void consider(struct nearest *nearest, const char *name)
{
	unsigned int score = 2 * distance(nearest->wanted, name);
	size_t length = strlen(nearest->wanted);

	/* An abbreviation such as "instr" counts as more than one slip, but less than two. */
	if (length >= 3 && upmc_same_start(nearest->wanted, name, length))
		score = MIN(score, 3);
	if (score < nearest->score) {
		nearest->score = score;
		snprintf(nearest->name, sizeof(nearest->name), "%s", name);
	}
}

/* Further away than two slips, or a quarter of its letters, a name is another event altogether. */
static bool is_near(const struct nearest *nearest)
{
	return nearest->score <= 2 * MAX(2, strnlen(nearest->wanted, MAX_NAME) / 4);
}

int upmc_unknown_event(const struct upmc_catalog *catalog, const char *name)
{
	struct nearest nearest = { .wanted = name, .score = UINT_MAX };
	char hint[MAX_NAME + 32] = "";
	const char *note = "";

	if (catalog->out_of_memory)
		return upmc_no_memory();
	for (unsigned int i = 0; i < catalog->nr; i++) {
		const struct upmc_entry *entry = &catalog->entries[i];

		consider(&nearest, entry->info.name);
		if (entry->info.alias)
			consider(&nearest, entry->info.alias);
		for (unsigned int j = 0; j < entry->info.nr_masks; j++) {
			char both[MAX_NAME + 1];

			snprintf(both, sizeof(both), "%s:%s", entry->info.name,
				 entry->masks[j].name);
			consider(&nearest, both);
		}
	}
	if (is_near(&nearest))
		snprintf(hint, sizeof(hint), "the nearest name is \"%s\", and ", nearest.name);
	if (*catalog->pfm_problem)
		return upmc_fail(
			-ENOENT,
			"unknown event \"%.100s\"; %svendor names need libpfm4, which cannot be loaded: %s",
			name, hint, catalog->pfm_problem);
	if (strchr(name, ':') && !strstr(name, "::") && !*hint)
		note = ", and tracepoints are left to perf";
	else if (!*hint && !upmc_table_folder())
		note = " (perf's event tables are not installed)";
	return upmc_fail(-ENOENT,
			 "unknown event \"%.200s\" on this CPU; %s\"upmc list\" shows all%s", name,
			 hint, note);
}

int upmc_unknown_mask(const struct upmc_entry *entry, const char *name)
{
	struct nearest nearest = { .wanted = name, .score = UINT_MAX };

	if (!entry->info.nr_masks)
		return upmc_fail(-ENOENT, "\"%s\" has no unit masks, and no modifier \"%.200s\"",
				 entry->info.name, name);
	for (unsigned int i = 0; i < entry->info.nr_masks; i++)
		consider(&nearest, entry->masks[i].name);
	return upmc_fail(-ENOENT,
			 "\"%s\" has no unit mask or modifier \"%.200s\"; the nearest is \"%s:%s\"",
			 entry->info.name, name, entry->info.name, nearest.name);
}

static void consider_listed(const char *name, const char *terms, void *arg)
{
	struct nearest *nearest = arg;

	if (!upmc_same_name(name, nearest->wanted))
		consider(nearest, name);
}

int upmc_unknown_term(const struct upmc_pmu_info *pmu, const char *name)
{
	struct nearest nearest = { .wanted = name, .score = UINT_MAX };

	consider(&nearest, "event");
	if (pmu) {
		upmc_pmu_for_each_format(pmu, consider_listed, &nearest);
		upmc_pmu_for_each_event(pmu, consider_listed, &nearest);
	}
	return upmc_fail(-ENOENT, "this PMU has no term or event \"%.100s\"; the nearest is \"%s\"",
			 name, nearest.name);
}

/* The offer comes from sysfs, which lists only what the core has. libpfm4's tables list more. */
int upmc_event_absent(const struct upmc_event *event)
{
	struct nearest nearest = { .wanted = event->name, .score = UINT_MAX };
	struct upmc_pmu_info pmu;

	if (upmc_pmu_of_cpu(&pmu, -1))
		upmc_pmu_for_each_event(&pmu, consider_listed, &nearest);
	if (!is_near(&nearest))
		return upmc_fail(
			-EOPNOTSUPP,
			"this CPU cannot count \"%.200s\"; \"upmc list -c\" shows what it can",
			event->name);
	return upmc_fail(
		-EOPNOTSUPP,
		"this CPU cannot count \"%.200s\"; the nearest event that it has is \"%s\", and \"upmc list\" shows all",
		event->name, nearest.name);
}
