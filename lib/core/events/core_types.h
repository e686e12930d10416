/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether the machine has several core types, whatever perf makes of them. */
#ifndef UPMC_EVENTS_CORE_TYPES_H
#define UPMC_EVENTS_CORE_TYPES_H

#include <stdbool.h>

/*
 * On an Intel hybrid the first call starts a thread and waits for it. So ask only where perf has
 * fewer than two core PMUs.
 */
bool upmc_cores_differ(void);

#endif /* UPMC_EVENTS_CORE_TYPES_H */
