// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/macros.h"
#include "events/modes.h"
#include "events/modifiers.h"
#include "events/resolve.h"

/* The first two are also flags of the event. */
enum {
	MODE_USER = UPMC_EVENT_USER,
	MODE_KERNEL = UPMC_EVENT_KERNEL,
	MODE_HYPERVISOR = 1 << 16,
	MODE_HOST = 1 << 17,
	MODE_GUEST = 1 << 18,
	MODE_NOT_IDLE = 1 << 19,
	MODE_EXCLUSIVE = 1 << 20,
	MODE_LATENCY = 1 << 21,
	MODE_ONE_CPU = 1 << 22,
};

static const struct modifier {
	const char *word; /* or NULL */
	uint32_t mode;
	char letter; /* or 0 */
	bool takes_number;
} modifiers[] = {
	{ .letter = 'u', .word = "u", .mode = MODE_USER },
	{ .letter = 'k', .word = "k", .mode = MODE_KERNEL },
	{ .letter = 'h', .word = "h", .mode = MODE_HYPERVISOR },
	{ .letter = 'H', .word = "mh", .mode = MODE_HOST },
	{ .letter = 'G', .word = "mg", .mode = MODE_GUEST },
	{ .letter = 'I', .mode = MODE_NOT_IDLE },
	{ .letter = 'e', .word = "excl", .mode = MODE_EXCLUSIVE },
	{ .letter = 'R', .mode = MODE_LATENCY },
	{ .word = "cpu", .mode = MODE_ONE_CPU, .takes_number = true },

	/* These concern samples, and change no count. */
	{ .letter = 'p', .word = "precise", .takes_number = true },
	{ .letter = 'P' },
	{ .letter = 'S' },
	{ .word = "period", .takes_number = true },
	{ .word = "freq", .takes_number = true },
	{ .word = "hw_smpl" },

	/* These concern how perf groups, schedules and adds up events. upmc's counts are always whole. */
	{ .letter = 'D', .word = "pinned" },
	{ .letter = 'W' },
	{ .letter = 'X' },
	{ .letter = 'b' },
};

static const struct {
	uint32_t mode;
	const char *reason;
} refusals[] = {
	{ MODE_NOT_IDLE,
	  "upmc cannot leave out a CPU's idle time, and a thread has none; drop the I, or write :inv to invert the event" },
	{ MODE_EXCLUSIVE,
	  "upmc shares the PMU, and cannot give an event the whole of it; drop that modifier, or write :edge to count edges" },
	{ MODE_LATENCY,
	  "a retirement latency comes from samples, which upmc does not take; use perf" },
	{ MODE_ONE_CPU,
	  "the CPU is chosen for a whole set, with UPMC_CPU or \"upmc collect\", and not for one event" },
};

/* Perf has no U and no K, so these may stand for its u and k. */
static const struct modifier *find_letter(char letter)
{
	if (letter == 'U' || letter == 'K')
		letter = upmc_lower(letter);
	for (size_t i = 0; letter && i < ARRAY_SIZE(modifiers); i++)
		if (modifiers[i].letter == letter)
			return &modifiers[i];
	return NULL;
}

size_t upmc_mode_letters_length(const char *text)
{
	size_t length = 0;

	while (find_letter(text[length]))
		length++;
	if (upmc_is_word_character(upmc_lower(text[length])) || text[length] == '.' ||
	    text[length] == '=')
		return 0;
	return length;
}

void upmc_take_mode_letters(struct upmc_modes *modes, const char *letters, size_t length)
{
	for (size_t i = 0; i < length; i++)
		modes->on |= find_letter(letters[i])->mode;
}

/* Whether @value is an equals sign and a number. */
static bool is_number(const char *value)
{
	char *end;

	if (value[0] != '=')
		return false;
	strtoull(value + 1, &end, 0);
	return end > value + 1 && !*end;
}

static bool take_value(struct upmc_modes *modes, const struct modifier *modifier, const char *value)
{
	bool is_on = !*value || !strcmp(value, "=1") || !strcmp(value, "=y");

	if (modifier->takes_number)
		is_on = is_number(value);
	if (is_on)
		modes->on |= modifier->mode;
	else if (!strcmp(value, "=0") || !strcmp(value, "=n"))
		modes->off |= modifier->mode;
	else
		return false;
	return true;
}

bool upmc_take_mode_word(struct upmc_modes *modes, const char *part)
{
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++)
		if (upmc_part_is_named(part, modifiers[i].word))
			return take_value(modes, &modifiers[i], strchrnul(part, '='));
	return false;
}

static int refuse(const struct upmc_event *event, const char *reason)
{
	return upmc_fail(-EOPNOTSUPP, "\"%.200s\": %s", event->name, reason);
}

/* Of @both, a name counts those that it switches on, or else those that it does not switch off. */
static uint32_t chosen(const struct upmc_modes *modes, uint32_t both)
{
	if (modes->on & both)
		return modes->on & both;
	return both & ~modes->off;
}

static int apply_levels(struct upmc_event *event, const struct upmc_modes *modes)
{
	uint32_t levels = chosen(modes, UPMC_BOTH_LEVELS);

	if (modes->on & MODE_HYPERVISOR && !(modes->on & MODE_KERNEL))
		return refuse(
			event,
			"upmc counts a hypervisor only as a part of kernel mode; add k, or drop h");
	if (!levels)
		return upmc_fail(-EINVAL,
				 "the u and k modifiers of \"%.200s\" leave nothing to count",
				 event->name);
	if ((modes->on | modes->off) & UPMC_BOTH_LEVELS)
		event->abi.flags |= levels;
	return 0;
}

static int apply_host(struct upmc_event *event, const struct upmc_modes *modes)
{
	uint32_t where = chosen(modes, MODE_HOST | MODE_GUEST);

	if (!(where & MODE_HOST))
		return refuse(
			event,
			"upmc does not count virtual machines apart from their host; use \"perf kvm stat\"");
	if (where & MODE_GUEST)
		return 0;
	event->host_only = true;
	if (event->class == UPMC_CLASS_HARDWARE && !event->perf_only)
		event->perf_only =
			"only perf can leave out the virtual machines that a thread runs";
	return 0;
}

int upmc_apply_modes(struct upmc_event *event, const struct upmc_modes *modes)
{
	/* The event has the levels that ended its name. */
	struct upmc_modes all = { modes->on | (event->abi.flags & UPMC_BOTH_LEVELS), modes->off };
	int err;

	if (all.on & all.off)
		return upmc_fail(-EINVAL, "the modifiers of \"%.200s\" contradict each other",
				 event->name);
	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++)
		if (all.on & refusals[i].mode)
			return refuse(event, refusals[i].reason);
	err = apply_levels(event, &all);
	if (err)
		return err;
	return apply_host(event, &all);
}
