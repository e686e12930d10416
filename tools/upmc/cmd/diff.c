// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc diff: how results changed, with an exit status for CI. */
#include "command.h"
#include "gate/gate.h"

static int diff(int nr_operands, char **operands)
{
	return run_gate(operands, operands);
}

COMMAND(diff) = {
	.name = "diff",
	.operands = "OLD NEW",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Compare two results of benchmarks, commands or regions",
	.details =
		"Each side is a result file or a folder of runs. The exit status is 0 for a pass, 1 for a\n"
		"regression, 2 for a bad command line or file, and 3 if something cannot be compared.",
	.formats = GATE_FORMATS,
	.options = { GATE_OPTIONS },
	.run = diff,
};
