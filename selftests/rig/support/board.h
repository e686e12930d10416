/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * How a real board differs from a guest. In a guest an instruction takes one cycle and one
 * nanosecond, and nothing else runs. A board has its own speed, and a little noise.
 */
#ifndef UPMC_TEST_BOARD_H
#define UPMC_TEST_BOARD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* No real core is outside these, when it runs spin(). */
#define MOST_INSTRUCTIONS_PER_CYCLE 32
#define MOST_CYCLES_PER_INSTRUCTION 8
#define LEAST_MHZ 100
#define MOST_MHZ 10000

/* Tests call this while they count, and getenv() takes hundreds of instructions. */
static inline bool on_board(void)
{
	static _Atomic int known = -1;

	if (known < 0)
		known = getenv("UPMC_TEST_BOARD") != NULL;
	return known;
}

#define GUEST_OR_BOARD(guest, board) (on_board() ? (board) : (guest))

/* How many instructions too many silicon may count: x86 adds one at each interrupt and fault. */
static inline uint64_t overcount(uint64_t instructions)
{
	return GUEST_OR_BOARD(0, instructions / 1000 + 100);
}

/* Lengthens a time on a board, so that a late timer or a preemption is a small part of it. */
static inline uint64_t stretched(uint64_t time)
{
	return GUEST_OR_BOARD(time, 20 * time);
}

#define EXPECT_BETWEEN(least, value, most)                       \
	do {                                                     \
		EXPECT_LE((uint64_t)(least), (uint64_t)(value)); \
		EXPECT_GE((uint64_t)(most), (uint64_t)(value));  \
	} while (0)

/* All that can be said on a board about the cycles that spin() takes. */
#define EXPECT_PLAUSIBLE_CYCLES(cycles, instructions)                        \
	EXPECT_BETWEEN((instructions) / MOST_INSTRUCTIONS_PER_CYCLE, cycles, \
		       MOST_CYCLES_PER_INSTRUCTION * (instructions))

#endif /* UPMC_TEST_BOARD_H */
