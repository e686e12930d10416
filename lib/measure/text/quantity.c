// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include <upmc/result.h>

#include "text/quantity.h"

bool upmc_is_one_of(const char *quantity, const char *const *events)
{
	const char *prefix_end = strstr(quantity, "::");
	size_t length;

	/* libpfm4 names the PMU first, as in perf::task-clock. */
	if (prefix_end)
		quantity = prefix_end + strlen("::");
	length = strcspn(quantity, ":");
	for (; *events; events++)
		if (strlen(*events) == length && !strncasecmp(*events, quantity, length))
			return true;
	return false;
}

bool upmc_counts_nanoseconds(const char *quantity)
{
	static const char *const clocks[] = {
		UPMC_TIME,
		"task-clock",
		"cpu-clock",
		"perf_count_sw_task_clock",
		"perf_count_sw_cpu_clock",
		NULL,
	};

	return upmc_is_one_of(quantity, clocks);
}
