// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <unistd.h>

#include "asm/difference.h"
#include "asm/measure.h"
#include "asm/show.h"
#include "output.h"
#include "report/report.h"

#define BLANKS " \t\r\n"

static const struct view plain_view;

static void shorten(char *name)
{
	if (strlen(name) > UPMC_MAX_NAME)
		memcpy(name + length_to_cut_at(name, UPMC_MAX_NAME - strlen("...")), "...",
		       sizeof("..."));
}

char *name_from_text(const char *text)
{
	char *name = must(calloc(2, strlen(text) + 1)), *end = name;

	for (text += strspn(text, BLANKS); *text;) {
		size_t word = strcspn(text, BLANKS), gap = strspn(text + word, BLANKS);
		bool ends_line = strcspn(text + word, "\r\n") < gap;

		end = mempcpy(end, text, word);
		text += word + gap;
		if (!*text)
			break;
		if (ends_line && !strchr(";:", end[-1]))
			*end++ = ';';
		*end++ = ' ';
	}
	shorten(name);
	return name;
}

static int show_as_text(const void *arg)
{
	const struct result_file *file = ((const struct results *)arg)->files;

	output_conditions(file->result);
	output_line(
		"a call is one copy of the code, from the difference between N and 2N copies; N: %s, bytes: %s",
		condition(file, COPIES_CONDITION), condition(file, BYTES_CONDITION));
	if (upmc_metric_find(file->result->benchmarks, ESTIMATED_CYCLES))
		output_line(ESTIMATED_CYCLES
			    " is not a count, but the time over that of one addition in a chain");
	output_benchmarks(file, &plain_view);
	return EXIT_SUCCESS;
}

static void warn_of_noise(const struct upmc_metric *time)
{
	if (time->spread < time->median / 2)
		return;
	print_error(
		"the noise is about as large as the code's time; a quicker set-up, more --copies or an idle machine would help");
}

static const struct upmc_metric *find_lost_series(const struct upmc_benchmark *benchmark)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		if (!series->nr_samples)
			return series;
	return NULL;
}

int show_result(struct upmc_result *result, const char *path)
{
	static const struct forms forms = { .text = show_as_text,
					    .records = show_benchmark_records };
	struct upmc_benchmark *benchmark = (struct upmc_benchmark *)result->benchmarks;
	const struct upmc_metric *lost = find_lost_series(benchmark);
	struct results results = { 0 };
	int status = EXIT_SUCCESS;

	if (lost)
		benchmark->flaw = "lost the counters in each sample";
	if (path && upmc_result_save(result, path, NULL))
		status = fail("%s", upmc_errmsg());
	/* If the file has taken standard output, the table goes to standard error. */
	if (path && !strcmp(path, "-"))
		dup2(STDERR_FILENO, STDOUT_FILENO);
	results_take(&results, path ?: result->benchmarks->name, result);
	output_offer(&forms, &results);
	if (lost)
		status = fail("every sample of %s was lost", lost->name);
	else
		warn_of_noise(benchmark->metrics);
	results_free(&results);
	return status;
}
