// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Two other users of the PMU: a tool that writes its registers, and the NMI watchdog. */
#include <stdlib.h>

#include "kmod/strangers/stranger.h"
#include "outsiders.h"
#include "run.h"
#include "watch.h"
#include "workload.h"

#define STRANGER_MODULE "stranger.ko"

static char *misdeeds[MAX_MISDEEDS];
static unsigned int nr_misdeeds;
static pid_t host;

static void dismiss_stranger(void)
{
	if (getpid() == host)
		unload_stranger();
}

void invite_stranger(void)
{
	int err;

	if (on_board() && access(STRANGER_MODULE, F_OK))
		return;
	err = load_stranger(STRANGER_MODULE, misdeeds);
	REQUIRE(!err, "%s: %s", STRANGER_MODULE, strerror(-err));
	while (misdeeds[nr_misdeeds])
		nr_misdeeds++;
	host = getpid();
	atexit(dismiss_stranger);
}

bool has_stranger(void)
{
	return nr_misdeeds;
}

static int commit_everywhere(void *misdeed)
{
	return commit(ALL_CPUS, misdeed) != 0;
}

/* A tool is a process of its own, and not the thread that is counting. */
void commit_misdeed(void)
{
	char *misdeed = misdeeds[draw(nr_misdeeds)];

	REQUIRE(!reap(spawn(commit_everywhere, misdeed)), "the stranger cannot %s", misdeed);
}

bool suspend_watchdog(void)
{
	long on;

	if (!ON_X86 || !has_open_cycles() || read_setting(SYSCTL_WATCHDOG, &on) || !on)
		return false;
	REQUIRE(!write_setting(SYSCTL_WATCHDOG, 0), "cannot stop the watchdog");
	return true;
}

void restore_watchdog(bool was_on)
{
	if (was_on)
		write_setting(SYSCTL_WATCHDOG, 1);
}

bool has_open_cycles(void)
{
#ifdef __x86_64__
	return __builtin_cpu_is("intel");
#else
	return true;
#endif
}
