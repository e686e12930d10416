// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Every name of every core table of the kernel, with upmc's tables and with libpfm4 alone. */
#include <inttypes.h>
#include <kselftest_harness.h>
#include <sys/wait.h>

#include <upmc/events.h>

#include "../../../kmod/x86/constraints.h"
#include "workload.h"

struct known {
	char name[160];
	uint64_t config, config1;
	uint32_t counters;
};

struct table {
	char name[64], cpuid[64], libpfm[64];
	struct known events[4096];
	size_t nr;
	uint32_t counters; /* all that the core has */
};

static struct table table;

static bool next_table(FILE *file)
{
	struct known *event = table.events;
	char line[512];

	do
		if (!fgets(line, sizeof(line), file))
			return false;
	while (sscanf(line, "table %63s %63s %63s", table.name, table.cpuid, table.libpfm) != 3);
	/* NOLINTNEXTLINE(cert-err34-c) */
	while (fscanf(file, "event %159s %" SCNx64 " %" SCNx64 " %" SCNx32 "\n", event->name,
		      &event->config, &event->config1, &event->counters) == 4)
		event++;
	table.nr = event - table.events;
	for (table.counters = 0; event-- > table.events;)
		table.counters |= event->counters;
	return true;
}

/* The module may use fewer counters than the table allows, but no other. */
static bool keeps_to(const struct upmc_encoding *ours, const struct known *event)
{
	return ours->perf_only || !event->counters ||
	       (!(event->config & 0xff00) && !ours->counters) ||
	       (ours->counters && !(ours->counters & table.counters & ~event->counters));
}

/* Returns whether upmc takes the name. */
static bool compare(const struct known *event, const char *name, unsigned int *wrong)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	if (upmc_event_encode(name, &ours)) {
		if (name == event->name && !getenv("LIBPFM_FORCE_PMU"))
			printf("# refused: %s\n", upmc_errmsg());
		return false;
	}
	if (ours.config != event->config || ours.config1 != event->config1 ||
	    (!getenv("LIBPFM_FORCE_PMU") && !keeps_to(&ours, event))) {
		printf("# %s (%s): %s is %#" PRIx64 ", %#" PRIx64 " on %#x, not %#" PRIx64
		       ", %#" PRIx64 " on %#x\n",
		       table.name, table.libpfm, name, ours.config, ours.config1, ours.counters,
		       event->config, event->config1, event->counters);
		++*wrong;
	}
	return true;
}

static bool check_names(bool with_tables)
{
	unsigned int accepted = 0, wrong = 0;

	for (const struct known *event = table.events; event < table.events + table.nr; event++) {
		char colons[sizeof(event->name)];

		accepted += compare(event, event->name, &wrong);
		for (size_t i = 0; i < sizeof(colons); i++)
			colons[i] = (char)(event->name[i] == '.' ? ':' : event->name[i]);
		if (strchr(colons, ':') && (event - table.events) % 8 == 0)
			compare(event, colons, &wrong);
	}
	printf("# %s %s: %u of %zu names\n", table.name, table.cpuid, accepted, table.nr);
	return !wrong && table.nr && (!with_tables || accepted == table.nr);
}

static bool with_tables(void)
{
	setenv("UPMC_EVENT_TABLES", "tables", 1);
	return check_names(true);
}

static bool with_libpfm(void)
{
	setenv("UPMC_EVENT_TABLES", "none", 1);
	setenv("LIBPFM_FORCE_PMU", table.libpfm, 1);
	return !strcmp(table.libpfm, "-") || check_names(false);
}

/* A raw code has only the built-in rules. They make no claim for the cores before Sandy Bridge. */
static bool as_raw_codes(void)
{
	unsigned int wrong = 0;

	if (strstr("bonnell nehalemep nehalemex westmereep-dp westmereep-sp westmereex",
		   table.name))
		return true;
	for (struct known *event = table.events; event < table.events + table.nr; event++) {
		char name[32];

		snprintf(name, sizeof(name), "r%" PRIx64, event->config);
		if (!event->config1)
			compare(event, name, &wrong);
	}
	return !wrong;
}

/* Each table gets a process, since a process keeps to one CPU model. */
static void for_each_table(struct __test_metadata *_metadata, bool (*check)(void))
{
	FILE *file = fopen("oracle", "r");
	unsigned int nr = 0;
	int status;

	ASSERT_NE(NULL, file);
	for (; next_table(file); nr++) {
		fflush(stdout);
		if (!fork()) {
			setenv("UPMC_CPUID", table.cpuid, 1);
			status = !check();
			fflush(stdout);
			_exit(status);
		}
		wait(&status);
		EXPECT_EQ(0, status) TH_LOG("%s", table.cpuid);
	}
	EXPECT_LE(25, nr);
	fclose(file);
}

FIXTURE(kernel){};

static FIXTURE_SETUP(kernel)
{
}

static FIXTURE_TEARDOWN(kernel)
{
}

TEST_F_TIMEOUT(kernel, the_tables_give_its_encodings, 200)
{
	for_each_table(_metadata, with_tables);
}

TEST_F_TIMEOUT(kernel, libpfm_gives_no_other_encoding, 200)
{
	for_each_table(_metadata, with_libpfm);
}

TEST_F_TIMEOUT(kernel, raw_codes_keep_to_its_counters, 200)
{
	for_each_table(_metadata, as_raw_codes);
}

#ifdef __x86_64__
static uint32_t counters_of(const char *name)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	return upmc_event_encode(name, &ours) ? UINT32_MAX : ours.counters;
}

/* The library leaves an event to the module's rules if all that it knows is "the first four". */
static bool by_the_modules_rules(void)
{
	unsigned int family, model, wrong = 0;
	enum upmc_intel_core core;

	/* NOLINTNEXTLINE(cert-err34-c) */
	if (sscanf(table.cpuid, "GenuineIntel-%u-%x", &family, &model) != 2)
		return true;
	core = upmc_intel_core_of(family, model,
				  strstr(table.cpuid, "cpu_atom") ||
					  strstr(table.cpuid, "cpu_lowpower"));
	if (core == UPMC_INTEL_UNKNOWN) {
		printf("# the module keeps to four counters on %s %s\n", table.name, table.cpuid);
		return true;
	}
	for (struct known *event = table.events; event < table.events + table.nr; event++) {
		uint32_t ours =
			upmc_intel_counters_for(core, event->config, false) & table.counters;
		char name[32];

		snprintf(name, sizeof(name), "r%" PRIx64, event->config);
		if (!event->counters || event->config1 ||
		    (event->counters != 0xf && counters_of(name) != 0xf))
			continue;
		if (ours && !(ours & ~event->counters))
			continue;
		printf("# %s: %s (%s) is on %#x, not %#x\n", table.cpuid, event->name, name, ours,
		       event->counters);
		wrong++;
	}
	return !wrong;
}

TEST_F_TIMEOUT(kernel, the_module_keeps_to_its_counters, 200)
{
	for_each_table(_metadata, by_the_modules_rules);
}

TEST(a_name_gets_all_the_counters_of_its_model)
{
	setenv("UPMC_EVENT_TABLES", "tables", 1);
	setenv("UPMC_CPUID", "GenuineIntel-6-8F-4", 1);
	EXPECT_EQ(0xff, counters_of("uops_issued.any"));
	EXPECT_EQ(0xff, counters_of("uops_issued.any:c=2:i"));
	EXPECT_EQ(0xff, counters_of("cpu/uops_issued.any,cmask=2/"));
	EXPECT_EQ(0x0f, counters_of("cpu/uops_issued.any,umask=2/"));
	EXPECT_EQ(0x0f, counters_of("r01ae"));
}
#endif

TEST_HARNESS_MAIN
