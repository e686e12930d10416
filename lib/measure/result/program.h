/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where the main program lies in memory. */
#ifndef UPMC_RESULT_PROGRAM_H
#define UPMC_RESULT_PROGRAM_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ElfW(Phdr) segment_header;

struct upmc_segments {
	uintptr_t base; /* where address 0 was loaded */
	const segment_header *items;
	size_t nr;
};

/* Gives no segments if their place cannot be told. It takes no lock. */
struct upmc_segments upmc_program_segments(void);

#endif /* UPMC_RESULT_PROGRAM_H */
