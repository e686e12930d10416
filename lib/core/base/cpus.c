// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpus.h"
#include "base/error.h"

#define BLANKS " \t\r\n\"'"

static const char *skip(const char *text, const char *characters)
{
	return text + strspn(text, characters);
}

static bool take_number(const char **text, unsigned long *number)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	*number = strtoul(*text, &end, 10);
	*text = skip(end, BLANKS);
	return true;
}

static bool take_range(const char **text, unsigned long *first, unsigned long *last)
{
	if (!take_number(text, first))
		return false;
	*last = *first;
	if (**text != '-')
		return true;
	*text = skip(*text + 1, BLANKS);
	if (!take_number(text, last))
		return false;
	return *first <= *last;
}

int upmc_parse_cpus(const char *text, bool cpus[UPMC_MAX_CPUS])
{
	unsigned long first, last;

	text = skip(text, BLANKS ",");
	do {
		if (!take_range(&text, &first, &last))
			return -EINVAL;
		if (last >= UPMC_MAX_CPUS)
			return -ERANGE;
		while (first <= last)
			cpus[first++] = true;
		text = skip(text, BLANKS ",");
	} while (*text);
	return 0;
}

int upmc_cpu_list_parse(const char *text, bool *cpus)
{
	int err = upmc_parse_cpus(text, cpus);

	if (err == -ERANGE)
		return upmc_fail(err, "\"%.100s\" is past CPU %d, the last that Linux can have",
				 text, UPMC_MAX_CPUS - 1);
	if (err)
		return upmc_fail(err, "\"%.100s\" is not a list of CPUs such as 0,2-3", text);
	return 0;
}
