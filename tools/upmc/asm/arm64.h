/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_TOOL_ASM_ARM64_H
#define UPMC_TOOL_ASM_ARM64_H

#include <elf.h>

#include "asm/isa.h"

/* Writing a vector register also clears the bits that SVE adds to it. */
DEFINE_PIECE(enter, "sub sp, sp, #176\n"
		    "mrs x1, fpcr\n"
		    "stp x1, x18, [sp]\n"
		    "stp x19, x20, [sp, #16]\n"
		    "stp x21, x22, [sp, #32]\n"
		    "stp x23, x24, [sp, #48]\n"
		    "stp x25, x26, [sp, #64]\n"
		    "stp x27, x28, [sp, #80]\n"
		    "stp x29, x30, [sp, #96]\n"
		    "stp d8, d9, [sp, #112]\n"
		    "stp d10, d11, [sp, #128]\n"
		    "stp d12, d13, [sp, #144]\n"
		    "stp d14, d15, [sp, #160]\n"
		    "mov x1, sp\n"
		    "str x1, [x0]\n"
		    "ldr x1, [x0, #24]\n"
		    "mov sp, x1\n"
		    "ldp x0, x1, [x0, #8]\n"
		    ".irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,"
		    "17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
		    "mov x\\n, #0\n"
		    ".endr\n"
		    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,"
		    "17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		    "movi v\\n\\().2d, #0\n"
		    ".endr\n"
		    "cmp x2, x2");

DEFINE_PIECE(nop, "nop");

/* DSB waits for the loads and stores, and ISB has the instructions that follow fetched anew. */
DEFINE_PIECE(fence, "dsb ish\n"
		    "isb");

DEFINE_PIECE(leave, "ldr x0, 1f\n"
		    "ldr x0, [x0]\n"
		    "mov sp, x0\n"
		    "ldp x1, x18, [sp]\n"
		    "msr fpcr, x1\n"
		    "ldp x19, x20, [sp, #16]\n"
		    "ldp x21, x22, [sp, #32]\n"
		    "ldp x23, x24, [sp, #48]\n"
		    "ldp x25, x26, [sp, #64]\n"
		    "ldp x27, x28, [sp, #80]\n"
		    "ldp x29, x30, [sp, #96]\n"
		    "ldp d8, d9, [sp, #112]\n"
		    "ldp d10, d11, [sp, #128]\n"
		    "ldp d12, d13, [sp, #144]\n"
		    "ldp d14, d15, [sp, #160]\n"
		    "add sp, sp, #176\n"
		    "ret\n"
		    "1:");

DEFINE_PIECE(addition, "add x0, x0, x1");

const struct isa *find_isa(bool thumb)
{
	static const struct isa isa = {
		.name = "arm64",
		.pointers = "x0 and x1",
		.unit = 4,
		/* The CPU decides which extensions there are, and not the assembler. */
		.options = { "-march=all" },
		.before_text = "",
		.after_init = "b .Lupmc_pool; .ltorg; .balign 4; .Lupmc_pool: nop\n",
		.machine = EM_AARCH64,
		.data_remedy = ARM_DATA_REMEDY,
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
	return context->uc_mcontext.pc;
}

#endif /* UPMC_TOOL_ASM_ARM64_H */
