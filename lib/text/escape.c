// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <locale.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

#include "text/escape.h"

/* Decodes by hand because the program's locale is not ours to set. Returns 0 for a bad sequence. */
static size_t decode(const char *text, uint32_t *code)
{
	static const uint32_t shortest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < shortest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* The last two ranges break lines and reverse the direction of the text that follows. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code <= 0x9f) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static locale_t utf8;

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static size_t columns(uint32_t code)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	locale_t before;
	int width;

	if (code < 0x80)
		return 1;
	pthread_once(&once, load_utf8);
	before = uselocale(utf8);
	width = wcwidth((wchar_t)code);
	uselocale(before);
	return width < 0 ? 1 : width;
}

/* Writes the character at *@text, or one escaped byte of it, and moves on. */
static size_t put_character(FILE *file, const char **text)
{
	uint32_t code;
	size_t length = decode(*text, &code);

	if (!length || is_control(code)) {
		if (file)
			fprintf(file, "\\x%02x", (unsigned char)**text);
		*text += 1;
		return 4;
	}
	if (file)
		fwrite(*text, 1, length, file);
	*text += length;
	return columns(code);
}

size_t upmc_put_text(FILE *file, const char *text)
{
	size_t width = 0;

	while (*text)
		width += put_character(file, &text);
	return width;
}

void upmc_put_csv(FILE *file, const char *text, bool number)
{
	char first = text[strspn(text, " ")];
	bool formula = !number && first && strchr("=+-@\t\r\n", first);
	bool quoted = formula || strpbrk(text, ",;\"\t\r\n");

	if (quoted)
		fputs(formula ? "\"'" : "\"", file);
	while (*text) {
		if (*text == '"')
			fputc('"', file);
		if (strchr("\t\r\n", *text))
			fputc(*text++, file);
		else
			put_character(file, &text);
	}
	if (quoted)
		fputc('"', file);
}
