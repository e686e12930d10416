// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <upmc/result.h>

#include "text/assignment.h"
#include "util.h"
#include "values.h"

#define BLANKS " \t\r\n\"'"
#define ONLINE_CPUS "/sys/devices/system/cpu/online"
#define MAX_YEARS 100
#define MAX_US (MAX_YEARS * 365 * 24 * 3600e6)

static const char *skip(const char *text, const char *characters)
{
	return text + strspn(text, characters);
}

bool is_word(const char *text, const char *word)
{
	text = skip(text, BLANKS);
	return !strncasecmp(text, word, strlen(word)) && !*skip(text + strlen(word), BLANKS);
}

static int parse_ranges(const char *option, const char *text, bool *cpus)
{
	int err = upmc_cpu_list_parse(text, cpus);

	if (err == -ERANGE)
		return usage_error("%s \"%s\" is past CPU %d, the last that Linux can have", option,
				   text, UPMC_MAX_CPUS - 1);
	if (err)
		return usage_error("%s takes a list such as 0,2-3 or all, not \"%s\"", option,
				   text);
	return 0;
}

static int parse_online_cpus(const char *option, bool *cpus)
{
	/* The longest list names every other CPU. */
	static char online[UPMC_MAX_CPUS / 2 * sizeof("8191")];

	if (!read_line(online, sizeof(online), ONLINE_CPUS))
		return fail("cannot read %s: %m; name the CPUs with %s", ONLINE_CPUS, option);
	return parse_ranges(option, online, cpus);
}

int parse_cpu_list(const char *option, const char *text, bool *cpus)
{
	if (is_word(text, "all"))
		return parse_online_cpus(option, cpus);
	return parse_ranges(option, text, cpus);
}

/* Returns the microseconds in the unit, or 0 for an unknown one. */
static double unit_us(const char *text)
{
	static const struct {
		double usec;
		const char *names[6];
	} units[] = {
		{ 1, { "us", "usec", "\xc2\xb5s", "\xce\xbcs", "microsecond", "microseconds" } },
		{ 1e3, { "ms", "msec", "millisecond", "milliseconds" } },
		{ 1e6, { "s", "sec", "secs", "second", "seconds" } },
		{ 60e6, { "m", "min", "mins", "minute", "minutes" } },
		{ 3600e6, { "h", "hr", "hour", "hours" } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		for (size_t j = 0; j < ARRAY_SIZE(units[i].names) && units[i].names[j]; j++)
			if (is_word(text, units[i].names[j]))
				return units[i].usec;
	return 0;
}

int parse_time(const char *option, const char *text, uint64_t min_us, uint64_t *usec)
{
	const char *start = skip(text, BLANKS);
	char *end;
	double time = strtod(start, &end), unit = unit_us(end);

	if (end == start || !unit || isnan(time))
		return usage_error(
			"%s takes a number and a unit (us, ms, s, min or h), such as 200ms, not \"%s\"",
			option, text);
	time = round(time * unit);
	if (time < (double)min_us || time > MAX_US)
		return usage_error("%s must be from %" PRIu64 "us to %d years, not \"%s\"", option,
				   min_us, MAX_YEARS, text);
	*usec = (uint64_t)time;
	return 0;
}

int parse_number(const char *option, const char *text, unsigned int least, unsigned int most,
		 unsigned int *number)
{
	char *end;
	unsigned long value = strtoul(text, &end, 10);

	if (end == text || end[strspn(end, " \t\r\n")] || value < least || value > most)
		return usage_error("%s takes a number from %u to %u, not \"%s\"", option, least,
				   most, text);
	*number = value;
	return 0;
}

int parse_count(const char *option, const char *text, unsigned int most, unsigned int *count)
{
	return parse_number(option, text, 1, most, count);
}

int parse_label(const char *text)
{
	char *copy = must(strdup(text));
	struct upmc_assignment label = upmc_split_assignment(copy);
	int err = upmc_label(label.key, label.value);

	free(copy);
	if (err)
		return usage_error("%s", upmc_errmsg());
	return 0;
}

int parse_output(const char *text, char **path)
{
	*path = NULL;
	if (!text)
		return 0;
	if (!*text)
		return usage_error("--output needs a path");
	if (upmc_result_path(path, text))
		return fail("%s", upmc_errmsg());
	return 0;
}
