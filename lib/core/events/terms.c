// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's PMU syntax, cpu/event=0xc2,umask=1/, in which sysfs also describes its events. */
#include <errno.h>
#include <linux/perf_event.h>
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
		unsigned long bit = strtoul(end + 1, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : bit;

		for (; bit <= last && bit < 64; bit++, width++, value >>= 1)
			*word = (*word & ~(1ULL << bit)) | (value & 1) << bit;
	}
	if (value)
		return upmc_fail(-EINVAL, "the value of \"%s\" does not fit its %u bits", term,
				 width);
	return 0;
}

/* A leading zero does not mean octal, as it does not to perf. */
bool upmc_parse_number(const char *text, int base, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncmp(text, "0x", 2) ? base : 16);
	return *text != '-' && end > text && !*end && !errno;
}

static int set_term(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		    char *term)
{
	const char *format = NULL, *text;
	uint64_t value, *word;
	char line[UPMC_MAX_TERMS_BYTES];

	if (term[0] == 'r' && upmc_parse_number(term + 1, 16, &value)) {
		selector->config = value;
		return 0;
	}
	value = 1;
	text = strchr(term, '=');
	if (text)
		term[text++ - term] = '\0';

	word = find_word(selector, term, strlen(term));
	if (!pmu)
		format = upmc_selector_format(term);
	else if (upmc_pmu_format(pmu, term, line))
		format = line;
	if (!word && !format && !strncmp(term, "threshold", strlen("threshold")))
		return upmc_fail(
			-EOPNOTSUPP,
			"a threshold needs Arm's FEAT_PMUv3_TH and Linux 6.8; on x86 use cmask");
	if (!word && !format)
		return upmc_unknown_term(pmu, term);
	if (text && !upmc_parse_number(text, 10, &value))
		return upmc_fail(
			-EINVAL,
			"\"%s\" needs a decimal number or one that starts with 0x, not \"%s\"",
			term, text);
	if (!word)
		return set_field(selector, term, format, value);
	*word = value;
	return 0;
}

static bool is_flag_or_code(const struct upmc_pmu_info *pmu, const char *term)
{
	char bits[UPMC_MAX_TERMS_BYTES];
	uint64_t code;

	return (term[0] == 'r' && upmc_parse_number(term + 1, 16, &code)) ||
	       (pmu ? upmc_pmu_format(pmu, term, bits) : upmc_selector_format(term) != NULL);
}

static int set_each(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		    char *terms)
{
	char *term;
	int err = 0;

	while (!err && (term = strsep(&terms, ",")))
		err = *term ? set_term(selector, pmu, term) : 0;
	return err;
}

static int select_one(struct selection *selection, char *term)
{
	const struct upmc_pmu_info *pmu = selection->pmu;
	const struct upmc_table_event *tabled = NULL;
	const struct upmc_event_table *table;
	char listed[UPMC_MAX_TERMS_BYTES];
	int err;

	/* These matter to perf's reports and to sampling, but not to a count. */
	if (!strncmp(term, "name=", 5) || !strncmp(term, "period=", 7))
		return 0;
	if (strchr(term, '='))
		return set_term(selection->selector, pmu, term);
	if (pmu && upmc_pmu_event(pmu, term, listed))
		return set_each(selection->selector, pmu, listed);
	if (selection->by_table && !is_flag_or_code(pmu, term)) {
		err = upmc_table_of(&table, pmu);
		if (err)
			return err;
		tabled = upmc_table_find(table, term);
	}
	if (!tabled)
		return set_term(selection->selector, pmu, term);
	snprintf(listed, sizeof(listed), "%s", tabled->terms);
	err = set_each(selection->selector, pmu, listed);
	selection->tabled = tabled;
	selection->number = selection->selector->config & ~FILTERS;
	return err;
}

/* A later term overrides an earlier one, so a listed event can be followed by changes to it. */
int upmc_terms_select(struct selection *selection, const char *terms)
{
	char *copy = strdup(terms), *rest = copy, *term;
	int err = copy ? 0 : upmc_no_memory();

	while (!err && (term = strsep(&rest, ",")))
		err = *term ? select_one(selection, term) : 0;
	free(copy);
	return err;
}

int upmc_terms_encode(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		      const char *terms)
{
	struct selection selection = { .selector = selector, .pmu = pmu };

	return upmc_terms_select(&selection, terms);
}

bool upmc_event_number(const struct upmc_event *event, const struct upmc_pmu_info *pmu,
		       __u64 *number)
{
	struct upmc_perf_selector selector = { .config = event->abi.config };

	if (selector.config == UPMC_NO_CONFIG)
		return false;
	if (!(event->abi.flags & UPMC_EVENT_RAW) &&
	    upmc_terms_encode(&selector, pmu, upmc_arch_listed_names[selector.config]))
		return false;
	if (!upmc_arch_is_common_event(pmu->name, selector.config) ||
	    upmc_pmu_lacks(pmu, selector.config))
		return false;
	*number = selector.config;
	return true;
}
