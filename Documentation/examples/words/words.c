// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "words.h"

size_t count_words(const char *text, size_t size)
{
	size_t words = 0;
	char before = ' ';

	for (size_t i = 0; i < size; i++) {
		if (before <= ' ' && text[i] > ' ')
			words++;
		before = text[i];
	}
	return words;
}

size_t count_lines(const char *text, size_t size)
{
	size_t lines = 0;

	for (size_t i = 0; i < size; i++)
		if (text[i] == '\n')
			lines++;
	return lines;
}

uint32_t hash_text(const char *text, size_t size)
{
	uint32_t hash = 0;

	for (size_t i = 0; i < size; i++)
		hash = hash * 31 + (unsigned char)text[i];
	return hash;
}

struct summary summarise(const char *text, size_t size)
{
	return (struct summary){ count_words(text, size), count_lines(text, size),
				 hash_text(text, size) };
}
