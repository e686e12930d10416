/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_TOOL_ASM_X86_64_H
#define UPMC_TOOL_ASM_X86_64_H

#include <elf.h>

#include "asm/isa.h"

/* The routine's caller keeps nothing in vector registers. VZEROALL reaches only the first 16. */
DEFINE_PIECE(clear_avx, "vzeroall");
DEFINE_PIECE(clear_avx512, "vzeroall\n"
			   ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
			   "vpxord %xmm\\n, %xmm\\n, %xmm\\n\n"
			   ".endr\n"
			   ".irp n, 0,1,2,3,4,5,6,7\n"
			   "kxorw %k\\n, %k\\n, %k\\n\n"
			   ".endr");
DEFINE_PIECE(clear_sse, ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
			"pxor %xmm\\n, %xmm\\n\n"
			".endr");

DEFINE_PIECE(enter, ".irp r, rbx,rbp,r12,r13,r14,r15\n"
		    "push %\\r\n"
		    ".endr\n"
		    "pushfq\n"
		    "sub $8, %rsp\n"
		    "stmxcsr (%rsp)\n"
		    "fnstcw 4(%rsp)\n"
		    "mov %rsp, (%rdi)\n"
		    "mov 24(%rdi), %rsp\n"
		    "mov 16(%rdi), %rsi\n"
		    "mov 8(%rdi), %rdi\n"
		    ".irp r, eax,ebx,ecx,edx,ebp,r8d,r9d,r10d,r11d,r12d,r13d,r14d,r15d\n"
		    "xor %\\r, %\\r\n"
		    ".endr");

DEFINE_PIECE(nop, "nop");

/* MFENCE would wait for the last stores too, but it is slow, and its noise would be measured. */
DEFINE_PIECE(fence, "lfence");

/*
 * FNCLEX drops a pending x87 exception, and EMMS empties the x87 stack; FNINIT would be slower.
 * POPFQ restores the direction flag.
 */
DEFINE_PIECE(leave, "mov 1f(%rip), %rax\n"
		    "mov (%rax), %rsp\n"
		    "fnclex\n"
		    "emms\n"
		    "fldcw 4(%rsp)\n"
		    "ldmxcsr (%rsp)\n"
		    "add $8, %rsp\n"
		    "popfq\n"
		    ".irp r, r15,r14,r13,r12,rbp,rbx\n"
		    "pop %\\r\n"
		    ".endr\n"
		    "ret\n"
		    "1:");

/* Newer Intel cores add a small constant while renaming, in no time, so this adds a register. */
DEFINE_PIECE(addition, "add %rsi, %rdi");

const struct isa *find_isa(bool thumb)
{
	static struct isa isa = {
		.name = "x86-64",
		.pointers = "%rdi and %rsi",
		.unit = 1,
		.before_text = "",
		.after_init = "",
		.usual_slip =
			"registers are written as in \"add %rbx, %rax\", unless the text starts with \".intel_syntax noprefix;\"",
		.machine = EM_X86_64,
		.prelude = PIECE(clear_sse),
		.enter = PIECE(enter),
		.nop = PIECE(nop),
		.fence = PIECE(fence),
		.leave = PIECE(leave),
		.addition = PIECE(addition),
	};

	if (thumb)
		return NULL;
	if (__builtin_cpu_supports("avx512vl"))
		isa.prelude = (struct piece)PIECE(clear_avx512);
	else if (__builtin_cpu_supports("avx"))
		isa.prelude = (struct piece)PIECE(clear_avx);
	return &isa;
}

uintptr_t faulting_instruction(const siginfo_t *info, const ucontext_t *context)
{
	uintptr_t address = context->uc_mcontext.gregs[REG_RIP];

	/* INT3, which has one byte, is reported after it has run. */
	if (info->si_signo == SIGTRAP && info->si_code == SI_KERNEL)
		return address - 1;
	return address;
}

#endif /* UPMC_TOOL_ASM_X86_64_H */
