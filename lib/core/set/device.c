// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* /dev/upmc, and what can be asked of it without a set. */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <upmc/module.h>

#include "arch/arch.h"
#include "base/error.h"
#include "set/module.h"

int upmc_device_open(void)
{
	int fd;

	fd = open(UPMC_DEVICE, O_RDONLY | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
		return upmc_fail(-ENODEV, "the upmc module is not loaded; run \"modprobe upmc\"");
	if (errno == EACCES || errno == EPERM)
		return upmc_fail(-EACCES, "this user may not open %s; join the group upmc",
				 UPMC_DEVICE);
	return upmc_fail(-errno, "cannot open %s: %m", UPMC_DEVICE);
}

int upmc_module_info(struct upmc_abi_info *info)
{
	int fd, err = 0;

	fd = upmc_device_open();
	if (fd < 0)
		return fd;
	if (ioctl(fd, UPMC_IOC_INFO, info))
		err = upmc_fail_ioctl("describe itself");
	close(fd);
	return err;
}

static int fail_open_cycles(int cause, unsigned int mode)
{
	switch (cause) {
	case EPERM:
		return upmc_fail(-EPERM, "switching open cycles needs CAP_SYS_ADMIN; run as root");
	case EACCES:
		return upmc_fail(
			-EACCES,
			"switching open cycles needs CAP_SYS_ADMIN and access to %s; run as root",
			UPMC_DEVICE);
	case EBUSY:
		return upmc_fail(-EBUSY, UPMC_ARCH_OPEN_CYCLES_BUSY);
	case EOPNOTSUPP:
		if (mode & UPMC_OPEN_CYCLES_WRITABLE)
			return upmc_fail(
				-EOPNOTSUPP,
				"only Arm lets a program write the PMU; ask for open cycles without that");
		return upmc_fail(
			-EOPNOTSUPP,
			"open cycles needs Arm's PMCCNTR or Intel's three fixed counters, which this CPU lacks or does not run; use RDTSC for time, or upmc_cycles_raw() for core cycles");
	default:
		return upmc_fail_ioctl("switch open cycles");
	}
}

int upmc_open_cycles_mode(unsigned int mode)
{
	int fd, err = 0;

	if (mode && (mode & ~UPMC_OPEN_CYCLES_WRITABLE) != UPMC_OPEN_CYCLES_ON)
		return upmc_fail(-EINVAL, "%#x is no mode of open cycles", mode);
	fd = upmc_device_open();
	if (fd == -EACCES)
		return fail_open_cycles(EACCES, mode);
	/* On this CPU the advice to load the module would not help. */
	if (fd == -ENODEV && mode && !UPMC_ARCH_HAS_OPEN_CYCLES)
		return fail_open_cycles(EOPNOTSUPP, mode);
	if (fd < 0)
		return fd;
	if (ioctl(fd, UPMC_IOC_OPEN_CYCLES, (unsigned long)mode))
		err = fail_open_cycles(errno, mode);
	close(fd);
	return err;
}

int upmc_open_cycles(bool on)
{
	return upmc_open_cycles_mode(on ? UPMC_OPEN_CYCLES_ON : 0);
}
