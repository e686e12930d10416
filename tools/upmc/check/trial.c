// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What all the trials of "upmc check" do. */
#include <inttypes.h>
#include <stdarg.h>

#include "check/check.h"

void remark(json_t *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	json_array_append_new(list, json_vsprintf(format, args));
	va_end(args);
}

int move_to(int cpu)
{
	cpu_set_t only[UPMC_MAX_CPUS / CPU_SETSIZE] = { 0 };

	CPU_SET_S(cpu, sizeof(only), only);
	return sched_setaffinity(0, sizeof(only), only);
}

void judge_loop(struct trial *trial, const char *who, const struct loop *loop, int64_t error)
{
	if (is_within_bounds(loop, error))
		return;
	remark(trial->failures,
	       "%s miscounted the %s loop of %" PRIu64 " instructions by %+" PRId64
	       "; allowed are -%" PRId64 " to +%" PRId64,
	       who, loop->name, loop_instructions(loop), error, loop_bounds(loop).under,
	       loop_bounds(loop).over);
}
