/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_TOOL_ASM_RISCV64_H
#define UPMC_TOOL_ASM_RISCV64_H

#include <elf.h>
#include <string.h>

#include "asm/isa.h"

/* The handler of a fault needs gp and tp, so these two keep their values. */
DEFINE_PIECE(enter, "addi sp, sp, -224\n"
		    "frcsr a1\n"
		    "sd a1, 0(sp)\n"
		    "sd ra, 8(sp)\n"
		    "sd gp, 16(sp)\n"
		    "sd tp, 24(sp)\n"
		    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11\n"
		    "sd s\\n, 32 + 8 * \\n(sp)\n"
		    "fsd fs\\n, 128 + 8 * \\n(sp)\n"
		    ".endr\n"
		    "sd sp, 0(a0)\n"
		    "ld sp, 24(a0)\n"
		    "ld a1, 16(a0)\n"
		    "ld a0, 8(a0)\n"
		    ".irp n, 1,5,6,7,8,9,12,13,14,15,16,"
		    "17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		    "li x\\n, 0\n"
		    ".endr\n"
		    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,"
		    "17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		    "fmv.d.x f\\n, zero\n"
		    ".endr\n"
		    "fscsr zero");

DEFINE_PIECE(nop, "c.nop");

/* This waits only for loads and stores. FENCE.I would wait for more, but may empty the cache. */
DEFINE_PIECE(fence, "fence iorw, iorw");

/*
 * The frame's address is aligned only to two bytes, and many cores trap on such a load of eight. The
 * linker must not change how it is found.
 */
DEFINE_PIECE(leave, ".option push\n"
		    ".option norelax\n"
		    "lla a1, 1f\n"
		    ".option pop\n"
		    "li a0, 0\n"
		    ".irp n, 6,4,2,0\n"
		    "lhu a2, \\n(a1)\n"
		    "slli a0, a0, 16\n"
		    "or a0, a0, a2\n"
		    ".endr\n"
		    "ld sp, 0(a0)\n"
		    "ld a1, 0(sp)\n"
		    "fscsr a1\n"
		    "ld ra, 8(sp)\n"
		    "ld gp, 16(sp)\n"
		    "ld tp, 24(sp)\n"
		    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11\n"
		    "ld s\\n, 32 + 8 * \\n(sp)\n"
		    "fld fs\\n, 128 + 8 * \\n(sp)\n"
		    ".endr\n"
		    "addi sp, sp, 224\n"
		    "ret\n"
		    "1:");

DEFINE_PIECE(addition, "add a0, a0, a1");

/* Where a kind of jump keeps each bit of its distance, from bit 1 up. A zero ends the list. */
static const struct {
	uint32_t relocation;
	size_t size;
	uint8_t positions[21];
} jumps[] = {
	{ R_RISCV_BRANCH, 4, { 8, 9, 10, 11, 25, 26, 27, 28, 29, 30, 7, 31 } },
	{ R_RISCV_JAL, 4, { 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
			    20, 12, 13, 14, 15, 16, 17, 18, 19, 31 } },
	{ R_RISCV_RVC_BRANCH, 2, { 3, 4, 10, 11, 2, 5, 6, 12 } },
	{ R_RISCV_RVC_JUMP, 2, { 3, 4, 5, 11, 2, 7, 6, 9, 10, 8, 12 } },
};

static bool encode_jump(uint8_t *place, size_t size, const uint8_t *positions, int64_t distance)
{
	size_t nr_bits = strlen((const char *)positions);
	uint32_t instruction = 0;

	if (distance % 2 || distance < -(1L << nr_bits) || distance >= 1L << nr_bits)
		return false;
	memcpy(&instruction, place, size);
	for (size_t i = 0; i < nr_bits; i++) {
		instruction &= ~(1U << positions[i]);
		instruction |= (uint32_t)(distance >> (i + 1) & 1) << positions[i];
	}
	memcpy(place, &instruction, size);
	return true;
}

/* Assemblers leave even a jump to a local label to the linker, which may shorten the code. */
static bool link_jump(uint8_t *place, size_t room, uint32_t relocation, int64_t distance)
{
	for (size_t i = 0; i < sizeof(jumps) / sizeof(*jumps); i++)
		if (jumps[i].relocation == relocation && jumps[i].size <= room)
			return encode_jump(place, jumps[i].size, jumps[i].positions, distance);
	return false;
}

const struct isa *find_isa(bool thumb)
{
	static const struct isa isa = {
		.name = "riscv64",
		.pointers = "a0 and a1",
		.unit = 2,
		/* The CPU decides which extensions there are, and not the assembler. */
		.options = { "-march=rv64gcv_zba_zbb_zbc_zbs", "-mno-relax" },
		.before_text = "",
		.after_init = "",
		.machine = EM_RISCV,
		.data_remedy = "write encodings with .insn",
		.link = link_jump,
		.enter = PIECE(enter),
		.nop = PIECE(nop),
		.fence = PIECE(fence),
		.leave = PIECE(leave),
		.addition = PIECE(addition),
	};

	if (thumb)
		return NULL;
	return &isa;
}

uintptr_t faulting_instruction(const siginfo_t *info, const ucontext_t *context)
{
	return context->uc_mcontext.__gregs[REG_PC];
}

#endif /* UPMC_TOOL_ASM_RISCV64_H */
