// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's PMU syntax, cpu/event=0xc2,umask=1/, in which sysfs also describes its events. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/pmu.h"
#include "events/resolve.h"
#include "set/error.h"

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
static bool parse_number(const char *text, int base, uint64_t *value)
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

	if (term[0] == 'r' && parse_number(term + 1, 16, &value)) {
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
	if (text && !parse_number(text, 10, &value))
		return upmc_fail(
			-EINVAL,
			"\"%s\" needs a decimal number or one that starts with 0x, not \"%s\"",
			term, text);
	if (!word)
		return set_field(selector, term, format, value);
	*word = value;
	return 0;
}

/* A later term overrides an earlier one, so a listed event can be followed by changes to it. */
static int set_terms(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		     char *terms)
{
	char listed[UPMC_MAX_TERMS_BYTES], *term, *rest;
	int err = 0;

	for (term = strtok_r(terms, ",", &terms); term && !err;
	     term = strtok_r(NULL, ",", &terms)) {
		if (pmu && upmc_pmu_event(pmu, term, listed))
			term = listed;
		for (term = strtok_r(term, ",", &rest); term && !err;
		     term = strtok_r(NULL, ",", &rest))
			err = set_term(selector, pmu, term);
	}
	return err;
}

int upmc_terms_encode(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		      const char *terms)
{
	char *copy = strdup(terms);
	int err = copy ? set_terms(selector, pmu, copy) : upmc_no_memory();

	free(copy);
	return err;
}

/*
 * @pmu_name is NULL for the PMU of the caller's core. With several core types the event stays
 * bound to that PMU, unless its number means the same on all of them.
 */
static int resolve(struct upmc_event *event, const char *pmu_name, const char *terms)
{
	struct upmc_pmu_info pmu;
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);
	int err;

	if (pmu_name && !upmc_pmu_by_name(&pmu, pmu_name))
		return upmc_fail(
			-ENOENT,
			"\"%s\" in \"%s\" is no PMU of the CPU's cores, and only those are counted; use \"cpu\"",
			pmu_name, event->name);
	err = upmc_terms_encode(&event->perf, nr_pmus ? &pmu : NULL, terms);
	if (err)
		return upmc_fail(err, "\"%.200s\": %s", event->name, upmc_errmsg());

	if (nr_pmus < 2 || (!pmu_name && upmc_is_arm_common_event(&pmu, event->perf.config))) {
		event->perf.type = PERF_TYPE_RAW;
		return upmc_selector_adopt(event, "");
	}
	event->perf.type = pmu.type;
	event->one_core_type = true;
	return upmc_selector_adopt(event, pmu.name);
}

int upmc_resolve_sysfs(struct upmc_event *event, const char *name)
{
	return resolve(event, NULL, name);
}

int upmc_resolve_terms(struct upmc_event *event, const char *name)
{
	char *copy = strdup(name), *terms = copy, *pmu_name, *rest;
	int err;

	if (!copy)
		return upmc_no_memory();
	pmu_name = strsep(&terms, "/");
	rest = terms;
	strsep(&rest, "/");

	if (!rest)
		err = upmc_fail(-EINVAL, "\"%s\" lacks its closing slash", name);
	else if (*rest)
		err = upmc_fail(-EINVAL, "only u and k may follow the closing slash of \"%s\"",
				name);
	else if (!terms[strspn(terms, ",")])
		err = upmc_fail(-EINVAL, "\"%s\" selects nothing; write cpu/event=NUMBER/", name);
	else
		err = resolve(event, strcmp(pmu_name, "cpu") ? pmu_name : NULL, terms);
	free(copy);
	return err;
}
