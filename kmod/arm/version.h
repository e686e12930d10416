/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which versions of the Arm PMU the driver takes. The tests run this in user space too. */
#ifndef UPMC_ARM_VERSION_H
#define UPMC_ARM_VERSION_H

/* As in ID_DFR0.PerfMon. ID_AA64DFR0_EL1.PMUVer is the same, but for a 1 in place of the 3. */
enum upmc_arm_version {
	UPMC_PMU_NONE = 0,
	UPMC_PMU_V1 = 1,
	UPMC_PMU_V2 = 2,
	UPMC_PMU_V3 = 3,
	UPMC_PMU_V3P1 = 4,
	UPMC_PMU_V3P5 = 6,
	UPMC_PMU_V3P8 = 8,
	UPMC_PMU_CUSTOM = 15,
};

/* Returns why the driver cannot use this version, or an empty string. */
static inline const char *upmc_arm_why_unsupported(enum upmc_arm_version version)
{
	if (version == UPMC_PMU_NONE)
		return "this CPU has no PMU; a virtual machine needs one from its host";
	if (version == UPMC_PMU_CUSTOM)
		return "this CPU's PMU is not the architectural one";
	return "";
}

#endif /* UPMC_ARM_VERSION_H */
