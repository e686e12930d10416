/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Event lists, and the catalogue of this machine's events. */
#ifndef UPMC_EVENTS_H
#define UPMC_EVENTS_H

#include <upmc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_MAX_LIST_BYTES 4096
#define UPMC_MAX_MASKS 32

/**
 * upmc_events_split() - check an event list and split it into clean names
 * @events: a list as upmc_open() takes it
 * @names: receives a NULL-terminated array, or NULL on failure; one free() releases it all
 *
 * The names are those that upmc_event_name() would give, and each is itself a valid list. Only
 * opening a set shows whether this CPU can count them.
 *
 * Return: their number, 1 to UPMC_MAX_EVENTS, or -ENOENT, -EOPNOTSUPP, -E2BIG or -EINVAL.
 */
int upmc_events_split(const char *events, char ***names);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_EVENTS_H */
