// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

#include "text/escape.h"

#define MAX_UTF8_BYTES 4
#define LAST_CODE_POINT 0x10ffff

/*
 * Returns the length of the character at @text, or 0 if that is not UTF-8. Unlike mbrtowc(), iconv
 * needs no locale, which a small system may lack.
 */
static size_t decode(const char *text, wchar_t *code)
{
	size_t in_left = strnlen(text, MAX_UTF8_BYTES), out_left = sizeof(*code);
	char *in = (char *)text, *out = (char *)code;
	iconv_t converter;

	*code = (unsigned char)*text;
	if (*code < 0x80)
		return 1;
	converter = iconv_open("WCHAR_T", "UTF-8");
	if (converter == (iconv_t)-1)
		return 0;
	iconv(converter, &in, &in_left, &out, &out_left);
	iconv_close(converter);
	return *code <= LAST_CODE_POINT ? in - text : 0;
}

/* The last two ranges break lines and reverse the direction of the text that follows. */
static bool is_control(wchar_t code)
{
	return code < 0x20 || (code >= 0x7f && code <= 0x9f) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static locale_t utf8;

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static size_t columns(wchar_t code)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	locale_t before;
	int width;

	if (code < 0x80)
		return 1;
	pthread_once(&once, load_utf8);
	before = uselocale(utf8);
	width = wcwidth(code);
	uselocale(before);
	return width < 0 ? 1 : width;
}

/* Writes the character at *@text, or one escaped byte of it, and moves on. Returns its width. */
static size_t put_character(FILE *file, const char **text)
{
	wchar_t code;
	size_t length = decode(*text, &code);

	if (!length || is_control(code)) {
		if (file)
			fprintf(file, "\\x%02x", (unsigned char)**text);
		*text += 1;
		return strlen("\\xNN");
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
