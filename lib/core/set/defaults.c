// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is counted where the user names no events. */
#include <errno.h>
#include <stdio.h>

#include <upmc/events.h>

#include "base/error.h"

/* Every PMU has cycles. One that cannot count them in user mode has no filter for the modes. */
static bool modes_are_joined(void)
{
	static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };
	char message[UPMC_ERRMSG_SIZE];
	struct upmc_set *set;
	int err;

	snprintf(message, sizeof(message), "%s", upmc_errmsg());
	err = upmc_open(&set, "cycles", &stopped);
	upmc_close(set);
	upmc_set_errmsg("%s", message);
	return err == -EOPNOTSUPP;
}

const char *upmc_default_events(unsigned int n)
{
	static const char *const lists[2][2] = {
		{ "cycles", "cycles,instructions" },
		{ "cycles:uk", "cycles:uk,instructions:uk" },
	};
	static _Atomic int joined = -1;

	if (joined < 0)
		joined = modes_are_joined();
	return lists[joined][n > 1];
}
