// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pwd.h>

#include "command.h"
#include "sets.h"

#define TARGET_COLUMN 4
#define NAME_IN(names, value) ((value) < ARRAY_SIZE(names) ? (names)[value] : "unknown")

static const struct {
	const char *heading;
	enum upmc_column_kind kind;
	int width; /* when streamed; negative for text, as printf() has it */
} columns[] = {
	{ "SET", UPMC_COLUMN_NUMBER, 4 },    { "PID", UPMC_COLUMN_NUMBER, 7 },
	{ "USER", UPMC_COLUMN_TEXT, -8 },    { "COMMAND", UPMC_COLUMN_TEXT, -15 },
	{ "TARGET", UPMC_COLUMN_TEXT, -14 }, { "STATE", UPMC_COLUMN_TEXT, -14 },
	{ "EVENTS", UPMC_COLUMN_TEXT, 0 },
};

static const char *const states[] = {
	[UPMC_STATE_STOPPED] = "stopped",
	[UPMC_STATE_RUNNING] = "running",
	[UPMC_STATE_COLLECTING] = "collecting",
	[UPMC_STATE_COLLECTED] = "collected",
};

static const char *const losses[] = {
	[UPMC_LOSS_NONE] = NULL,	 [UPMC_LOSS_TAKEN] = "taken",
	[UPMC_LOSS_CROWDED] = "crowded", [UPMC_LOSS_CORE_TYPE] = "core-type",
	[UPMC_LOSS_OFFLINE] = "offline", [UPMC_LOSS_VCPU] = "vcpu",
};

static const char *user_name(uid_t uid)
{
	const struct passwd *user = getpwuid(uid);

	return user ? user->pw_name : NULL;
}

void add_set_columns(struct upmc_table *table, bool streamed)
{
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		upmc_table_column(table, columns[i].kind, "%*s", streamed ? columns[i].width : 0,
				  columns[i].heading);
}

static void add_events_cell(struct upmc_table *table, const struct upmc_set_info *set)
{
	char *list;
	size_t size;
	FILE *file = must(open_memstream(&list, &size));

	for (unsigned int i = 0; i < set->nr_events; i++)
		fprintf(file, "%s%s", i ? "," : "", set->events[i]);
	fclose(file);
	upmc_table_cell(table, "%s", (char *)must(list));
	free(list);
}

void add_set_cells(struct upmc_table *table, const struct upmc_set_info *set)
{
	const char *user = user_name(set->uid);

	upmc_table_cell(table, "%u", set->id);
	upmc_table_cell(table, "%d", set->pid);
	if (user)
		upmc_table_cell(table, "%s", user);
	else
		upmc_table_cell(table, "%u", set->uid);
	upmc_table_cell(table, "%s", set->command);
	if (set->cpu < 0)
		upmc_table_cell(table, "thread %d", set->tid);
	else
		upmc_table_cell(table, "cpu %d", set->cpu);
	if (set->loss)
		upmc_table_cell(table, "lost:%s", NAME_IN(losses, set->loss));
	else
		upmc_table_cell(table, "%s", NAME_IN(states, set->state));
	add_events_cell(table, set);
}

void add_cpu_cells(struct upmc_table *table, int cpu)
{
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		if (i == TARGET_COLUMN)
			upmc_table_cell(table, "cpu %d", cpu);
		else
			upmc_table_cell(table, "%s", "");
}

json_t *json_set(const struct upmc_set_info *set)
{
	json_t *events = json_array();

	for (unsigned int i = 0; i < set->nr_events; i++)
		json_array_append_new(events,
				      json_pack("{so si}", "name", json_text(set->events[i]),
						"counter", (int)set->counters[i]));
	return json_pack("{sI si sI so so si ss ss? so}", "id", (json_int_t)set->id, "pid",
			 set->pid, "uid", (json_int_t)set->uid, "user",
			 json_text(user_name(set->uid)), "command", json_text(set->command),
			 set->cpu < 0 ? "tid" : "cpu", set->cpu < 0 ? set->tid : set->cpu, "state",
			 NAME_IN(states, set->state), "loss", NAME_IN(losses, set->loss), "events",
			 events);
}
