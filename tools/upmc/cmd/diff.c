// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc diff: how results changed, with an exit status for CI. */
#include "command.h"
#include "gate/gate.h"
#include "results/flaws.h"

static int diff(int nr_operands, char **operands)
{
	const struct input inputs[NR_SIDES] = { { .name = operands[OLD], .path = operands[OLD] },
						{ .name = operands[NEW], .path = operands[NEW] } };
	int status = EXIT_UNREADABLE;
	struct suite suite;

	add_default_criteria();
	if (suite_judge(&suite, inputs, NR_SIDES, ALPHA))
		status = show_suite(&suite);
	suite_free(&suite);
	return status;
}

COMMAND(diff) = {
	.name = "diff",
	.operands = "OLD NEW",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Compare two results of benchmarks, commands or regions",
	.details =
		"Each side is a result file or a folder of runs, which may be of several machines. The exit status\n"
		"is 0 if they pass, 1 if they fail, 2 for a bad command line or file, and 3 if they are undecided.",
	.formats = GATE_FORMATS,
	.options = {
		GATE_OPTIONS,
		{ "ignore-failure", 0, NULL, "take a run for whole, whatever its exit status", .flag = &failure_is_no_flaw },
	},
	.run = diff,
};
