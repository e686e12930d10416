// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include <upmc/result.h>

#include "text/quantity.h"

/* @events ends with NULL. */
static bool starts_with_one_of(const char *text, const char *const *events)
{
	size_t length = strcspn(text, ":,/");

	for (; *events; events++)
		if (strlen(*events) == length && !strncasecmp(*events, text, length))
			return true;
	return false;
}

/* Takes names such as perf::task-clock, instructions:uk, cs/name=a/ and cpu/instructions,name=a/. */
static bool is_one_of(const char *quantity, const char *const *events)
{
	const char *prefix_end = strstr(quantity, "::"), *slash = strchr(quantity, '/');

	if (slash && starts_with_one_of(slash + 1, events))
		return true;
	if (prefix_end)
		return starts_with_one_of(prefix_end + strlen("::"), events);
	return starts_with_one_of(quantity, events);
}

bool upmc_counts_nanoseconds(const char *quantity)
{
	static const char *const clocks[] = {
		UPMC_TIME,
		"task-clock",
		"cpu-clock",
		"perf_count_sw_task_clock",
		"perf_count_sw_cpu_clock",
		"duration_time",
		"user_time",
		"system_time",
		NULL,
	};

	return is_one_of(quantity, clocks);
}

/*
 * An emulator has no clock, caches or branch predictor to measure, so an event is artificial unless
 * it is known to be real. The Arm guests refuse to count branches, and so no result of theirs has any.
 */
bool upmc_is_real_in_guest(const char *quantity)
{
	/* clang-format off */
	static const char *const real[] = {
		"instructions", "perf_count_hw_instructions", "inst_retired", "inst_retired.any",
		"inst_retired.any_p", "ex_ret_instr", "retired_instructions", "r8", "r08", "r0008",
		"rc0", "r00c0",

		"branches", "branch-instructions", "perf_count_hw_branch_instructions",
		"br_inst_retired.all_branches", "ex_ret_brn", "retired_branch_instructions",

		/* The guest's kernel counts these itself. */
		"page-faults", "faults", "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "context-switches", "cs", "cgroup-switches", "cpu-migrations",
		"migrations", "max-rss", NULL,
	};
	/* clang-format on */

	if (upmc_counts_nanoseconds(quantity))
		return false;
	return is_one_of(quantity, real) || strcasestr(quantity, "perf_count_sw_");
}
