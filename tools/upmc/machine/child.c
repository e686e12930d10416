// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine/child.h"
#include "util.h"

json_t *run_in_child(json_t *(*trial)(const void *arg), const void *arg, int *signal)
{
	json_t *result;
	int ends[2], status = 0;
	pid_t pid = -1;

	if (pipe(ends) == 0)
		pid = fork();
	if (pid < 0)
		exit(fail("cannot start a process for a trial: %m"));
	if (!pid) {
		prctl(PR_SET_DUMPABLE, 0); /* a signal is a finding, and leaves no core file */
		if (json_dumpfd(trial(arg), ends[1], JSON_COMPACT))
			_exit(EXIT_FAILURE);
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	result = json_loadfd(ends[0], 0, NULL);
	close(ends[0]);
	waitpid(pid, &status, 0);
	*signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	return result;
}
