// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Folded stacks, which flame graph tools read: a call path with semicolons, a space and a count. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "format/writer.h"

static void put_byte(char c)
{
	if (c == ';')
		fputs("\\x3b", stdout);
	else
		putchar(c);
}

static const char *before_digits(const char *name, const char *end)
{
	while (end > name && isdigit((unsigned char)end[-1]))
		end--;
	return end;
}

/*
 * flamegraph.pl takes a number at the end of a stack for a second count, if a space comes before it:
 * /\s+?(\d+(?:\.\d*)?)$/. Any character beyond ASCII may be such a space.
 */
static bool ends_like_a_count(const char *name)
{
	const char *end = strchr(name, '\0'), *start = before_digits(name, end);

	if (start > name && start[-1] == '.') {
		end = start - 1;
		start = before_digits(name, end);
	}
	if (start == end || start == name)
		return false;
	return start[-1] == ' ' || !isascii(start[-1]);
}

/* It strips "_[k]" and its like, which mark the frames of the kernel and others. */
static bool ends_like_a_mark(const char *name, size_t length)
{
	const char *mark;

	if (length < strlen("_[k]"))
		return false;
	mark = name + length - strlen("_[k]");
	return mark[0] == '_' && mark[1] == '[' && strchr("kwij", mark[2]) && mark[3] == ']';
}

static bool needs_parentheses(const char *name)
{
	size_t length = strlen(name);

	/* To flamegraph.pl, these are no frame, and the dividers between two stacks. */
	if (!length || !strcmp(name, "-") || !strcmp(name, "--"))
		return true;
	/* This could otherwise pass for another name that got them. */
	if (name[0] == '(' && name[length - 1] == ')')
		return true;
	return ends_like_a_count(name) || ends_like_a_mark(name, length);
}

/* A frame is spelt the same wherever it stands in a stack, or it would not merge with itself. */
static void put_frame(const char *name)
{
	bool enclosed = needs_parentheses(name);

	if (enclosed)
		putchar('(');
	put_each_byte(name, put_byte);
	if (enclosed)
		putchar(')');
}

static void folded_stack(const char *const *names, size_t nr, uint64_t count)
{
	for (size_t i = 0; i < nr; i++) {
		put_frame(names[i]);
		putchar(i + 1 < nr ? ';' : ' ');
	}
	printf("%" PRIu64 "\n", count);
}

static int folded_take(const struct forms *forms, const void *arg)
{
	return forms->stacks(arg);
}

const struct writer folded_writer = {
	.option = "folded",
	.help = "print the regions as folded stacks, for a flame graph",
	.take = folded_take,
	.stack = folded_stack,
};
