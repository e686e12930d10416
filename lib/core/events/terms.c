// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "events/catalog.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "base/error.h"
#include "events/table.h"
#include "events/terms.h"

static uint64_t *find_word(struct upmc_perf_selector *selector, const char *name, size_t length)
{
	uint64_t *const words[] = { &selector->config, &selector->config1, &selector->config2 };
	static const char *const names[] = { "config", "config1", "config2" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (length == strlen(names[i]) && !strncmp(name, names[i], length))
			return words[i];
	return NULL;
}

/* Spreads @value over the bits that @format names, as in "config:0-7,32-35". */
static int set_field(struct upmc_perf_selector *selector, const char *term, const char *format,
		     uint64_t value)
{
	char *end = strchrnul(format, ':');
	uint64_t *word = find_word(selector, format, end - format);
	unsigned int width = 0;

	if (!word)
		return upmc_fail(-EOPNOTSUPP, "the term \"%s\" is not supported", term);
	while (*end == ':' || *end == ',') {
		unsigned long first = strtoul(end + 1, &end, 10);
		unsigned long last = first;

		if (*end == '-')
			last = strtoul(end + 1, &end, 10);
		for (unsigned long bit = first; bit <= last && bit < 64; bit++) {
			*word &= ~(1ULL << bit);
			*word |= (value & 1) << bit;
			value >>= 1;
			width++;
		}
	}
	if (value)
		return upmc_fail(-EINVAL, "the value of \"%s\" does not fit its %u bits", term,
				 width);
	return 0;
}

/* As in perf, a leading zero does not mean octal. */
static bool parse_number(const char *text, uint64_t *value)
{
	int base = strncmp(text, "0x", 2) ? 10 : 16;
	char *end;

	errno = 0;
	*value = strtoull(text, &end, base);
	return *text != '-' && end > text && !*end && !errno;
}

/* Gives the bits that the term @name sets, which may be in @buffer, or NULL if it is no term. */
static const char *format_of(const struct upmc_pmu_info *pmu, const char *name,
			     char buffer[UPMC_MAX_TERMS_BYTES])
{
	if (!pmu)
		return upmc_arch_term_format(name);
	if (upmc_pmu_format(pmu, name, buffer))
		return buffer;
	return NULL;
}

static int fail_unknown(const struct upmc_pmu_info *pmu, const char *name)
{
	if (!strncmp(name, "threshold", strlen("threshold")))
		return upmc_fail(
			-EOPNOTSUPP,
			"a threshold needs Arm's FEAT_PMUv3_TH and Linux 6.8; on x86 use cmask");
	if (pmu && upmc_pmu_scales(pmu, name))
		return upmc_refuse_scaled(name);
	if (!strcmp(name, "percore"))
		return upmc_fail(-EOPNOTSUPP,
				 "upmc does not add up the threads of a core; use \"perf stat\"");
	return upmc_unknown_term(pmu, name);
}

/* Applies a raw code, "NAME=VALUE", or "NAME" alone, whose value is 1. */
static int set_term(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		    char *term)
{
	char buffer[UPMC_MAX_TERMS_BYTES], *text = term;
	const char *name, *format;
	uint64_t value = 1, *word;

	if (upmc_is_raw(term))
		return upmc_parse_raw(&selector->config, term);

	name = strsep(&text, "=");
	word = find_word(selector, name, strlen(name));
	format = format_of(pmu, name, buffer);
	if (!word && !format)
		return fail_unknown(pmu, name);
	if (text && !parse_number(text, &value))
		return upmc_fail(
			-EINVAL,
			"\"%s\" needs a decimal number or one that starts with 0x, not \"%s\"",
			name, text);
	if (!word)
		return set_field(selector, name, format, value);
	*word = value;
	return 0;
}

/* Gives the next term of *@rest that is not empty, or NULL. */
static char *next_term(char **rest)
{
	while (*rest) {
		char *term = strsep(rest, ",");

		if (*term)
			return term;
	}
	return NULL;
}

/* Applies the terms that define an event in sysfs or in a table. They name no other events. */
static int set_definition(struct upmc_selection *selection, char *terms)
{
	for (char *term = next_term(&terms); term; term = next_term(&terms)) {
		int err = set_term(selection->selector, selection->pmu, term);

		if (err)
			return err;
	}
	return 0;
}

static int select_one(struct upmc_selection *selection, char *term)
{
	const struct upmc_pmu_info *pmu = selection->pmu;
	const struct upmc_table_event *event;
	const struct upmc_event_table *table;
	char text[UPMC_MAX_TERMS_BYTES];
	int err;

	if (strchr(term, '='))
		return set_term(selection->selector, pmu, term);
	if (pmu && upmc_pmu_event(pmu, term, text))
		return set_definition(selection, text);
	/* A raw code or a flag is no reason to read the table. */
	if (!selection->by_table || upmc_is_raw(term) || format_of(pmu, term, text))
		return set_term(selection->selector, pmu, term);

	err = upmc_table_of(&table, pmu);
	if (err)
		return err;
	event = upmc_table_find(table, term);
	if (!event)
		return set_term(selection->selector, pmu, term);
	snprintf(text, sizeof(text), "%s", event->terms);
	err = set_definition(selection, text);
	if (err)
		return err;
	selection->table_event = event;
	selection->table_config = selection->selector->config;
	return 0;
}

int upmc_terms_select(struct upmc_selection *selection, const char *terms)
{
	char *copy, *rest;
	int err = 0;

	copy = strdup(terms);
	if (!copy)
		return upmc_no_memory();
	rest = copy;
	for (char *term = next_term(&rest); term; term = next_term(&rest)) {
		err = select_one(selection, term);
		if (err)
			break;
	}
	free(copy);
	return err;
}

int upmc_terms_encode(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		      const char *terms)
{
	struct upmc_selection selection = { .selector = selector, .pmu = pmu };

	return upmc_terms_select(&selection, terms);
}

bool upmc_event_number(const struct upmc_event *event, const struct upmc_pmu_info *pmu,
		       __u64 *number)
{
	struct upmc_perf_selector selector = { .config = event->abi.config };

	if (selector.config == UPMC_NO_CONFIG)
		return false;
	if (!(event->abi.flags & UPMC_EVENT_RAW)) {
		const char *listed_name = upmc_arch_listed_names[event->abi.config];

		if (upmc_terms_encode(&selector, pmu, listed_name))
			return false;
	}
	if (!upmc_arch_is_common_event(pmu->name, selector.config) ||
	    upmc_pmu_lacks(pmu, selector.config))
		return false;
	*number = selector.config;
	return true;
}
