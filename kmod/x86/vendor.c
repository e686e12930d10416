// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Chooses between Intel and AMD. */
#include "x86.h"

struct upmc_x86_vendor upmc_x86_vendor __ro_after_init;

int upmc_x86_choose_vendor(void)
{
	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		upmc_x86_vendor = upmc_intel;
		break;
	case X86_VENDOR_AMD:
	case X86_VENDOR_HYGON:
		upmc_x86_vendor = upmc_amd;
		break;
	default:
		pr_err("this CPU is neither Intel's nor AMD's\n");
		return -ENODEV;
	}
	upmc_x86_vendor.adapt(&upmc_x86_vendor);
	return 0;
}
