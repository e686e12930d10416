// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <math.h>

#include "util.h"
#include "gate/closing.h"

const char *suite_verdict(const struct suite *suite)
{
	switch (suite_status(suite)) {
	case EXIT_SUCCESS:
		return "pass";
	case EXIT_FAILED:
		return "fail";
	default:
		return "undecided";
	}
}

/* How the comparisons of one criterion came out. */
struct score {
	size_t compared; /* all but those that NEW added */
	size_t of[NR_VERDICTS];
	size_t regressions[NR_DIRECTIONS];
	double thresholds[NR_DIRECTIONS]; /* that those passed */
	const char *kind; /* of all their subjects, or "result" */
};

static struct score score_of(const struct suite *suite, const struct criterion *criterion)
{
	struct score score = { 0 };
	enum kind kind = KIND_BENCHMARK;

	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];
		enum direction direction = direction_of(item);

		if (item->criterion != criterion || item->verdict == VERDICT_ADDED)
			continue;
		if (!score.compared) {
			kind = item->subject->kind;
			score.kind = kind_name(kind);
		} else if (item->subject->kind != kind) {
			score.kind = "result";
		}
		score.compared++;
		score.of[item->verdict]++;
		if (item->verdict == VERDICT_REGRESSION) {
			score.regressions[direction]++;
			score.thresholds[direction] = item->limits.thresholds[direction];
		}
	}
	return score;
}

/* The grounds are clauses of one sentence. */
struct sentence {
	FILE *file;
	const char *separator;
};

static __attribute__((format(printf, 2, 3))) void add_clause(struct sentence *sentence,
							     const char *format, ...)
{
	va_list args;

	fputs(sentence->separator, sentence->file);
	sentence->separator = "; ";
	va_start(args, format);
	vfprintf(sentence->file, format, args);
	va_end(args);
}

static void add_share(struct sentence *sentence, size_t nr, const struct score *score)
{
	fprintf(sentence->file, " in %zu of %zu %s%s", nr, score->compared, score->kind,
		score->compared == 1 ? "" : "s");
}

static void add_regressions(struct sentence *sentence, const char *name, const struct score *score)
{
	for (enum direction direction = RISE; direction < NR_DIRECTIONS; direction++) {
		if (!score->regressions[direction])
			continue;
		add_clause(sentence, "%s %s by more than %g%%", name,
			   direction == RISE ? "rose" : "fell", score->thresholds[direction]);
		add_share(sentence, score->regressions[direction], score);
	}
}

static void add_open_questions(struct sentence *sentence, const char *name,
			       const struct score *score)
{
	if (score->of[VERDICT_UNDECIDED]) {
		add_clause(sentence, "%s needs more runs", name);
		add_share(sentence, score->of[VERDICT_UNDECIDED], score);
	}
	if (score->of[VERDICT_INCOMPARABLE]) {
		add_clause(sentence, "cannot compare %s", name);
		add_share(sentence, score->of[VERDICT_INCOMPARABLE], score);
	}
}

static void add_each_criterion(struct sentence *sentence, const struct suite *suite,
			       void (*add)(struct sentence *sentence, const char *name,
					   const struct score *score))
{
	for (size_t i = 0; i < gate.nr_criteria; i++) {
		struct score score = score_of(suite, &gate.criteria[i]);

		add(sentence, gate.criteria[i].name, &score);
	}
}

/* Gives the greatest change past a threshold that an interval leaves possible, in percent; or 0. */
static double hidden_change(const struct suite *suite)
{
	double most = 0;

	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];

		if (isfinite(item->high) && item->high > item->limits.thresholds[RISE])
			most = fmax(most, item->high);
		if (isfinite(item->low) && -item->low > item->limits.thresholds[FALL])
			most = fmax(most, -item->low);
	}
	return most;
}

static void add_grounds_of_pass(struct sentence *sentence, const struct suite *suite)
{
	if (has_any_threshold())
		add_clause(sentence, "nothing got worse beyond both its threshold and the noise");
	else
		add_clause(sentence, "no threshold was given");
	add_clause(sentence, "%zu better and %zu worse of %zu compared",
		   count_verdicts(suite, VERDICT_BETTER), count_verdicts(suite, VERDICT_WORSE),
		   suite->nr_comparisons - count_verdicts(suite, VERDICT_ADDED));
	if (hidden_change(suite) > 0)
		add_clause(sentence, "the noise could hide a change of %.1f%%",
			   hidden_change(suite));
}

char *closing_line(const struct suite *suite)
{
	struct sentence sentence = { .separator = ": " };
	char *line = NULL;
	size_t size;

	sentence.file = must(open_memstream(&line, &size));
	for (const char *c = suite_verdict(suite); *c; c++)
		fputc(toupper(*c), sentence.file);
	add_each_criterion(&sentence, suite, add_regressions);
	for (size_t i = 0; i < suite->remarks.doubts.nr; i++)
		add_clause(&sentence, "%s", suite->remarks.doubts.items[i]);
	add_each_criterion(&sentence, suite, add_open_questions);
	if (suite_status(suite) == EXIT_SUCCESS)
		add_grounds_of_pass(&sentence, suite);
	fclose(sentence.file);
	return must(line);
}
