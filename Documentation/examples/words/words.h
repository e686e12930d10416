/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A small library, as a project to gate. */
#ifndef WORDS_H
#define WORDS_H

#include <stddef.h>
#include <stdint.h>

struct summary {
	size_t words, lines;
	uint32_t hash;
};

size_t count_words(const char *text, size_t size);
size_t count_lines(const char *text, size_t size);
uint32_t hash_text(const char *text, size_t size);
struct summary summarise(const char *text, size_t size);

#endif /* WORDS_H */
