// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pwd.h>

#include "util.h"
#include "machine/sets.h"

#define NAME_IN(names, value) ((value) < ARRAY_SIZE(names) ? (names)[value] : "unknown")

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

static const json_t *set_in(const json_t *row)
{
	return json_object_get(row, "set") ?: row;
}

/* Shows the member as @before and its value. Returns false if the set has no such member. */
static bool show_if_known(struct upmc_table *table, const json_t *row, const char *before,
			  const char *key)
{
	const json_t *value = json_object_get(set_in(row), key);

	if (json_is_integer(value))
		upmc_table_cell(table, "%s%" JSON_INTEGER_FORMAT, before,
				json_integer_value(value));
	else if (json_is_string(value))
		upmc_table_cell(table, "%s%s", before, json_string_value(value));
	else
		return false;
	return true;
}

static void show_member(struct upmc_table *table, const json_t *row, const struct column *column)
{
	if (!show_if_known(table, row, "", column->key))
		upmc_table_blank(table);
}

static void show_user(struct upmc_table *table, const json_t *row, const struct column *column)
{
	if (!show_if_known(table, row, "", "user"))
		show_member(table, row, column);
}

static void show_target(struct upmc_table *table, const json_t *row, const struct column *column)
{
	if (!show_if_known(table, row, "cpu ", "cpu"))
		show_if_known(table, row, "thread ", "tid");
}

static void show_state(struct upmc_table *table, const json_t *row, const struct column *column)
{
	if (!show_if_known(table, row, "lost:", "loss"))
		show_member(table, row, column);
}

static void show_events(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const json_t *event;
	size_t size, i;
	char *list;
	FILE *file = must(open_memstream(&list, &size));

	json_array_foreach(json_object_get(set_in(row), column->key), i, event)
		fprintf(file, "%s%s", i ? "," : "", text_of(event, "name"));
	fclose(file);
	upmc_table_cell(table, "%s", (char *)must(list));
	free(list);
}

void describe_set_columns(struct column columns[NR_SET_COLUMNS], bool streamed)
{
	static const struct column all[NR_SET_COLUMNS] = {
		{ "SET", UPMC_COLUMN_NUMBER, "id", show_member, .width = 4 },
		{ "PID", UPMC_COLUMN_NUMBER, "pid", show_member, .width = 7 },
		{ "USER", UPMC_COLUMN_TEXT, "uid", show_user, .width = 8 },
		{ "COMMAND", UPMC_COLUMN_TEXT, "command", show_member, .width = 15 },
		{ "TARGET", UPMC_COLUMN_TEXT, .show = show_target, .width = 14 },
		{ "STATE", UPMC_COLUMN_TEXT, "state", show_state, .width = 14 },
		{ "EVENTS", UPMC_COLUMN_TEXT, "events", .show = show_events },
	};

	for (size_t i = 0; i < NR_SET_COLUMNS; i++) {
		columns[i] = all[i];
		columns[i].width = streamed ? all[i].width : 0;
	}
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
