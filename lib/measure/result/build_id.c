// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "result/build_id.h"
#include "result/program.h"

typedef ElfW(Nhdr) note_header;

static bool is_loaded(const segment_header *notes, const segment_header *segments, size_t n)
{
	for (const segment_header *load = segments; load < segments + n; load++) {
		if (load->p_type == PT_LOAD && notes->p_vaddr >= load->p_vaddr &&
		    notes->p_vaddr + notes->p_memsz <= load->p_vaddr + load->p_memsz)
			return true;
	}
	return false;
}

static bool is_build_id(const note_header *note)
{
	return note->n_type == NT_GNU_BUILD_ID && note->n_descsz &&
	       note->n_namesz == sizeof(ELF_NOTE_GNU) &&
	       !memcmp(note + 1, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU));
}

static bool search_notes(char *text, size_t size, uintptr_t base, const segment_header *segment)
{
	const unsigned char *notes = (const void *)(base + segment->p_vaddr);
	uint64_t alignment = MAX(segment->p_align, 4), offset = 0;

	while (offset + sizeof(note_header) <= segment->p_memsz) {
		const note_header *note = (const void *)(notes + offset);
		uint64_t content = roundup(offset + sizeof(*note) + note->n_namesz, alignment);

		if (content + note->n_descsz > segment->p_memsz)
			return false;
		if (is_build_id(note)) {
			for (size_t i = 0; i < note->n_descsz && 2 * i + 2 < size; i++)
				snprintf(text + 2 * i, 3, "%02x", notes[content + i]);
			return true;
		}
		offset = roundup(content + note->n_descsz, alignment);
	}
	return false;
}

bool upmc_build_id(char *text, size_t size)
{
	struct upmc_segments segments = upmc_program_segments();

	for (size_t i = 0; i < segments.nr; i++) {
		const segment_header *segment = &segments.items[i];

		if (segment->p_type != PT_NOTE || !is_loaded(segment, segments.items, segments.nr))
			continue;
		if (search_notes(text, size, segments.base, segment))
			return true;
	}
	return false;
}
