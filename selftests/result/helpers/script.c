// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Does what its arguments say, so that shell tests can drive regions, counters and labels. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/region.h>
#include <upmc/result.h>

static const char *late;

static void end_late(void)
{
	upmc_region_end(late);
}

/* The child goes on with the next steps up to "exit", and the parent with those after it. */
static char **fork_and_wait(char **step)
{
	if (fork() == 0)
		return step;
	wait(NULL);
	while (strcmp(*step, "exit") != 0)
		step++;
	return step;
}

static int visit(const char *name)
{
	int err = upmc_region_begin(name);

	if (err)
		return err;
	return upmc_region_end(name);
}

static int count(const char *name)
{
	struct upmc_counter *counter;
	int err = upmc_counter_open(&counter, name);

	if (err)
		return err;
	return upmc_counter_add(counter, 1) < 0;
}

static int start_timer(const char *name)
{
	struct upmc_timer *timer;
	int err = upmc_timer_open(&timer, name);

	if (err)
		return err;
	return upmc_timer_start(timer);
}

static int act(const char *verb, const char *name)
{
	if (strcmp(verb, "begin") == 0)
		return upmc_region_begin(name);
	if (strcmp(verb, "end") == 0)
		return upmc_region_end(name);
	if (strcmp(verb, "visit") == 0)
		return visit(name);
	if (strcmp(verb, "count") == 0)
		return count(name);
	if (strcmp(verb, "time") == 0)
		return start_timer(name);
	if (strcmp(verb, "label") == 0)
		return upmc_label(name, name);
	if (strcmp(verb, "end-at-exit") == 0) {
		late = name;
		return atexit(end_late);
	}
	if (strcmp(verb, "cd") == 0)
		return chdir(name);
	abort();
}

int main(int argc, char **argv)
{
	int status = EXIT_SUCCESS;

	for (char **step = argv + 1; *step && strcmp(*step, "exit") != 0; step++) {
		int err = 0;

		if (strcmp(*step, "fork") == 0) {
			step = fork_and_wait(step);
		} else if (strcmp(*step, "flush") == 0) {
			err = upmc_region_flush();
		} else {
			err = act(step[0], step[1]);
			step++;
		}
		if (err) {
			fprintf(stderr, "%s\n", upmc_errmsg());
			status = EXIT_FAILURE;
		}
	}
	return status;
}
