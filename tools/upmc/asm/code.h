/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Machine code, from text or from a file. Each function returns 0, or an exit status after a message. */
#ifndef UPMC_TOOL_ASM_CODE_H
#define UPMC_TOOL_ASM_CODE_H

#include "asm/isa.h"

#define MIB ((size_t)1 << 20)
#define MAX_CODE_BYTES MIB
#define MAX_OBJECT_BYTES (8 * MIB) /* with its symbols */

/* This label follows the user's text, since an assembler for Arm may pad the section after it. */
#define END_LABEL "upmc_end_of_code"

struct code {
	const char *role; /* "the code" or "the set-up", for messages */
	bool is_init;
	uint8_t *bytes; /* the owner frees them, also after a failure */
	size_t size;
	bool needs_linker; /* that is why it was refused */
};

/* assembler.c */
int assemble(struct code *code, const struct isa *isa, const char *text, uint64_t timeout_us);

/* code.c: the file holds bare instructions or an ELF object, and "-" is standard input. */
int load_code(struct code *code, const struct isa *isa, const char *path);
/* Likewise for an open file, which must hold an object. */
int load_object(struct code *code, const struct isa *isa, int fd);

/* object.c: replaces the ELF object in @code by its instructions. */
int unwrap_object(struct code *code, const struct isa *isa);

#endif /* UPMC_TOOL_ASM_CODE_H */
