/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's descriptions of the machine and of the program. */
#ifndef UPMC_COMPAT_PAPI_HARDWARE_H
#define UPMC_COMPAT_PAPI_HARDWARE_H

#include <papi.h>

/* Each is filled in at its first call, and is constant from then on. */
PAPI_hw_info_t *upmc_papi_hardware(void);
PAPI_exe_info_t *upmc_papi_executable(void);

/* The hardware's cpu_max_mhz, without the cost of the rest. */
int upmc_papi_max_mhz(void);

/* cpuinfo.c: fills in the vendor, the model and the current frequency, as far as they are given. */
void upmc_papi_read_cpuinfo(PAPI_hw_info_t *info);

#endif /* UPMC_COMPAT_PAPI_HARDWARE_H */
