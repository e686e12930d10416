// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Says why perf will not open an event, and what the user can do about it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/error.h"
#include "base/perf_event.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "set/perf/perf.h"

#define SYSFS_CPU "/sys/devices/system/cpu/cpu%d"

int upmc_perf_try_cycles(uint32_t core_type, bool user_only)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES | (uint64_t)core_type << PERF_PMU_TYPE_SHIFT,
		.disabled = 1,
		.exclude_kernel = user_only,
		.exclude_hv = user_only,
	};
	int fd;

	fd = upmc_perf_event_open(&attr, 0, -1, -1);
	if (fd < 0)
		return fd;
	close(fd);
	return 0;
}

/* Whether perf refuses cycles in user mode alone, although it has them in both modes together. */
static bool lacks_mode_filter(void)
{
	int err;

	/* A caller without the privilege for kernel mode must go by the second answer alone. */
	err = upmc_perf_try_cycles(0, false);
	if (err && err != -EACCES)
		return false;
	err = upmc_perf_try_cycles(0, true);
	return err == -EOPNOTSUPP || err == -EINVAL;
}

static bool counts_whole_core(const struct upmc_event *event)
{
	return event->class == UPMC_CLASS_HARDWARE && event->perf.type >= PERF_TYPE_RAW &&
	       event->perf.config & UPMC_ARCH_ANY_THREAD;
}

static int explain_denial(int cpu, const struct upmc_event *event, int err)
{
	const char *what = "in user mode";
	int needed = 2;
	char text[16];
	long level = 0;

	if (cpu >= 0) {
		what = "on a whole CPU";
		needed = 0;
	} else if (counts_whole_core(event)) {
		what = "for all threads of a core";
		needed = 0;
	} else if (upmc_perf_needs_kernel(event)) {
		what = "in kernel mode";
		needed = 1;
	}
	if (upmc_read_line(text, sizeof(text), "/proc/sys/kernel/perf_event_paranoid"))
		level = strtol(text, NULL, 10);
	if (level <= needed)
		return upmc_fail(
			err,
			"a seccomp filter or security policy forbids perf_event_open for \"%s\"; in a container, add CAP_PERFMON",
			event->name);
	/* The levels above 2 are Debian's and Ubuntu's, and CAP_PERFMON does not lift them. */
	return upmc_fail(
		err,
		"perf counts \"%s\" %s, which needs %s or kernel.perf_event_paranoid at %d or less; it is %ld",
		event->name, what, level > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON", needed, level);
}

static bool is_online(int cpu)
{
	char state[16];

	/* A CPU that cannot go offline has no such file, but has a topology. */
	if (upmc_read_line(state, sizeof(state), SYSFS_CPU "/online", cpu))
		return state[0] == '1';
	return upmc_read_line(state, sizeof(state), SYSFS_CPU "/topology/core_id", cpu);
}

int upmc_perf_explain(const struct upmc_event *event, int cpu, const struct perf_place *place,
		      int err)
{
	bool hardware = event->class == UPMC_CLASS_HARDWARE;
	bool one_mode = (event->abi.flags & UPMC_BOTH_LEVELS) != UPMC_BOTH_LEVELS;

	if (hardware && !place->nr_pmus && !access(UPMC_SYSFS_PMUS, F_OK))
		return upmc_fail(
			-ENODEV,
			"cannot count \"%s\": the kernel drives no PMU here, as in most virtual machines; use \"ticks\", \"task-clock\" or \"page-faults\", which need none",
			event->name);
	if (err == -EACCES || err == -EPERM)
		return explain_denial(cpu, event, err);
	if (cpu >= 0 && !is_online(cpu))
		return upmc_fail(-ENXIO, "CPU %d is offline or does not exist", cpu);
	if (err == -ENOSYS)
		return upmc_fail(
			-ENODEV,
			"cannot count \"%s\": this kernel has no perf events; use \"ticks\"",
			event->name);
	if (hardware && one_mode && lacks_mode_filter())
		return upmc_fail_no_mode_filter(event);
	/* Intel's driver gives ENXIO for an event whose extra register a hypervisor withholds. */
	if (hardware && (err == -ENOENT || err == -EOPNOTSUPP || err == -EINVAL || err == -ENXIO))
		return upmc_event_absent(event);
	errno = -err;
	return upmc_fail(err, "perf cannot open \"%s\": %m", event->name);
}
