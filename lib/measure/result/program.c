// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * This does without dl_iterate_phdr(), whose lock a forked child may have inherited from a thread
 * that it does not have.
 */
#include <string.h>
#include <sys/auxv.h>

#include "result/program.h"

/* Gives where the program's address 0 was loaded, or false if that cannot be told. */
static bool find_base(uintptr_t *base, const segment_header *segments, size_t n)
{
	uintptr_t page = (uintptr_t)segments & ~(getauxval(AT_PAGESZ) - 1);

	for (size_t i = 0; i < n; i++) {
		if (segments[i].p_type == PT_PHDR) {
			*base = (uintptr_t)segments - segments[i].p_vaddr;
			return true;
		}
		/* A static program has no PT_PHDR, and its headers are in its first page. */
		if (segments[i].p_type == PT_LOAD) {
			*base = page - segments[i].p_vaddr;
			return !segments[i].p_offset &&
			       !memcmp((const void *)page, ELFMAG, SELFMAG);
		}
	}
	return false;
}

struct upmc_segments upmc_program_segments(void)
{
	struct upmc_segments segments = { .items = (const void *)getauxval(AT_PHDR),
					  .nr = getauxval(AT_PHNUM) };

	if (!find_base(&segments.base, segments.items, segments.nr))
		segments.nr = 0;
	return segments;
}
