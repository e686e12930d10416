/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * All that "upmc asm" knows about an instruction set. Each architecture has one header here, which
 * defines the two functions below, and isa.c chooses it.
 *
 * This folder comes before the kernel's <asm/...> in the include path, so no header in it may have
 * the name of one of those.
 */
#ifndef UPMC_TOOL_ASM_ISA_H
#define UPMC_TOOL_ASM_ISA_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define MAX_ISA_OPTIONS 3

#define ARM_DATA_REMEDY "load an \"ldr REGISTER, =VALUE\" in --init, and write encodings with .inst"

/* Machine code that runs at any address. */
struct piece {
	const uint8_t *start, *end;
};

/* The pieces' assembly knows the order of these members. */
struct frame {
	void *saved_stack; /* the caller's stack pointer */
	void *buffers[2];
	void *stack;
};

struct isa {
	const char *name;
	const char *pointers; /* the registers that get the frame's buffers, for messages */
	size_t unit; /* each instruction's size is a multiple of this */
	bool rounds_pc; /* an address relative to the PC starts from the last whole word */
	uintptr_t entry_bits; /* to be set in the address of a function */

	/* The assembler and its objects. */
	const char *options[MAX_ISA_OPTIONS];
	const char *before_text; /* lines that go before the user's */
	const char *after_init; /* lines that keep a set-up from running into its literal pool */
	const char *usual_slip; /* a hint for refused text that has no percent sign, or NULL */
	uint16_t machine;
	const char *other_state; /* the mapping symbol of code that cannot run, or NULL */
	const char *other_state_remedy;
	const char *data_remedy; /* for code that a mapping symbol shows to end in data */
	/*
	 * Applies a relocation to the instruction at @place, which has @room bytes up to the end of
	 * the code, for a label that is @distance bytes on. Returns false if it cannot. May be NULL.
	 */
	bool (*link)(uint8_t *place, size_t room, uint32_t relocation, int64_t distance);

	/*
	 * A routine is a function of a struct frame *. It consists of @prelude, @enter, the set-up,
	 * some @nop, @fence, the copies, @fence, @leave and the address of the frame.
	 */
	struct piece prelude; /* clears registers that only some CPUs have; may be empty */
	struct piece enter; /* saves the caller's registers, and sets their first values */
	struct piece nop; /* of @unit bytes */
	struct piece fence; /* waits for all before it, and changes no register */
	struct piece leave; /* returns, and relies on no register for that */

	struct piece addition; /* of two registers, such that its copies form a chain */
};

/* Gives NULL if this build cannot run such code. */
const struct isa *find_isa(bool thumb);

/* Gives the address of the instruction that raised a signal. */
uintptr_t faulting_instruction(const siginfo_t *info, const ucontext_t *context);

/* The compiler assembles the pieces, so they need no assembler at run time. */
#define DEFINE_PIECE(name, text)                                                      \
	__asm__(".pushsection .rodata\n.balign 4\n" #name "_start:\n" text "\n" #name \
		"_end:\n.popsection");                                                \
	extern const uint8_t name##_start[] __attribute__((visibility("hidden"))),    \
		name##_end[] __attribute__((visibility("hidden")))

#define PIECE(name)                      \
	{                                \
		name##_start, name##_end \
	}

#endif /* UPMC_TOOL_ASM_ISA_H */
