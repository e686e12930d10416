// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The lines that say where a result comes from. */
#include <string.h>

#include <upmc/result.h>

#include "base/macros.h"
#include "text/escape.h"

static void put_pair(FILE *file, const char *before, const char *key, const char *value)
{
	fputs(before, file);
	upmc_put_text(file, key);
	fputs(": ", file);
	upmc_put_text(file, value);
}

/* A core type is unknown only where the machine has several, and then the reader should know. */
static bool is_worth_saying(const char *key, const char *value)
{
	if (!value)
		return false;
	return strcmp(value, "unknown") != 0 || strcmp(key, "core_type") == 0;
}

void upmc_result_print_conditions(FILE *file, const struct upmc_result *result)
{
	/* Each line ends with an empty entry. */
	static const struct {
		const char *key, *heading;
	} lines[][5] = {
		{ { "cpu", "CPU" }, { "core_type", "core type" }, { "effective_mhz", "MHz" } },
		{ { "backend", "back end" },
		  { "kernel", "kernel" },
		  { "governor", "governor" },
		  { "smt", "SMT" } },
		{ { "emulator", "emulated, so only instructions and branches are real" } },
		{ { "note", "time alone was measured" } },
		{ { "left_out", "some events were left out" } },
	};
	const char *flaw = upmc_pair_find(result->conditions, "flaw");

	if (flaw) {
		fputs("This run is not whole: it ", file);
		upmc_put_text(file, flaw);
		fputc('\n', file);
	}
	for (size_t line = 0; line < ARRAY_SIZE(lines); line++) {
		const char *before = "";

		for (size_t i = 0; lines[line][i].key; i++) {
			const char *value = upmc_pair_find(result->conditions, lines[line][i].key);

			if (!is_worth_saying(lines[line][i].key, value))
				continue;
			put_pair(file, before, lines[line][i].heading, value);
			before = ", ";
		}
		if (*before)
			fputc('\n', file);
	}
	for (const struct upmc_pair *label = result->labels; label; label = label->next) {
		put_pair(file, "", label->key, label->value);
		fputs(label->next ? ", " : "\n", file);
	}
	for (const struct upmc_pair *formula = result->formulas; formula; formula = formula->next) {
		upmc_put_text(file, formula->key);
		fputs(" = ", file);
		upmc_put_text(file, formula->value);
		fputc('\n', file);
	}
}
