// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each preset against PAPI's table, on counts that follow from the encodings that libpfm4 gives. */
#include <linux/perf_event.h>
#include <math.h>
#include <perfmon/pfmlib.h>

#include <kselftest_harness.h>
#include <upmc/events.h>
#include <upmc/metrics.h>

#include "machine.h"
#include "metrics/expand.h"

#define MAX_FIELDS 16

static const struct cpu {
	const char *pmu, *id;
	size_t nr_missing; /* the presets of PAPI's table that upmc lacks */
} cpus[] = {
#if defined(__x86_64__)
	{ "nhm", "GenuineIntel-6-1A-0/cpu", 40 },
	{ "wsm", "GenuineIntel-6-25-0/cpu", 34 },
	{ "snb", "GenuineIntel-6-2A-0/cpu", 28 },
	{ "ivb", "GenuineIntel-6-3A-0/cpu", 28 },
	{ "slm", "GenuineIntel-6-37-0/cpu", 9 },
	{ "knl", "GenuineIntel-6-57-0/cpu", 13 },
	{ "hsw", "GenuineIntel-6-3C-0/cpu", 3 },
	{ "hsw_ep", "GenuineIntel-6-3F-0/cpu", 3 },
	{ "bdw", "GenuineIntel-6-3D-0/cpu", 3 },
	{ "bdw_ep", "GenuineIntel-6-4F-0/cpu", 3 },
	{ "skl", "GenuineIntel-6-5E-0/cpu", 2 },
	{ "skx", "GenuineIntel-6-55-4/cpu", 2 },
	{ "clx", "GenuineIntel-6-55-7/cpu", 2 },
	{ "icl", "GenuineIntel-6-7E-0/cpu", 0 },
	{ "icx", "GenuineIntel-6-6A-0/cpu", 0 },
	{ "spr", "GenuineIntel-6-8F-0/cpu", 0 },
	{ "amd64_fam17h_zen1", "AuthenticAMD-23-1-0/cpu", 0 },
	{ "amd64_fam17h_zen2", "AuthenticAMD-23-31-0/cpu", 0 },
	{ "amd64_fam19h_zen3", "AuthenticAMD-25-1-0/cpu", 0 },
	{ "amd64_fam19h_zen3", "AuthenticAMD-25-30-0/cpu", 0 },
	{ "amd64_fam19h_zen4", "AuthenticAMD-25-11-0/cpu", 0 },
	{ "amd64_fam1ah_zen5", "AuthenticAMD-26-2-0/cpu", 0 },
#elif defined(__aarch64__)
	{ "arm_ac53", "0x410fd030", 0 }, { "arm_ac57", "0x410fd070", 0 },
	{ "arm_ac72", "0x410fd083", 0 }, { "arm_ac76", "0x414fd0b1", 0 },
	{ "arm_n1", "0x410fd0c0", 0 },	 { "arm_n2", "0x410fd490", 0 },
	{ "arm_v1", "0x410fd400", 0 },	 { "arm_v2", "0x410fd4f0", 0 },
#else
	{ "arm_ac7", "0x410fc070", 0 },
	{ "arm_ac8", "0x410fc080", 0 },
	{ "arm_ac9", "0x410fc090", 0 },
	{ "arm_ac15", "0x410fc0f0", 0 },
#endif
};

static const struct cpu *cpu;

static double scramble(uint64_t code)
{
	return (double)((code + 1) * 0x9e3779b97f4a7c15ULL >> 40);
}

/* Intel's floating-point event adds up over the bits of its mask. */
static double count_of(uint64_t code)
{
	double sum = 0;

	if (*cpu->id != 'G' || (code & 0xff) != 0xc7)
		return scramble(code);
	for (uint64_t bit = 0x100; bit <= 0x8000; bit <<= 1)
		sum += code & bit ? scramble(bit | 0xc7) : 0;
	return sum;
}

/* The events that the kernel's drivers take for perf's generic ones. */
static uint64_t generic_code(uint64_t config)
{
	static const uint64_t intel[] = { 0x3c, 0xc0, 0, 0, 0xc4, 0xc5, [9] = 0x300 };
	static const uint64_t amd[] = { 0x76, 0xc0, 0, 0, 0xc2, 0xc3, [9] = 0 };
	bool v1 = !strcmp(cpu->pmu, "arm_ac8") || !strcmp(cpu->pmu, "arm_ac9");

	if (*cpu->id != '0')
		return (*cpu->id == 'G' ? intel : amd)[config];
	if (config == PERF_COUNT_HW_CPU_CYCLES)
		return v1 ? 0xff : 0x11;
	return config != PERF_COUNT_HW_INSTRUCTIONS ? UINT32_MAX :
	       strcmp(cpu->pmu, "arm_ac9")	    ? 0x08 :
						      0x68;
}

static double our_count(const char *name)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	if (upmc_event_encode(name, &ours))
		return NAN;
	if (ours.type == PERF_TYPE_HW_CACHE)
		return -scramble(ours.config);
	return count_of(ours.type == PERF_TYPE_HARDWARE ? generic_code(ours.config) : ours.config);
}

/* A forced PMU hides libpfm4's tables of architectural and generic events. */
static double papi_count(const char *name)
{
	pfm_pmu_encode_arg_t arg = { .size = sizeof(arg) };
	double count;

	if (!strcmp(name, "LLC_REFERENCES") || !strcmp(name, "LAST_LEVEL_CACHE_REFERENCES"))
		return count_of(0x4f2e);
	if (!strcmp(name, "LLC_MISSES") || !strcmp(name, "LAST_LEVEL_CACHE_MISSES"))
		return count_of(0x412e);
	if (!strcmp(name, "perf::PERF_COUNT_HW_CACHE_L1D:ACCESS"))
		return -scramble(PERF_COUNT_HW_CACHE_L1D);
	if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &arg))
		return NAN;
	count = count_of(arg.codes[0] & (*cpu->id == '0' ? 0xffff : ~0x530000ULL));
	free(arg.codes);
	return count;
}

static double postfix_value(char *program, char **events)
{
	double stack[MAX_FIELDS] = { 0 }, *top = stack;

	for (char *word = strtok(program, "|"); word; word = strtok(NULL, "|")) {
		if (strchr("+-*", *word)) {
			top--;
			*top = *word == '+' ? top[0] + top[1] :
			       *word == '-' ? top[0] - top[1] :
					      top[0] * top[1];
		} else {
			*++top = *word == 'N' ? papi_count(events[word[1] - '0']) :
						strtod(word, NULL);
		}
	}
	return *top;
}

/* @fields are the kind of derivation and its operands, and end with NULL. */
static double papi_value(char **fields)
{
	double value = 0;

	if (!strcmp(fields[0], "DERIVED_POSTFIX"))
		return postfix_value(fields[1], fields + 2);
	for (int i = 1; fields[i]; i++)
		value += (i > 1 && !strcmp(fields[0], "DERIVED_SUB") ? -1 : 1) *
			 papi_count(fields[i]);
	return value;
}

static struct preset {
	char name[32];
	double value;
} presets[128];
static size_t nr_presets;

/* A later definition replaces an earlier one, as in PAPI. */
static void read_table(const char *path)
{
	FILE *file = fopen(path, "re");
	bool ours = false, in_heading = false;
	char line[2048];

	while (fgets(line, sizeof(line), file)) {
		char *fields[MAX_FIELDS + 1] = { strtok(line, ", \t\n") };
		size_t nr = 1, i = 0;

		while (nr < MAX_FIELDS && (fields[nr] = strtok(NULL, ", \t\n")) &&
		       strcmp(fields[nr], "NOTE") != 0 && strcmp(fields[nr], "LDESC") != 0)
			nr++;
		fields[nr] = NULL;
		if (nr > 1 && !strcmp(fields[0], "CPU")) {
			ours = (in_heading && ours) || !strcmp(fields[1], cpu->pmu);
			in_heading = true;
		} else if (nr > 3 && !strcmp(fields[0], "PRESET")) {
			in_heading = false;
			/* The section of one CPU goes on with presets for its GPU. */
			if (!ours || strstr(fields[1], "_CUDA_"))
				continue;
			while (i < nr_presets && strcmp(presets[i].name, fields[1]) != 0)
				i++;
			nr_presets += i == nr_presets;
			snprintf(presets[i].name, sizeof(presets[i].name), "%s", fields[1]);
			presets[i].value = papi_value(fields + 2);
		}
	}
	fclose(file);
}

static bool our_value(struct upmc_definitions *all, const char *name, double *value)
{
	struct upmc_expansion expansion;
	double counts[UPMC_MAX_EVENTS];

	if (!upmc_definition_find(all, name))
		return false;
	*value = NAN;
	if (!upmc_expand_text(&expansion, all, &name, "")) {
		for (size_t i = 0; i < expansion.nr_events; i++)
			counts[i] = our_count(expansion.events[i]);
		*value =
			upmc_formula_value(expansion.formula, (const char *const *)expansion.events,
					   counts, expansion.nr_events);
	}
	upmc_expansion_free(&expansion);
	return true;
}

static int compare_presets(void *arg)
{
	struct upmc_definitions all;
	size_t present = 0, wrong = 0;
	double value;

	cpu = arg;
	setenv("LIBPFM_FORCE_PMU", cpu->pmu, 1);
	setenv("UPMC_CPUID", cpu->id, 1);
	if (pfm_initialize() || upmc_definitions_open(&all))
		return 1;
	read_table("papi_events.csv");
	for (const struct preset *preset = presets; preset < presets + nr_presets; preset++) {
		if (!our_value(&all, preset->name, &value))
			continue;
		present++;
		if (value != preset->value) {
			printf("# %s: %s is %.0f, and PAPI's %.0f\n", cpu->pmu, preset->name, value,
			       preset->value);
			wrong++;
		}
	}
	printf("# %s: %zu of %zu presets\n", cpu->pmu, present, nr_presets);
	fflush(stdout);
	return wrong || !present || present + cpu->nr_missing != nr_presets;
}

TEST(no_preset_means_something_else_and_few_are_missing)
{
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		EXPECT_EQ(0, reap(spawn(compare_presets, (void *)&cpus[i])))
		TH_LOG("%s", cpus[i].pmu);
	}
}

TEST_HARNESS_MAIN
