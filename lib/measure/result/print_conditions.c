// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The lines that say where a result comes from. */
#include <string.h>

#include <upmc/result.h>

#include "base/macros.h"
#include "text/escape.h"
#include "text/quantity.h"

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

struct real_counts {
	const char *names[1 + UPMC_MAX_EVENTS];
	size_t nr;
};

static void add_if_real(struct real_counts *real, const char *quantity)
{
	for (size_t i = 0; i < real->nr; i++)
		if (!strcmp(real->names[i], quantity))
			return;
	if (real->nr < ARRAY_SIZE(real->names) && upmc_is_real_in_guest(quantity))
		real->names[real->nr++] = quantity;
}

static void find_real_counts(struct real_counts *real, const struct upmc_result *result)
{
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		for (const struct upmc_metric *series = item->metrics; series;
		     series = series->next)
			add_if_real(real, series->name);
	for (const struct upmc_thread *thread = result->threads; thread; thread = thread->next)
		for (size_t i = 0; i < thread->nr_metrics; i++)
			add_if_real(real, thread->metrics[i]);
}

static void put_real_counts(FILE *file, const struct real_counts *real)
{
	fputs("only the counts of ", file);
	for (size_t i = 0; i < real->nr; i++) {
		upmc_put_text(file, real->names[i]);
		if (i + 2 < real->nr)
			fputs(", ", file);
		else if (i + 2 == real->nr)
			fputs(" and ", file);
	}
	fputs(" are real", file);
}

static void put_emulator(FILE *file, const struct upmc_result *result)
{
	const char *emulator = upmc_pair_find(result->conditions, "emulator");
	struct real_counts real = { 0 };

	if (!emulator)
		return;
	find_real_counts(&real, result);
	fputs("emulated, so ", file);
	if (real.nr)
		put_real_counts(file, &real);
	else
		fputs("these times and events are artificial", file);
	fputs(": ", file);
	upmc_put_text(file, emulator);
	fputc('\n', file);
}

static void put_period(FILE *file, const struct upmc_result *result)
{
	const char *period = upmc_pair_find(result->conditions, "period");

	if (!period)
		return;
	fputs("sampled once in ", file);
	upmc_put_text(file, period);
	fputs(" instructions, so these figures are estimates\n", file);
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
	put_emulator(file, result);
	put_period(file, result);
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
