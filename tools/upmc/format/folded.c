// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Folded stacks, which flame graph tools read: a call path with semicolons, a space and a count. */
#include <inttypes.h>

#include "format/writer.h"

static void put_byte(char c)
{
	if (c == ';')
		fputs("\\x3b", stdout);
	else
		putchar(c);
}

static void folded_stack(const char *const *names, size_t nr, uint64_t count)
{
	for (size_t i = 0; i < nr; i++) {
		put_each_byte(names[i], put_byte);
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
