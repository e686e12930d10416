/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The kernel's small macros that C lacks. */
#ifndef UPMC_BASE_MACROS_H
#define UPMC_BASE_MACROS_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#endif /* UPMC_BASE_MACROS_H */
