// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <string.h>

#include <upmc/result.h>

#include "run/name.h"
#include "util.h"

#define TAIL_SIZE (sizeof("... #") - 1 + 16)

/* FNV-1a. Baselines hold these, so it must not change. */
static uint64_t hash(const char *text)
{
	uint64_t value = 0xcbf29ce484222325;

	for (; *text; text++)
		value = (value ^ (unsigned char)*text) * 0x100000001b3;
	return value;
}

char *name_of_text(const char *text)
{
	int length;

	if (!*text)
		return must(strdup("''"));
	if (strlen(text) <= UPMC_RESULT_MAX_NAME)
		return must(strdup(text));
	length = (int)length_to_cut_at(text, UPMC_RESULT_MAX_NAME - TAIL_SIZE);
	return text_printf("%.*s... #%016" PRIx64, length, text, hash(text));
}

/* A word is quoted only where the name would otherwise fit other words too. */
static void put_word(FILE *file, const char *word)
{
	if (*word && *word != '\'' && !strchr(word, ' ')) {
		fputs(word, file);
		return;
	}
	fputc('\'', file);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\''", file);
		else
			fputc(*word, file);
	}
	fputc('\'', file);
}

char *name_of_words(char *const *argv)
{
	char *text, *name;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	for (size_t i = 0; argv[i]; i++) {
		if (i)
			fputc(' ', file);
		put_word(file, argv[i]);
	}
	if (fclose(file))
		out_of_memory();
	name = name_of_text(text);
	free(text);
	return name;
}
