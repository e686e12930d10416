// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/utsname.h>

#include <upmc/events.h>
#include <upmc/ticks.h>

#include "util.h"
#include "machine/facts.h"

void add_fact(struct facts *facts, const char *key, json_t *value, const char *label,
	      const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vprintf(format, args);
	va_end(args);

	upmc_table_cell(&facts->table, "%s", label);
	upmc_table_cell(&facts->table, "%s", text);
	if (key)
		json_object_set_new(facts->json, key, value ?: json_text(text));
	free(text);
}

static int read_number(const char *path)
{
	char line[32];

	if (!read_line(line, sizeof(line), path))
		return NO_SETTING;
	return (int)strtol(line, NULL, 10);
}

bool lacks_mode_filter(void)
{
	return strchr(upmc_default_events(1), ':');
}

int counters_left_to_perf(const struct facts *facts)
{
	uint32_t held = facts->module.thread_counters | facts->module.cpu_counters;

	if (facts->module_error || !held || !(facts->machine.flags & UPMC_MACHINE_PERF_STAYS_BELOW))
		return -1;
	return __builtin_ctz(held);
}

/* Joins what /proc/cpuinfo says of the first CPU: enough to tell the silicon and its errata. */
static void describe_cpu(FILE *out)
{
	static const char *const keys[] = { "cpu family",  "model",	"model name",
					    "stepping",	   "microcode", "CPU implementer",
					    "CPU variant", "CPU part",	"CPU revision",
					    "uarch",	   "mvendorid", "marchid",
					    "mimpid" };
	FILE *cpuinfo = fopen("/proc/cpuinfo", "re");
	const char *separator = "";
	char *line = NULL;
	size_t size;

	if (!cpuinfo)
		return;
	/* An empty line ends the first CPU. */
	while (getline(&line, &size, cpuinfo) > 1) {
		char *value = line, *key = strsep(&value, ":");

		if (!value)
			continue;
		*strchrnul(key, '\t') = '\0';
		*strchrnul(value, '\n') = '\0';
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			if (strcmp(key, keys[i]) != 0)
				continue;
			fprintf(out, "%s%s%s", separator, key, value);
			separator = ", ";
		}
	}
	free(line);
	fclose(cpuinfo);
}

static void add_cpu(struct facts *facts)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	describe_cpu(out);
	fclose(out);
	add_fact(facts, "cpu", NULL, "CPU", "%s", size ? text : "unknown");
	free(text);
}

static void add_hypervisor(struct facts *facts)
{
	const char *name = NULL;

	facts->machine.size = sizeof(facts->machine);
	upmc_machine_info(&facts->machine);
	if (facts->machine.flags & UPMC_MACHINE_VIRTUAL)
		name = facts->machine.hypervisor;
	add_fact(facts, "hypervisor", json_text(name), "hypervisor", "%s", name ?: "none found");
}

static void add_pmus(struct facts *facts)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	json_t *pmus = json_array();

	facts->rdpmc = NO_SETTING;
	for (; !upmc_core_pmu(facts->nr_pmus, &pmu); facts->nr_pmus++) {
		char path[PATH_MAX];
		int rdpmc;

		add_fact(facts, NULL, NULL, "PMU", "%s, on %s%s", pmu.name,
			 *pmu.cpus ? "CPUs " : "all CPUs", pmu.cpus);
		json_array_append_new(pmus, json_pack("{sosiso}", "name", json_text(pmu.name),
						      "type", (int)pmu.type, "cpus",
						      json_text(*pmu.cpus ? pmu.cpus : NULL)));
		snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/rdpmc", pmu.name);
		rdpmc = read_number(path);
		if (facts->rdpmc == NO_SETTING || rdpmc < facts->rdpmc)
			facts->rdpmc = rdpmc;
	}
	if (!facts->nr_pmus)
		add_fact(facts, NULL, NULL, "PMU", "none that perf drives");
	json_object_set_new(facts->json, "pmus", pmus);
}

static void add_module(struct facts *facts)
{
	const struct upmc_abi_info *module = &facts->module;

	facts->module.size = sizeof(facts->module);
	facts->module_error = upmc_module_info(&facts->module);
	if (facts->module_error) {
		add_fact(facts, "module", json_null(), "module", "%s",
			 facts->module_error == -ENODEV ? "not loaded" : upmc_errmsg());
		return;
	}
	add_fact(facts, "module",
		 json_pack("{sosisisisisisisb}", "pmu", json_text(module->name), "abi",
			   module->version, "core_types", module->nr_core_types, "counters",
			   __builtin_popcount(module->counters), "held_by_threads",
			   __builtin_popcount(module->thread_counters), "held_by_cpus",
			   __builtin_popcount(module->cpu_counters), "sets", module->nr_sets,
			   "open_cycles", module->flags & UPMC_INFO_OPEN_CYCLES),
		 "module", "loaded, ABI %u, for %s with %d counters", module->version, module->name,
		 __builtin_popcount(module->counters));
}

static void add_setting(struct facts *facts, const char *name, int value)
{
	if (value != NO_SETTING)
		add_fact(facts, name, json_integer(value), name, "%d", value);
}

void gather_facts(struct facts *facts)
{
	const char *table = upmc_catalog_table();
	struct utsname system;

	*facts = (struct facts){
		.json = json_object(),
		.paranoid = read_number("/proc/sys/kernel/perf_event_paranoid"),
		.user_access = read_number("/proc/sys/kernel/perf_user_access"),
		.watchdog = read_number("/proc/sys/kernel/nmi_watchdog"),
	};
	upmc_table_column(&facts->table, UPMC_COLUMN_TEXT, "%s", "");
	upmc_table_column(&facts->table, UPMC_COLUMN_TEXT, "%s", "");

	uname(&system);
	add_fact(facts, "upmc", NULL, "upmc", UPMC_VERSION);
	add_fact(facts, "kernel", NULL, "kernel", "%s %s", system.release, system.machine);
	add_cpu(facts);
	add_hypervisor(facts);
	add_pmus(facts);
	add_fact(facts, "event_table", json_text(table), "vendor events", "%s%s",
		 table ? "libpfm4's table " : "those that the kernel lists", table ?: "");
	add_fact(facts, "ticks_hz", json_integer((json_int_t)upmc_ticks_hz()), "ticks", "%.2f MHz",
		 (double)upmc_ticks_hz() / 1e6);
	add_setting(facts, "perf_event_paranoid", facts->paranoid);
	add_setting(facts, "perf_user_access", facts->user_access);
	add_setting(facts, "rdpmc", facts->rdpmc);
	add_setting(facts, "nmi_watchdog", facts->watchdog);
	add_module(facts);
}

void output_facts(struct facts *facts)
{
	output_table(&facts->table);
	output_members(facts->json);
}
