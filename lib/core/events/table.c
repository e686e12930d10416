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

	if (chosen)
		return strcmp(chosen, "none") ? chosen : NULL;
	/* A program that has chosen a table of libpfm4's means that table. */
	if (getenv("LIBPFM_FORCE_PMU"))
		return NULL;
	if (!access("/usr/local/share/upmc/events/index", F_OK))
		return "/usr/local/share/upmc/events";
	return access("/usr/share/upmc/events/index", F_OK) ? NULL : "/usr/share/upmc/events";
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

	for (line = rest; (line = strchr(line, '\n')); line++)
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
		table->nr += !*event->unit || !strcmp(event->unit, unit);
	}
	qsort(table->events, table->nr, sizeof(*table->events), by_name);
	return 0;
}

static int read_part(char **text, char path[PATH_MAX], const char *name, size_t limit)
{
	int err;

	snprintf(path, PATH_MAX, "%s/%s", upmc_table_folder(), name);
	err = upmc_read_file(text, path, limit);
	if (err == -EFBIG)
		return upmc_fail(-EBADMSG, "the event table %.300s is over the limit of %zu bytes",
				 path, limit);
	return err ? upmc_fail(-EBADMSG, "cannot read the event table %.300s: %s", path,
			       strerror(-err)) :
		     0;
}

/* The first line of the index that matches the model names its table. */
static int load(struct upmc_event_table *table)
{
	char id[UPMC_CPU_ID_SIZE], path[PATH_MAX], *unit = id, *index, *rest, *name = NULL;
	int ret = read_part(&index, path, "index", MAX_INDEX_BYTES);

	memcpy(id, table->id, sizeof(id));
	strsep(&unit, "/");
	for (rest = index; !ret && rest && *rest;) {
		const char *pattern;

		name = strsep(&rest, "\n");
		pattern = strsep(&name, "\t");
		ret = name ? upmc_cpu_matches(id, pattern) : -EINVAL;
		if (ret < 0)
			ret = upmc_fail(-EBADMSG, "%.300s is damaged at \"%.100s\"", path, pattern);
	}
	if (ret > 0)
		ret = read_part(&table->text, path, name, UPMC_MAX_TABLE_BYTES) ?:
			      upmc_table_parse(table, strsep(&unit, "/") ?: "", path);
	free(index);
	return ret;
}

static void discard(struct upmc_event_table *table)
{
	free(table->events);
	free(table->text);
	free(table);
}

/* Without a lock, so that neither a fork nor a signal can leave one held. */
int upmc_table_of(const struct upmc_event_table **table, const struct upmc_pmu_info *pmu)
{
	static struct upmc_event_table *_Atomic tables[2 * UPMC_MAX_CORE_PMUS];
	static const struct upmc_event_table none;
	char id[UPMC_CPU_ID_SIZE];

	*table = &none;
	if (!upmc_table_folder())
		return 0;
	upmc_cpu_id(id, pmu);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		struct upmc_event_table *known = NULL, *loaded;
		int err;

		if (!tables[i]) {
			loaded = calloc(1, sizeof(*loaded));
			if (!loaded)
				return upmc_no_memory();
			memcpy(loaded->id, id, sizeof(id));
			upmc_shield();
			err = load(loaded);
			upmc_unshield();
			if (err || !atomic_compare_exchange_strong(&tables[i], &known, loaded))
				discard(loaded);
			if (err)
				return err;
		}
		if (!strcmp(tables[i]->id, id)) {
			*table = tables[i];
			return 0;
		}
	}
	return upmc_fail(-E2BIG, "this process has asked for the tables of too many CPU models");
}

const struct upmc_table_event *upmc_table_find(const struct upmc_event_table *table,
					       const char *name)
{
	const struct upmc_table_event key = { .name = name };

	return table->nr ? bsearch(&key, table->events, table->nr, sizeof(key), by_name) : NULL;
}
