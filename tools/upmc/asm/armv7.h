/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* ARMv7 with VFP. A routine is wholly in Arm state or wholly in Thumb state. */
#ifndef UPMC_TOOL_ASM_ARMV7_H
#define UPMC_TOOL_ASM_ARMV7_H

#include <elf.h>
#include <sys/auxv.h>

#include "asm/isa.h"

/* The compiler's own code follows each piece, and expects the state that it chose. */
#ifdef __thumb__
#define COMPILER_STATE ".thumb"
#else
#define COMPILER_STATE ".arm"
#endif

#define DEFINE_PIECES(name, text)                                                     \
	DEFINE_PIECE(arm_##name, ".syntax unified\n.arm\n" text "\n" COMPILER_STATE); \
	DEFINE_PIECE(thumb_##name, ".syntax unified\n.thumb\n" text "\n" COMPILER_STATE)

/*
 * This is "vmov dN, r1, r1" for d16 to d31, which the compiler's assembler may not know. Both states
 * encode it alike.
 */
DEFINE_PIECES(clear_upper, "mov r1, #0\n"
			   ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
			   ".inst 0xec411b30 + \\n\n"
			   ".endr");

DEFINE_PIECES(enter, "vmrs r1, fpscr\n"
		     "push {r1, r4-r11, lr}\n"
		     "vpush {d8-d15}\n"
		     "mov r1, sp\n"
		     "str r1, [r0]\n"
		     "ldr r1, [r0, #12]\n"
		     "mov sp, r1\n"
		     "ldr r1, [r0, #8]\n"
		     "ldr r0, [r0, #4]\n"
		     ".irp r, r2,r3,r4,r5,r6,r7,r8,r9,r10,r11,r12,lr\n"
		     "mov \\r, #0\n"
		     ".endr\n"
		     ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
		     "vmov d\\n, r2, r2\n"
		     ".endr\n"
		     "cmp r2, r2");

DEFINE_PIECES(nop, "nop");

/* DSB waits for the loads and stores, and ISB has the instructions that follow fetched anew. */
DEFINE_PIECES(fence, "dsb ish\n"
		     "isb");

/*
 * In Thumb state a load relative to the PC rounds it down to a word, and the copies may leave this
 * piece between two words. A copy of the PC is exact. It reads two instructions ahead, which is
 * twice the size of the MOV in either state.
 */
DEFINE_PIECES(leave, "0: mov r0, pc\n"
		     "1: ldr r0, [r0, #(2f - 0b - 2 * (1b - 0b))]\n"
		     "ldr r0, [r0]\n"
		     "mov sp, r0\n"
		     "vpop {d8-d15}\n"
		     "pop {r1, r4-r11, lr}\n"
		     "vmsr fpscr, r1\n"
		     "bx lr\n"
		     "2:");

DEFINE_PIECES(addition, "add r0, r0, r1");

/* The CPU decides which extensions there are, and not the assembler. */
#define BOTH_STATES(state)                                                                       \
	.pointers = "r0 and r1", .options = { "-march=all", "-mfpu=crypto-neon-fp-armv8" },      \
	.before_text = ".syntax unified\n." #state "\n",                                         \
	.after_init = "b .Lupmc_pool; .ltorg; .balign 4; .Lupmc_pool: nop\n", .machine = EM_ARM, \
	.data_remedy = ARM_DATA_REMEDY, .prelude = PIECE(state##_clear_upper),                   \
	.enter = PIECE(state##_enter), .nop = PIECE(state##_nop), .fence = PIECE(state##_fence), \
	.leave = PIECE(state##_leave), .addition = PIECE(state##_addition)

const struct isa *find_isa(bool thumb)
{
	static struct isa arm_state = {
		.name = "ARMv7",
		.unit = 4,
		.other_state = "$t",
		.other_state_remedy = "has Thumb instructions, which need --thumb",
		BOTH_STATES(arm),
	};
	static struct isa thumb_state = {
		.name = "Thumb",
		.unit = 2,
		.rounds_pc = true,
		.entry_bits = 1,
		.other_state = "$a",
		.other_state_remedy = "has Arm instructions, which cannot run with --thumb",
		BOTH_STATES(thumb),
	};
	struct isa *isa = &arm_state;

	if (thumb)
		isa = &thumb_state;
	if (!(getauxval(AT_HWCAP) & HWCAP_ARM_VFPD32))
		isa->prelude = (struct piece){ 0 };
	return isa;
}

uintptr_t faulting_instruction(const siginfo_t *info, const ucontext_t *context)
{
	return context->uc_mcontext.arm_pc;
}

#endif /* UPMC_TOOL_ASM_ARMV7_H */
