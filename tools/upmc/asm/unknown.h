/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* An architecture that "upmc asm" does not know. */
#ifndef UPMC_TOOL_ASM_UNKNOWN_H
#define UPMC_TOOL_ASM_UNKNOWN_H

#include "asm/isa.h"

const struct isa *find_isa(bool thumb)
{
	return NULL;
}

uintptr_t faulting_instruction(const siginfo_t *info, const ucontext_t *context)
{
	return 0;
}

#endif /* UPMC_TOOL_ASM_UNKNOWN_H */
