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
 * upmc_open_cycles() - let every process read a running PMCCNTR, or end that
 * @on: the new state, which outlasts the caller
 *
 * Return: 0, -EPERM without CAP_SYS_ADMIN, -EBUSY while a set or a pinned perf event holds the
 * counter, -EOPNOTSUPP on x86, or an error of upmc_module_info().
 */
int upmc_open_cycles(bool on);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_MODULE_H */
