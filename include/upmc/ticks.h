/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The timestamp counter behind the event "ticks". It needs no PMU, module or privilege. */
#ifndef UPMC_TICKS_H
#define UPMC_TICKS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * upmc_ticks_now() - read the timestamp counter, after all earlier instructions
 *
 * That is the TSC on x86 and the generic timer's virtual count on Arm. A machine with neither
 * counts the nanoseconds of CLOCK_MONOTONIC_RAW.
 *
 * Return: the count, which runs whether or not the thread does.
 */
uint64_t upmc_ticks_now(void);

/**
 * upmc_ticks_hz() - give the timestamp counter's frequency
 *
 * The first call measures it against the clock, which takes two milliseconds.
 *
 * Return: ticks per second.
 */
uint64_t upmc_ticks_hz(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_TICKS_H */
