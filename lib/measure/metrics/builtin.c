// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "base/locale.h"
#include "metrics/builtin.h"
#include "metrics/lines.h"

__asm__(".pushsection .rodata\n"
	".globl upmc_builtin_metrics\n"
	".hidden upmc_builtin_metrics\n"
	"upmc_builtin_metrics: .incbin \"lib/measure/metrics/builtin.txt\"\n"
	".byte 10, 0\n" /* so that the last line too has an end */
	".popsection");

#define EQUALS " = "

/* The parts of metrics state no direction, and so are not found. */
static const char *find(const char *name, enum upmc_better *better)
{
	size_t length = strcspn(name, ":");

	for (const char *line = upmc_builtin_metrics; *line; line = strchr(line, '\n') + 1) {
		*better = upmc_take_better(&line);
		if (*better && upmc_defined_name_length(line) == length &&
		    upmc_same_start(line, name, length))
			return line + length + strlen(EQUALS);
	}
	*better = UPMC_BETTER_UNKNOWN;
	return NULL;
}

const char *upmc_builtin_formula(const char *name)
{
	enum upmc_better better;

	return find(name, &better);
}

enum upmc_better upmc_builtin_better(const char *name)
{
	enum upmc_better better;

	find(name, &better);
	return better;
}
