/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The versions of the Arm PMU. The tests run this in user space too. */
#ifndef UPMC_ARM_VERSION_H
#define UPMC_ARM_VERSION_H

#include <linux/stddef.h>
#include <linux/types.h>

/* The values of ID_DFR0.PerfMon. ID_AA64DFR0_EL1.PMUVer has the same, but gives PMUv3 as 1. */
enum upmc_arm_version {
	UPMC_PMU_NONE = 0,
	UPMC_PMU_V1 = 1,
	UPMC_PMU_V2 = 2,
	UPMC_PMU_V3 = 3,
	UPMC_PMU_V3P1 = 4,
	UPMC_PMU_V3P4 = 5,
	UPMC_PMU_V3P5 = 6,
	UPMC_PMU_V3P8 = 8,
	UPMC_PMU_CUSTOM = 15,
};

/* The version that AArch64's ID_AA64DFR0_EL1 gives. */
static inline enum upmc_arm_version upmc_arm_version_of_aa64dfr0(__u64 aa64dfr0)
{
	unsigned int pmuver = (aa64dfr0 >> 8) & 0xf;

	return pmuver == 1 ? UPMC_PMU_V3 : pmuver;
}

/* The version that AArch32's ID_DFR0 gives. */
static inline enum upmc_arm_version upmc_arm_version_of_dfr0(__u32 dfr0)
{
	return (dfr0 >> 24) & 0xf;
}

/* Returns why the driver cannot use this version, or NULL if it can. */
static inline const char *upmc_arm_why_unsupported(enum upmc_arm_version version)
{
	if (version == UPMC_PMU_NONE)
		return "this CPU has no PMU; a virtual machine needs one from its host";
	if (version == UPMC_PMU_CUSTOM)
		return "this CPU's PMU is not the architectural one";
	return NULL;
}

/* The N of PMUv3pN, for PMUv3p1 and later. */
static inline unsigned int upmc_arm_minor_version(enum upmc_arm_version version)
{
	switch (version) {
	case UPMC_PMU_V3P1:
		return 1;
	case UPMC_PMU_V3P4:
		return 4;
	case UPMC_PMU_V3P5:
		return 5;
	default:
		return version;
	}
}

/* The bits of a selector that hold the event's number. */
static inline __u32 upmc_arm_event_bits(enum upmc_arm_version version)
{
	if (version >= UPMC_PMU_V3P1)
		return 0xffff;
	if (version == UPMC_PMU_V3)
		return 0x3ff;
	return 0xff;
}

#endif /* UPMC_ARM_VERSION_H */
