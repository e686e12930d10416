// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The text of "upmc check", made from the same results as its JSON. */
#include <string.h>

#include "check/check.h"
#include "util.h"
#include "output.h"

static int cpu_number(const json_t *cpu)
{
	return (int)json_integer_value(json_object_get(cpu, "cpu"));
}

static void add_number(struct upmc_table *table, const json_t *object, const char *key, bool sign)
{
	const json_t *number = json_object_get(object, key);
	json_int_t value = json_integer_value(number);

	if (json_is_integer(number))
		upmc_table_cell(table, "%s%" JSON_INTEGER_FORMAT, sign && value > 0 ? "+" : "",
				value);
	else
		upmc_table_cell(table, "-");
}

static void output_loops(const json_t *cpus)
{
	static const char *const numbers[] = { "INSTRUCTIONS", "UPMC ERROR", "PERF ERROR",
					       "UPMC CYCLES", "PERF CYCLES" };
	struct upmc_table table = { 0 };
	const json_t *cpu, *loop;
	size_t i, j;

	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "CPU");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "LOOP");
	for (i = 0; i < ARRAY_SIZE(numbers); i++)
		upmc_table_column(&table, UPMC_COLUMN_NUMBER, "%s", numbers[i]);
	json_array_foreach(cpus, i, cpu) {
		json_array_foreach(json_object_get(cpu, "loops"), j, loop) {
			upmc_table_cell(&table, "%d", cpu_number(cpu));
			upmc_table_cell(&table, "%s",
					json_string_value(json_object_get(loop, "name")));
			add_number(&table, loop, "instructions", false);
			add_number(&table, json_object_get(loop, "upmc"), "error", true);
			add_number(&table, json_object_get(loop, "perf"), "error", true);
			add_number(&table, json_object_get(loop, "upmc"), "cycles", false);
			add_number(&table, json_object_get(loop, "perf"), "cycles", false);
		}
	}
	output_gap();
	output_table(&table);
}

static void output_costs(const json_t *cpus)
{
	static const char *const reads[][2] = {
		{ "upmc_read_relaxed", "RELAXED READ" },
		{ "upmc_read", "FENCED READ" },
		{ "perf_page", "PERF PAGE" },
		{ "perf_syscall", "PERF READ(2)" },
	};
	struct upmc_table table = { 0 };
	const json_t *cpu;
	size_t i;

	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "CPU");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "BACK END");
	for (i = 0; i < ARRAY_SIZE(reads); i++)
		upmc_table_column(&table, UPMC_COLUMN_NUMBER, "%s", reads[i][1]);
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "RESULT");
	json_array_foreach(cpus, i, cpu) {
		const char *backend = json_string_value(json_object_get(cpu, "backend"));

		upmc_table_cell(&table, "%d", cpu_number(cpu));
		upmc_table_cell(&table, "%s", backend ?: "none");
		for (size_t j = 0; j < ARRAY_SIZE(reads); j++)
			add_number(&table, json_object_get(cpu, "read_cycles"), reads[j][0], false);
		upmc_table_cell(&table,
				json_is_true(json_object_get(cpu, "passed")) ? "ok" : "FAILED");
	}
	output_gap();
	output_table(&table);
	output_gap();
	output_line("The cost of a read is in cycles.");
}

/* What holds for every CPU is said once. */
static void output_remarks(const json_t *cpus, const char *key, const char *label)
{
	const json_t *first = json_object_get(json_array_get(cpus, 0), key), *cpu, *text;
	bool alike = true;
	size_t i, j;

	json_array_foreach(cpus, i, cpu)
		if (!json_equal(first, json_object_get(cpu, key)))
			alike = false;
	json_array_foreach(cpus, i, cpu) {
		json_array_foreach(json_object_get(cpu, key), j, text) {
			if (alike)
				output_line("%s: %s", label, json_string_value(text));
			else
				output_line("%s on CPU %d: %s", label, cpu_number(cpu),
					    json_string_value(text));
		}
		if (alike)
			return;
	}
}

/* The CPUs are summed up by their worst verdict. */
static const char *verdict_of(const json_t *cpus, const char *trial)
{
	const char *worst = "skipped";
	const json_t *cpu;
	size_t i;

	json_array_foreach(cpus, i, cpu) {
		const char *verdict = text_of(json_object_get(cpu, "trials"), trial);

		if (!strcmp(verdict, "failed"))
			return "FAILED";
		if (!strcmp(verdict, "ok"))
			worst = verdict;
	}
	return worst;
}

static void add_line(struct upmc_table *table, const char *label, const char *text)
{
	upmc_table_cell(table, "%s:", label);
	upmc_table_cell(table, "%s", text ?: "none");
}

static void output_summary(const json_t *report)
{
	const json_t *cpus = json_object_get(report, "cpus"), *first = json_array_get(cpus, 0),
		     *item;
	const json_t *cost = json_object_get(json_object_get(first, "read_cycles"), "upmc_read");
	struct upmc_table table = { 0 };
	const char *trial;
	size_t i;

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", "");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", "");
	add_line(&table, "upmc", text_of(report, "upmc"));
	add_line(&table, "CPU", text_of(report, "cpu"));
	json_array_foreach(json_object_get(report, "pmus"), i, item)
		add_line(&table, "PMU", text_of(item, "name"));
	add_line(&table, "kernel", text_of(report, "kernel"));
	add_line(&table, "hypervisor", text_of(report, "hypervisor") ?: "none found");
	add_line(&table, "back end", text_of(first, "backend"));
	json_object_foreach(json_object_get(first, "trials"), trial, item)
		add_line(&table, trial, verdict_of(cpus, trial));
	if (json_is_integer(cost)) {
		upmc_table_cell(&table, "one read:");
		upmc_table_cell(&table, "%" JSON_INTEGER_FORMAT " cycles",
				json_integer_value(cost));
	}
	output_gap();
	output_line("To report this machine, paste from here on.");
	output_table(&table);
}

void output_check(const json_t *report)
{
	const json_t *cpus = json_object_get(report, "cpus"), *cpu;
	size_t i, nr_passed = 0, nr_cpus = json_array_size(cpus);

	json_array_foreach(cpus, i, cpu)
		if (json_is_true(json_object_get(cpu, "passed")))
			nr_passed++;
	output_loops(cpus);
	output_costs(cpus);
	output_summary(report);
	output_remarks(cpus, "notes", "Note");
	output_remarks(cpus, "failures", "Failure");
	output_line("%s: %zu of %zu CPUs count correctly.",
		    nr_passed < nr_cpus ? "FAILED" : "PASSED", nr_passed, nr_cpus);
}
