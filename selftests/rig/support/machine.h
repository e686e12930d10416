/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Processes, CPUs and kernel settings, for tests. Those that return int give 0 or -errno. */
#ifndef UPMC_TEST_MACHINE_H
#define UPMC_TEST_MACHINE_H

#include <stdbool.h>
#include <sys/types.h>

#define SYSCTL_USER_ACCESS "/proc/sys/kernel/perf_user_access"
#define SYSCTL_WATCHDOG "/proc/sys/kernel/nmi_watchdog"

int write_setting(const char *path, long value);
int read_setting(const char *path, long *value);

/* @tid 0 is the calling thread. */
int pin_thread(pid_t tid, int cpu);
int set_cpu_online(int cpu, bool online);

/* Whether CPU 1 can go offline. The firmware of some boards cannot stop a CPU. */
bool has_hotplug(void);

#define NEED_HOTPLUG()                                                          \
	do {                                                                    \
		if (!has_hotplug())                                             \
			SKIP(return, "this machine cannot take a CPU offline"); \
	} while (0)

/* Puts the calling thread, but not its children, before all ordinary tasks, where that is allowed. */
int run_first(void);

int insert_module(const char *path);
int remove_module(const char *name);
/* The same for upmc itself. */
int try_load_module(void);
int try_unload_module(void);

/* Becomes the user nobody, without capabilities. */
int drop_privileges(void);

/* Runs @fn in a child that dies with the caller. Its result is the child's exit status. */
pid_t spawn(int (*fn)(void *arg), void *arg);
/* Returns the child's exit status, or minus the signal that killed it. */
int reap(pid_t pid);
int kill_and_reap(pid_t pid);

/* A function for spawn() that keeps a CPU busy until it is killed. */
int hog(void *unused);

#endif /* UPMC_TEST_MACHINE_H */
