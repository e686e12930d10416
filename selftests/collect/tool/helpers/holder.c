// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* holder NAME COMMAND...: runs a command while a thread of that name has a finished collection. */
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "machine.h"
#include "watch.h"

static int run(void *argv)
{
	execvp(*(char **)argv, argv);
	return 127;
}

int main(int argc, char **argv)
{
	struct upmc_set *set;

	if (argc < 3 || prctl(PR_SET_NAME, argv[1]))
		return 126;
	if (upmc_open(&set, "cycles,cycles:k", NULL) || upmc_collect(set, 100, NULL, NULL) ||
	    !is_readable(upmc_collect_fd(set), -1)) {
		fprintf(stderr, "%s\n", upmc_errmsg());
		return 126;
	}
	return reap(spawn(run, argv + 2));
}
