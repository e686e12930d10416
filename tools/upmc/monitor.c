// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc monitor: what happens to sets and CPUs, as it happens. */
#include <errno.h>
#include <time.h>

#include "command.h"
#include "sets.h"
#include "wait.h"

static const char *const names[] = {
	[UPMC_CMD_OPENED] = "opened",
	[UPMC_CMD_CLOSED] = "closed",
	[UPMC_CMD_LOST] = "lost",
	[UPMC_CMD_COLLECTED] = "collected",
	[UPMC_CMD_CPU_ONLINE] = "cpu-online",
	[UPMC_CMD_CPU_OFFLINE] = "cpu-offline",
};

static void print_row(struct upmc_table *table, const struct upmc_notice *notice,
		      const struct timespec *now)
{
	char clock[sizeof("00:00:00")];

	strftime(clock, sizeof(clock), "%T", localtime(&now->tv_sec));
	upmc_table_cell(table, "%s.%03ld", clock, now->tv_nsec / 1000000);
	upmc_table_cell(table, "%s", names[notice->what]);
	if (notice->set)
		add_set_cells(table, notice->set);
	else
		add_cpu_cells(table, notice->cpu);
	print_table(table);
}

static void print_notice(struct upmc_table *table, const struct upmc_notice *notice)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	if (output_format != OUTPUT_JSON) {
		print_row(table, notice, &now);
		return;
	}
	print_json_line(json_pack("{sI ss so}", "time_us",
				  (json_int_t)now.tv_sec * 1000000 + now.tv_nsec / 1000, "what",
				  names[notice->what], notice->set ? "set" : "cpu",
				  notice->set ? json_set(notice->set) : json_integer(notice->cpu)));
}

/* The first Ctrl-C still prints the notices that are waiting, and the second does not. */
static int follow(struct upmc_monitor *monitor, struct upmc_table *table)
{
	int status = EXIT_SUCCESS, interrupts = 0;

	/* main() reports output that was not written. */
	while (interrupts < 2 && !fflush(stdout) && !ferror(stdout)) {
		const struct upmc_notice *notice;
		int ret;

		interrupts += !!wait_for(upmc_monitor_fd(monitor), interrupts ? 0 : FOREVER);
		ret = upmc_monitor_next(monitor, &notice);
		if (ret > 0)
			print_notice(table, notice);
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
	struct upmc_table table = { 0 };
	struct upmc_monitor *notices;
	int status = catch_interrupts();

	if (status)
		return status;
	if (upmc_monitor_open(&notices))
		return fail("%s", upmc_errmsg());

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%-12s", "TIME");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%-11s", "WHAT");
	add_set_columns(&table, true);
	if (output_format == OUTPUT_TABLE)
		print_table(&table);
	status = follow(notices, &table);
	upmc_table_free(&table);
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
