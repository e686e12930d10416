// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is counted where the user names no events. */
#include <errno.h>
#include <stdio.h>

#include <upmc/events.h>

#include "arch/arch.h"
#include "base/error.h"

/*
 * Every PMU has cycles and instructions, so one that cannot count them in user mode counts both
 * modes only together. If that goes for either, both get both modes, so that their ratio has a
 * meaning. The trial must not replace the thread's error message.
 */
static bool lacks_mode_filter(void)
{
	static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };
	const char *events = "cycles";
	char message[UPMC_ERRMSG_SIZE];
	struct upmc_set *set;
	int err;

	/* Elsewhere all events have the same filter. */
	if (UPMC_ARCH_FIRMWARE_PICKS_COUNTERS)
		events = "cycles,instructions";
	snprintf(message, sizeof(message), "%s", upmc_errmsg());
	err = upmc_open(&set, events, &stopped);
	upmc_close(set);
	upmc_set_errmsg("%s", message);
	return err == -EOPNOTSUPP;
}

const char *upmc_default_events(unsigned int n)
{
	static _Atomic bool known, needs_both_modes;

	if (!known) {
		needs_both_modes = lacks_mode_filter();
		known = true;
	}
	if (needs_both_modes)
		return n > 1 ? "cycles:uk,instructions:uk" : "cycles:uk";
	return n > 1 ? "cycles,instructions" : "cycles";
}
