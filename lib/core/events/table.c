// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/shield.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "events/table.h"

#define MAX_INDEX_BYTES (64 << 10)

const char *upmc_table_folder(void)
{
	const char *chosen = upmc_setting(NULL, "UPMC_EVENT_TABLES");

	if (chosen && !strcmp(chosen, "none"))
		return NULL;
	if (chosen)
		return chosen;
	/* A program that has chosen a table of libpfm4's wants that one, and not perf's. */
	if (getenv("LIBPFM_FORCE_PMU"))
		return NULL;
	if (!access("/usr/local/share/upmc/events/index", F_OK))
		return "/usr/local/share/upmc/events";
	if (!access("/usr/share/upmc/events/index", F_OK))
		return "/usr/share/upmc/events";
	return NULL;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct upmc_table_event *)a)->name,
		      ((const struct upmc_table_event *)b)->name);
}

static bool parse_line(struct upmc_table_event *event, char *line)
{
	const char *counters;
	char *end;

	event->name = strsep(&line, "\t");
	event->unit = strsep(&line, "\t");
	event->terms = strsep(&line, "\t");
	counters = strsep(&line, "\t");
	event->description = line;
	if (!line || !*event->name || !*event->terms ||
	    strlen(event->terms) >= UPMC_MAX_TERMS_BYTES)
		return false;
	event->counters = strtoul(counters, &end, 16);
	return end > counters && end <= counters + 8 && !*end;
}

int upmc_table_parse(struct upmc_event_table *table, const char *unit, const char *path)
{
	char *rest = table->text, *line;
	size_t nr_lines = 1;

	for (line = strchr(rest, '\n'); line; line = strchr(line + 1, '\n'))
		nr_lines++;
	table->events = calloc(nr_lines, sizeof(*table->events));
	if (!table->events)
		return upmc_no_memory();
	for (size_t number = 1; *rest; number++) {
		struct upmc_table_event *event = &table->events[table->nr];

		line = strsep(&rest, "\n");
		if (!rest || !parse_line(event, line))
			return upmc_fail(
				-EBADMSG,
				"the event table %.300s is damaged in line %zu; install it again",
				path, number);
		if (!*event->unit || !strcmp(event->unit, unit))
			table->nr++;
	}
	qsort(table->events, table->nr, sizeof(*table->events), by_name);
	return 0;
}

static int read_from_folder(char **text, char path[PATH_MAX], const char *name, size_t limit)
{
	int err;

	snprintf(path, PATH_MAX, "%s/%s", upmc_table_folder(), name);
	err = upmc_read_file(text, path, limit);
	if (err == -EFBIG)
		return upmc_fail(-EBADMSG, "the event table %.300s is over the limit of %zu bytes",
				 path, limit);
	if (err)
		return upmc_fail(-EBADMSG, "cannot read the event table %.300s: %s", path,
				 strerror(-err));
	return 0;
}

/* Gives the file that the first line of @index for @model names, or NULL if no line is for it. */
static int find_file(const char **file, char *index, const char *model, const char *path)
{
	*file = NULL;
	while (index && *index) {
		char *line = strsep(&index, "\n");
		const char *pattern = strsep(&line, "\t");
		bool matches;

		if (!line || upmc_match_cpu(&matches, model, pattern))
			return upmc_fail(-EBADMSG, "%.300s is damaged at \"%.100s\"", path,
					 pattern);
		if (matches) {
			*file = line;
			break;
		}
	}
	return 0;
}

/* perf's index takes these models for a later Zen than the kernel itself does. */
static const char *model_to_look_up(const char *model)
{
	static const char *const stand_ins[][2] = {
		{ "AuthenticAMD-23-5.-", "AuthenticAMD-23-1-0" },
		{ "AuthenticAMD-25-3.-", "AuthenticAMD-25-1-0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(stand_ins); i++) {
		bool matches;

		if (!upmc_match_cpu(&matches, model, stand_ins[i][0]) && matches)
			return stand_ins[i][1];
	}
	return model;
}

/* Fills in a table that has only its id. It stays empty for a model that the index lacks. */
static int load(struct upmc_event_table *table)
{
	char id[UPMC_CPU_ID_SIZE], path[PATH_MAX], *rest = id, *index;
	const char *model, *unit, *file;
	int err;

	memcpy(id, table->id, sizeof(id));
	model = strsep(&rest, "/");
	unit = strsep(&rest, "/");

	err = read_from_folder(&index, path, "index", MAX_INDEX_BYTES);
	if (err)
		return err;
	err = find_file(&file, index, model_to_look_up(model), path);
	if (err || !file)
		goto out;
	err = read_from_folder(&table->text, path, file, UPMC_MAX_TABLE_BYTES);
	if (err)
		goto out;
	err = upmc_table_parse(table, unit ?: "", path);
out:
	free(index);
	return err;
}

static void discard(struct upmc_event_table *table)
{
	free(table->events);
	free(table->text);
	free(table);
}

/* Loads the table of @id into an empty slot, unless another thread fills the slot first. */
static int fill_slot(struct upmc_event_table *_Atomic *slot, const char id[UPMC_CPU_ID_SIZE])
{
	struct upmc_event_table *table, *empty = NULL;
	int err;

	table = calloc(1, sizeof(*table));
	if (!table)
		return upmc_no_memory();
	memcpy(table->id, id, sizeof(table->id));
	upmc_shield();
	err = load(table);
	upmc_unshield();
	if (err) {
		discard(table);
		return err;
	}
	if (!atomic_compare_exchange_strong(slot, &empty, table))
		discard(table);
	return 0;
}

int upmc_table_of(const struct upmc_event_table **table, const struct upmc_pmu_info *pmu)
{
	/* These have no lock, so that neither a fork nor a signal can leave one held. */
	static struct upmc_event_table *_Atomic slots[2 * UPMC_MAX_CORE_PMUS];
	static const struct upmc_event_table none;
	char id[UPMC_CPU_ID_SIZE];
	int err;

	*table = &none;
	if (!upmc_table_folder())
		return 0;
	upmc_cpu_id(id, pmu);
	for (size_t i = 0; i < ARRAY_SIZE(slots); i++) {
		if (!slots[i]) {
			err = fill_slot(&slots[i], id);
			if (err)
				return err;
		}
		if (!strcmp(slots[i]->id, id)) {
			*table = slots[i];
			return 0;
		}
	}
	return upmc_fail(-E2BIG, "this process has asked for the tables of too many CPU models");
}

const struct upmc_table_event *upmc_table_find(const struct upmc_event_table *table,
					       const char *name)
{
	const struct upmc_table_event key = { .name = name };

	if (!table->nr)
		return NULL;
	return bsearch(&key, table->events, table->nr, sizeof(key), by_name);
}
