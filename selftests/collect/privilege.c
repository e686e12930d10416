// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What an unprivileged user is refused, with and without access to the device. */
#include <errno.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define SYSCTL_PARANOID "/proc/sys/kernel/perf_event_paranoid"
#define NOBODY 65534

FIXTURE(user)
{
	struct stat device;
	long paranoid;
};

/* Without its effective user, the process has no capability until it takes one or comes back. */
static FIXTURE_SETUP(user)
{
	ASSERT_EQ(0, read_setting(SYSCTL_PARANOID, &self->paranoid));
	ASSERT_EQ(0, write_setting(SYSCTL_PARANOID, 2));
	ASSERT_EQ(0, stat(UPMC_DEVICE, &self->device));
	ASSERT_EQ(0, chmod(UPMC_DEVICE, 0666));
	ASSERT_EQ(0, setresuid(NOBODY, NOBODY, 0));
}

static FIXTURE_TEARDOWN(user)
{
	EXPECT_EQ(0, setresuid(0, 0, 0));
	chmod(UPMC_DEVICE, self->device.st_mode);
	write_setting(SYSCTL_PARANOID, self->paranoid);
}

static int hold_only(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, data))
		return -errno;
	data[0].effective = data[1].effective = 0;
	data[CAP_TO_INDEX(capability)].effective = CAP_TO_MASK(capability);
	return syscall(SYS_capset, &header, data) ? -errno : 0;
}

static int ignore(const struct upmc_set_info *set, void *unused)
{
	return 0;
}

TEST_F(user, may_collect_its_own_thread)
{
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(upmc_collect(set, 1000, NULL, NULL));
	ASSERT_OK(await_collection(set));
	upmc_close(set);
}

TEST_F(user, needs_perfmon_for_cpu_sets_and_kernel_mode)
{
	struct upmc_opts cpu = { .size = sizeof(cpu), .flags = UPMC_CPU };
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, "instructions", &cpu), EPERM, "a CPU set needs CAP_PERFMON");
	EXPECT_ERROR(upmc_open(&set, "instructions:k", NULL), EPERM,
		     "kernel mode needs CAP_PERFMON");

	ASSERT_EQ(0, hold_only(CAP_PERFMON));
	ASSERT_OK(open_cpu_set(&set, "instructions", 0, UPMC_KERNEL));
	upmc_close(set);
}

TEST_F(user, needs_sys_admin_for_open_cycles)
{
	EXPECT_ERROR(upmc_open_cycles(true), EPERM, "CAP_SYS_ADMIN");
	ASSERT_EQ(0, hold_only(CAP_PERFMON));
	EXPECT_ERROR(upmc_open_cycles(true), EPERM, "CAP_SYS_ADMIN");
	EXPECT_ERROR(upmc_open_cycles(false), EPERM, "CAP_SYS_ADMIN");
	ASSERT_EQ(0, hold_only(CAP_SYS_ADMIN));
	ASSERT_OK(upmc_open_cycles(false));
}

TEST_F(user, needs_perfmon_to_list_sets)
{
	EXPECT_ERROR(upmc_list_sets(ignore, NULL), EPERM, "CAP_PERFMON");
	ASSERT_EQ(0, hold_only(CAP_PERFMON));
	ASSERT_OK(upmc_list_sets(ignore, NULL));
}

TEST_F(user, needs_net_admin_to_monitor_sets)
{
	struct upmc_monitor *monitor;

	EXPECT_ERROR(upmc_monitor_open(&monitor), EPERM, "CAP_NET_ADMIN");
	EXPECT_EQ(NULL, monitor);
	ASSERT_EQ(0, hold_only(CAP_NET_ADMIN));
	ASSERT_OK(upmc_monitor_open(&monitor));
	upmc_monitor_close(monitor);
}

TEST_F(user, outside_the_group_learns_of_the_capability_too)
{
	struct upmc_opts cpu = { .size = sizeof(cpu), .flags = UPMC_CPU };
	struct upmc_set *set;

	ASSERT_EQ(0, hold_only(CAP_FOWNER));
	ASSERT_EQ(0, chmod(UPMC_DEVICE, 0600));
	EXPECT_ERROR(upmc_open(&set, "instructions", &cpu), EACCES, "CAP_PERFMON");
	EXPECT_ERROR(upmc_open(&set, "instructions:k", NULL), EACCES, "CAP_PERFMON");
	EXPECT_ERROR(upmc_open_cycles(true), EACCES, "CAP_SYS_ADMIN");
}

TEST_HARNESS_MAIN
