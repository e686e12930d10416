/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where a RISC-V program goes from one instruction, which the architecture cannot single-step. */
#ifndef UPMC_TEST_SUCCESSOR_H
#define UPMC_TEST_SUCCESSOR_H

#include <stdbool.h>
#include <stdint.h>

/* The bits @high to @low of an instruction, moved to the position @to. */
static inline uint64_t field(uint32_t instruction, int high, int low, int to)
{
	return (uint64_t)(instruction >> low & ((1U << (high - low + 1)) - 1)) << to;
}

/* The same for a sign bit. */
static inline uint64_t sign(uint32_t instruction, int bit, int to)
{
	return -field(instruction, bit, bit, to);
}

static inline bool branches(uint32_t condition, uint64_t a, uint64_t b)
{
	bool holds = a == b;

	if (condition >> 1 == 2)
		holds = (int64_t)a < (int64_t)b;
	if (condition >> 1 == 3)
		holds = a < b;
	return holds != (condition & 1);
}

static inline uint64_t after_compressed(uint64_t pc, uint32_t i, const uint64_t *x)
{
	if ((i & 0xe003) == 0xa001) /* c.j */
		return pc + sign(i, 12, 11) + field(i, 11, 11, 4) + field(i, 10, 9, 8) +
		       field(i, 8, 8, 10) + field(i, 7, 7, 6) + field(i, 6, 6, 7) +
		       field(i, 5, 3, 1) + field(i, 2, 2, 5);
	if ((i & 0xc003) == 0xc001 && branches(field(i, 13, 13, 0), x[8 + field(i, 9, 7, 0)], 0))
		return pc + sign(i, 12, 8) + field(i, 11, 10, 3) + field(i, 6, 5, 6) +
		       field(i, 4, 3, 1) + field(i, 2, 2, 5);
	if ((i & 0xe07f) == 0x8002 && field(i, 11, 7, 0)) /* c.jr and c.jalr */
		return x[field(i, 11, 7, 0)];
	return pc + 2;
}

/* @x has the 32 registers. */
static inline uint64_t successor(uint64_t pc, uint32_t i, const uint64_t *x)
{
	uint64_t first = x[field(i, 19, 15, 0)], second = x[field(i, 24, 20, 0)];

	if ((i & 3) != 3)
		return after_compressed(pc, i, x);
	if ((i & 0x7f) == 0x6f) /* jal */
		return pc + sign(i, 31, 20) + field(i, 30, 21, 1) + field(i, 20, 20, 11) +
		       field(i, 19, 12, 12);
	if ((i & 0x7f) == 0x67) /* jalr */
		return first + sign(i, 31, 11) + field(i, 30, 20, 0);
	if ((i & 0x7f) == 0x63 && branches(field(i, 14, 12, 0), first, second))
		return pc + sign(i, 31, 12) + field(i, 30, 25, 5) + field(i, 11, 8, 1) +
		       field(i, 7, 7, 11);
	return pc + 4;
}

#endif /* UPMC_TEST_SUCCESSOR_H */
