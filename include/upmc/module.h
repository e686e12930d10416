/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The module as a whole, apart from any set. */
#ifndef UPMC_MODULE_H
#define UPMC_MODULE_H

#include <stdbool.h>

#include <upmc/abi.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * upmc_module_info() - describe the module and the PMU that it drives
 * @info: receives the description; set its size first
 *
 * Return: 0, -ENODEV if the module is not loaded, or -EACCES if this user may not open it.
 */
int upmc_module_info(struct upmc_abi_info *info);

/**
 * upmc_open_cycles() - let every process read the CPU's own cycle counter, or end that
 * @on: the new state, which outlasts the caller
 *
 * That is PMCCNTR on Arm, the three fixed counters on Intel, and cycle and instret on RISC-V.
 *
 * Return: 0, -EPERM without CAP_SYS_ADMIN, -EBUSY while a set, the NMI watchdog or a pinned perf
 * event holds such a counter, -EOPNOTSUPP if the CPU has none, or an error of upmc_module_info().
 */
int upmc_open_cycles(bool on);

/**
 * upmc_open_cycles_mode() - as upmc_open_cycles(), and optionally let processes write the PMU
 * @mode: 0, UPMC_OPEN_CYCLES_ON, or that with UPMC_OPEN_CYCLES_WRITABLE
 *
 * Writing is for programs that enable the counter themselves. On 32-bit Arm, a process that may
 * read may always write too. Any process can then falsify perf's CPU-wide counts, and CPU sets are
 * refused.
 *
 * Return: as upmc_open_cycles(), -EBUSY if a CPU set is open, -EOPNOTSUPP for writing except on Arm, or
 * -EINVAL.
 */
int upmc_open_cycles_mode(unsigned int mode);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_MODULE_H */
