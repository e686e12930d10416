// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The names that perf takes and a set does not count. To call them unknown would mislead. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "events/resolve.h"

#define OF_A_COMMAND                                                                           \
	"is a figure of a whole command, which only \"upmc stat\" and \"upmc compare\" give; " \
	"a set has ticks and task-clock"

static const struct {
	const char *name, *reason;
} names[] = {
	{ "duration_time", OF_A_COMMAND },
	{ "user_time", OF_A_COMMAND },
	{ "system_time", OF_A_COMMAND },
	{ "max-rss", OF_A_COMMAND },
	{ "dummy", "is perf's placeholder, and counts nothing" },
	{ "bpf-output", "carries the output of BPF programs, and counts nothing" },
};

int upmc_refuse_scaled(const char *name)
{
	return upmc_fail(
		-EOPNOTSUPP,
		"perf multiplies \"%.200s\" by a factor, and upmc gives plain counts; for top-down, use the metric \"topdown\"",
		name);
}

/* Sysfs lists the events of the other PMUs too, such as msr/tsc/, and perf takes their bare names. */
static int refuse_listed(const char *name)
{
	const struct dirent *entry;
	struct upmc_pmu_info own;
	char terms[16];
	int err = 0;
	DIR *folder;

	if (upmc_pmu_of_cpu(&own, -1) && upmc_pmu_scales(&own, name))
		return upmc_refuse_scaled(name);
	folder = opendir(UPMC_SYSFS_PMUS);
	if (!folder)
		return 0;
	while (!err && (entry = readdir(folder)))
		if (upmc_read_line(terms, sizeof(terms), UPMC_SYSFS_PMUS "/%s/events/%s",
				   entry->d_name, name))
			err = upmc_fail(
				-EOPNOTSUPP,
				"\"%.200s\" belongs to the PMU \"%.64s\", and a name alone must be an event of this thread's core",
				name, entry->d_name);
	closedir(folder);
	return err;
}

int upmc_refuse_foreign(const char *name)
{
	char event[NAME_MAX + 1];

	snprintf(event, sizeof(event), "%.*s", (int)strcspn(name, ":"), name);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(names[i].name, event))
			return upmc_fail(-EOPNOTSUPP, "\"%s\" %s", event, names[i].reason);
	if (!strchr(name, ':'))
		return refuse_listed(event);
	if (!strcmp(event, "mem"))
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%.200s\" is a breakpoint, and upmc sets none; use \"perf stat\"", name);
	if (*event && !event[strspn(event, "0123456789")])
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%.200s\" gives perf's number for a PMU, which upmc does not take; name the event, or write its raw code as in r01c2",
			name);
	return refuse_listed(event);
}
