// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The text of "upmc check", made from the same results as its JSON. */
#include "check.h"
#include "command.h"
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

static void finish_table(struct upmc_table *table)
{
	putchar('\n');
	print_table(table);
	upmc_table_free(table);
}

static void print_loops(const json_t *cpus)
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
	finish_table(&table);
}

static void print_costs(const json_t *cpus)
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
		upmc_table_cell(&table, "%s", backend ? backend : "none");
		for (size_t j = 0; j < ARRAY_SIZE(reads); j++)
			add_number(&table, json_object_get(cpu, "read_cycles"), reads[j][0], false);
		upmc_table_cell(&table,
				json_is_true(json_object_get(cpu, "passed")) ? "ok" : "FAILED");
	}
	finish_table(&table);
	puts("\nThe cost of a read is in cycles.");
}

/* What holds for every CPU is said once. */
static void print_remarks(const json_t *cpus, const char *key, const char *label)
{
	const json_t *first = json_object_get(json_array_get(cpus, 0), key), *cpu, *text;
	bool alike = true;
	size_t i, j;

	json_array_foreach(cpus, i, cpu)
		alike &= json_equal(first, json_object_get(cpu, key));
	json_array_foreach(cpus, i, cpu) {
		json_array_foreach(json_object_get(cpu, key), j, text) {
			printf(alike ? "%s: " : "%s on CPU %d: ", label, cpu_number(cpu));
			upmc_put_text(stdout, json_string_value(text));
			putchar('\n');
		}
		if (alike)
			return;
	}
}

void print_check_report(const json_t *cpus, size_t nr_failed)
{
	print_loops(cpus);
	print_costs(cpus);
	print_remarks(cpus, "notes", "Note");
	print_remarks(cpus, "failures", "Failure");
	printf("%s: %zu of %zu CPUs count correctly.\n", nr_failed ? "FAILED" : "PASSED",
	       json_array_size(cpus) - nr_failed, json_array_size(cpus));
}
