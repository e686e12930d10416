/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Two other users of the PMU: a tool that writes its registers, and the NMI watchdog. */
#ifndef UPMC_STRESS_OUTSIDERS_H
#define UPMC_STRESS_OUTSIDERS_H

#include <stdbool.h>

/* Loads the tool's module until this process exits. A board's folder may come without it. */
void invite_stranger(void);
bool has_stranger(void);

/* Has it write the registers of all CPUs, in one of its ways. */
void commit_misdeed(void);

/*
 * Switches the watchdog off if it could keep open cycles from Intel's cycle counter. Returns
 * whether it was on, for restore_watchdog().
 */
bool suspend_watchdog(void);
void restore_watchdog(bool was_on);

bool has_open_cycles(void);

#endif /* UPMC_STRESS_OUTSIDERS_H */
