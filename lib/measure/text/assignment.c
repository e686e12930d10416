// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <string.h>

#include "text/assignment.h"

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

struct upmc_assignment upmc_split_assignment(char *text)
{
	struct upmc_assignment assignment = { .value = "" };
	char *equals = strchr(text, '=');

	if (equals) {
		*equals = '\0';
		assignment.value = trim(equals + 1);
	}
	assignment.key = trim(text);
	return assignment;
}
