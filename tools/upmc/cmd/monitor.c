// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc monitor: what happens to sets and CPUs, as it happens. */
#include <errno.h>
#include <time.h>

#include "command.h"
#include "machine/sets.h"
#include "wait.h"

static const char *const names[] = {
	[UPMC_CMD_OPENED] = "opened",
	[UPMC_CMD_CLOSED] = "closed",
	[UPMC_CMD_LOST] = "lost",
	[UPMC_CMD_COLLECTED] = "collected",
	[UPMC_CMD_CPU_ONLINE] = "cpu-online",
	[UPMC_CMD_CPU_OFFLINE] = "cpu-offline",
};

static void show_time(struct upmc_table *table, const json_t *row, const struct column *column)
{
	json_int_t usec = json_integer_value(json_object_get(row, column->key));
	time_t seconds = usec / 1000000;
	char clock[sizeof("00:00:00")];

	strftime(clock, sizeof(clock), "%T", localtime(&seconds));
	upmc_table_cell(table, "%s.%03d", clock, (int)(usec / 1000 % 1000));
}

static void add_notice(struct rows *rows, const struct upmc_notice *notice)
{
	json_t *row = json_pack("{sI ss}", "time_us", (json_int_t)(clock_ns(CLOCK_REALTIME) / 1000),
				"what", names[notice->what]);

	if (notice->set)
		json_object_set_new(row, "set", json_set(notice->set));
	else
		json_object_set_new(row, "cpu", json_integer(notice->cpu));
	rows_add(rows, row);
	rows_flush(rows);
}

/* The first Ctrl-C still prints the notices that are waiting, and the second does not. */
static int follow(struct upmc_monitor *monitor, struct rows *rows)
{
	int status = EXIT_SUCCESS, interrupts = 0;

	while (interrupts < 2) {
		const struct upmc_notice *notice;
		int ret;

		/* main() reports output that was not written. */
		if (fflush(stdout) || ferror(stdout))
			break;
		if (wait_for(upmc_monitor_fd(monitor), interrupts ? 0 : FOREVER))
			interrupts++;
		ret = upmc_monitor_next(monitor, &notice);
		if (ret > 0)
			add_notice(rows, notice);
		else if (ret == -ENOBUFS)
			status = fail("%s", upmc_errmsg());
		else if (ret)
			return fail("%s", upmc_errmsg());
		else if (interrupts)
			break;
	}
	return status;
}

static int monitor(int nr_operands, char **operands)
{
	struct column columns[2 + NR_SET_COLUMNS + 1] = {
		{ "TIME", UPMC_COLUMN_TEXT, "time_us", show_time, .width = 12 },
		{ "WHAT", UPMC_COLUMN_TEXT, "what", .width = 11 },
	};
	const struct layout layout = { .table = columns, .json_lines = true };
	struct upmc_monitor *notices;
	struct rows rows;
	int status = catch_interrupts();

	if (status)
		return status;
	if (upmc_monitor_open(&notices))
		return fail("%s", upmc_errmsg());

	describe_set_columns(columns + 2, true);
	rows_begin(&rows, &layout);
	rows_flush(&rows);
	status = follow(notices, &rows);
	rows_end(&rows);
	upmc_monitor_close(notices);
	return status;
}

COMMAND(monitor) = {
	.name = "monitor",
	.summary = "Show sets opening, closing, losing counts and finishing collections",
	.details =
		"It also shows CPUs going offline and online, and runs until Ctrl-C. With --json\n"
		"each line is one object. It needs the module and CAP_NET_ADMIN.",
	.run = monitor,
};
