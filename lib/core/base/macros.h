/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Small macros that C lacks. */
#ifndef UPMC_BASE_MACROS_H
#define UPMC_BASE_MACROS_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* Marks a definition that the core exports for upmc's other libraries, and not for programs. */
#define UPMC_PRIVATE __attribute__((visibility("default")))

#endif /* UPMC_BASE_MACROS_H */
