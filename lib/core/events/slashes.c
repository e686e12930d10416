// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Names with slashes: PMU/TERMS/ and EVENT/TERMS/, with perf's letters for modes after them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "base/error.h"
#include "events/modes.h"
#include "events/pmu.h"
#include "events/resolve.h"

/* These matter to perf's reports and to sampling, but not to a count. */
static bool is_passive(const char *term)
{
	static const char *const starts[] = { "name=", "metric-id=", "period=" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (!strncmp(term, starts[i], strlen(starts[i])))
			return true;
	return false;
}

static void drop_passive(char *terms)
{
	char *out = terms, *term = terms;

	while (*term) {
		size_t length = strcspn(term, ",");
		char *next = term + length + strspn(term + length, ",");

		if (length && !is_passive(term)) {
			if (out > terms)
				*out++ = ',';
			out = (char *)memmove(out, term, length) + length;
		}
		term = next;
	}
	*out = '\0';
}

static int take_modes(struct upmc_modes *modes, char *text, const char *name)
{
	char *part;

	while ((part = strsep(&text, ":"))) {
		size_t length = strlen(part);

		if (upmc_mode_letters_length(part) == length)
			upmc_take_mode_letters(modes, part, length);
		else if (!upmc_take_mode_word(modes, part))
			return upmc_fail(
				-EINVAL,
				"only modifiers such as u and k may follow the closing slash of \"%s\"",
				name);
	}
	return 0;
}

static bool is_event(char *name)
{
	struct upmc_event trial = { .name = name };
	int err = upmc_resolve_named(&trial, name);

	free(trial.storage);
	return err != -ENOENT;
}

/* Resolves @first and @terms with @separator between them, and also in place of each comma. */
static int resolve_joined(struct upmc_event *event, const char *first, char separator,
			  const char *terms)
{
	char *joined;
	int err;

	if (asprintf(&joined, "%s,%s", first, terms) < 0)
		return upmc_no_memory();
	for (char *c = joined; *c; c++)
		if (*c == ',')
			*c = separator;
	if (separator == ',')
		err = upmc_resolve_terms(event, NULL, joined);
	else
		err = upmc_resolve_named(event, joined);
	free(joined);
	return err;
}

/* Terms change a selector, so a generic event must first become the one that sysfs lists for it. */
static int resolve_changed_builtin(struct upmc_event *event, const struct upmc_builtin *builtin,
				   const char *terms)
{
	if (builtin->kind != UPMC_KIND_GENERIC || builtin->config >= UPMC_NR_GENERIC ||
	    strstr(terms, "config"))
		return upmc_fail(
			-EINVAL,
			"\"%.200s\": these terms need an event with a selector of its own; give its vendor's name or its raw code",
			event->name);
	return resolve_joined(event, upmc_arch_listed_names[builtin->config], ',', terms);
}

static int resolve_event(struct upmc_event *event, char *name, const char *terms)
{
	const struct upmc_builtin *builtin = upmc_find_builtin(name);
	int err;

	if (!*terms)
		return upmc_resolve_named(event, name);
	if (builtin)
		return resolve_changed_builtin(event, builtin, terms);
	err = resolve_joined(event, name, ',', terms);
	if (err != -ENOENT)
		return err;
	/* An event that only libpfm4 knows takes the usual terms as modifiers. */
	return resolve_joined(event, name, ':', terms);
}

static int resolve(struct upmc_event *event, char *prefix, char *terms)
{
	char *end = strchr(terms, '\0');
	struct upmc_pmu_info pmu;
	bool is_own = !strcmp(prefix, "cpu");

	event->abi.flags |= upmc_take_levels(terms, &end);
	*end = '\0';
	if (!is_own && !upmc_pmu_by_name(&pmu, prefix) && is_event(prefix)) {
		/* The trial may have given the name libpfm4's capitals. */
		upmc_lower_all(prefix);
		return resolve_event(event, prefix, terms);
	}
	if (!*terms)
		return upmc_fail(-EINVAL, "\"%s\" selects nothing; write cpu/event=NUMBER/",
				 event->name);
	if (is_own)
		return upmc_resolve_terms(event, NULL, terms);
	return upmc_resolve_terms(event, prefix, terms);
}

/* Takes apart @copy, a copy of @name, which has at least one slash. */
static int split_and_resolve(struct upmc_event *event, const char *name, char *copy)
{
	char *prefix = strsep(&copy, "/");
	char *terms = strsep(&copy, "/");
	struct upmc_modes modes = { 0 };
	int err;

	if (!strncmp(name, "mem:", strlen("mem:")))
		return upmc_refuse_foreign(name);
	if (!copy)
		return upmc_fail(-EINVAL, "\"%s\" lacks its closing slash", name);
	err = take_modes(&modes, copy, name);
	if (err)
		return err;
	drop_passive(terms);
	err = resolve(event, prefix, terms);
	if (err)
		return err;
	return upmc_apply_modes(event, &modes);
}

int upmc_resolve_slashes(struct upmc_event *event, const char *name)
{
	char *copy;
	int err;

	copy = strdup(name);
	if (!copy)
		return upmc_no_memory();
	err = split_and_resolve(event, name, copy);
	free(copy);
	return err;
}
